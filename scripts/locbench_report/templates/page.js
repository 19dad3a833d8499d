// Sorts tables, and shows the answer and the corpus that the menus name. The address holds the menus'
// state. Without this script, the page shows its first answer and every corpus.
"use strict";

/**
 * What menus.py writes. An answer's numbers are places in `texts`.
 * @typedef {[number, number[], number[], number[]]} Answer
 * @typedef { {compiler: string, runtime: string, corpus: string, details: string, presents: string[],
 *             workloads: string[], answers: Answer[][]} } Group
 * @typedef {Record<string, string>} State
 */

/**
 * @type { {options: Record<string, [string, string][]>, start: State, groups: Group[], corpora: string[],
 *          texts: string[][], diagrams: [string, string][]} }
 */
const menus = JSON.parse(document.getElementById("the_menus")?.textContent ?? "");
const answerBox = /** @type {HTMLElement} */ (document.getElementById("the_answer"));
const selects = [...document.querySelectorAll("select")];

/** The numbers that words in a column of figures stand for. */
const WORD_VALUES = new Map([["baseline", 1], ["at once", 0], ["no effect", 0], ["assumed today", 0], ["never", Infinity]]);

/** A cell's own text, without its small print. */
const textOf = (/** @type {Element} */ cell) =>
  [...cell.childNodes].map((node) => (node.nodeName === "SMALL" ? "" : node.textContent)).join("");

/** Numbers come before words, and empty cells last, in either direction. */
function compare(/** @type {string} */ left, /** @type {string} */ right, /** @type {number} */ sign) {
  const [one, two] = [left, right].map(
    (text) => WORD_VALUES.get(text) ?? parseFloat(text.replace(/^over |,/g, "").replace("−", "-")));
  const rank = (/** @type {string} */ text, /** @type {number} */ number) => (isNaN(number) ? (text ? 1 : 2) : 0);
  return rank(left, one) - rank(right, two) || sign * (one - two || left.localeCompare(right, "en", { numeric: true }));
}

/** Makes a table sortable, and labels its cells for a narrow screen, where a row is a list. */
function prepare(/** @type {HTMLTableElement} */ table) {
  const headings = [...table.rows[0].cells];
  const body = table.tBodies[0];
  headings.forEach((heading, column) => {
    const label = [...heading.childNodes].map((node) => node.textContent).join(", ");
    for (const row of body.rows) row.cells[column].dataset.label = label;
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      body.append(...[...body.rows].sort((a, b) => compare(textOf(a.cells[column]), textOf(b.cells[column]), sign)));
    });
  });
}

/**
 * Text stays text. `code` in text.py marks the parts that are names or commands.
 * @param {string} tag
 * @param {(string | Node)[]} parts
 */
function element(tag, ...parts) {
  const made = document.createElement(tag);
  for (const part of parts) {
    if (typeof part !== "string") made.append(part);
    else part.split(/\ue000(.*?)\ue001/).forEach((text, at) => made.append(at % 2 ? element("code", text) : text));
  }
  return made;
}

function rowOf(/** @type {number} */ number, /** @type {boolean} */ isHeader) {
  const parts = menus.texts[number];
  const row = element("tr");
  for (let at = 0; at < parts.length; at += 2) {
    const cell = element(isHeader || at === 0 ? "th" : "td", parts[at]);
    if (parts[at + 1]) cell.append(element("small", parts[at + 1]));
    if (cell.tagName === "TH") cell.setAttribute("scope", isHeader ? "col" : "row");
    cell.classList.toggle("words", at <= 2);
    row.append(cell);
  }
  return row;
}

function fill(/** @type {Answer} */ [headline, facts, [header, ...rows], settings]) {
  const [lead, text, layout] = menus.texts[headline];
  const list = element("ul", ...facts.map((one) => element("li", element("b", menus.texts[one][0]), " ", menus.texts[one][1])));
  const anchor = new Map(menus.diagrams).get(layout);
  if (anchor) {
    const link = element("a", `the fields and side tables of ${layout}`);
    link.setAttribute("href", `#${anchor}`);
    list.append(element("li", element("b", "Diagram:"), " ", link));
  }
  const table = document.createElement("table");
  table.className = "figures";
  table.append(element("thead", rowOf(header, true)), element("tbody", ...rows.map((one) => rowOf(one, false))));
  prepare(table);
  const scroll = element("div", table);
  scroll.className = "scroll";
  answerBox.replaceChildren(element("p", element("strong", lead), " ", text), list, scroll,
    element("p", element("b", "What this advice rests on")),
    element("ul", ...settings.map((one) => element("li", menus.texts[one][0]))));
}

/** The group nearest to what is asked. The menu that was just changed counts most. */
function groupFor(/** @type {State} */ state, /** @type {string} */ changed) {
  const score = (/** @type {Group} */ group) =>
    Number(group.compiler === state.compiler) * (changed === "runtime" ? 1 : 4) + Number(group.runtime === state.runtime) * 2;
  const corpus = state.corpus || menus.start.corpus;
  return menus.groups.filter((group) => group.corpus === corpus).sort((a, b) => score(b) - score(a)).at(0);
}

function showCorpus(/** @type {string} */ name) {
  for (const article of document.querySelectorAll("article")) {
    const parts = [...article.querySelectorAll("section")];
    for (const part of parts) part.hidden = name !== "" && menus.corpora[Number(part.dataset.corpus)] !== name;
    article.querySelector(".elsewhere")?.toggleAttribute("hidden", parts.some((part) => !part.hidden));
  }
}

function showDiagrams(/** @type {string} */ runtime) {
  for (const figure of document.querySelectorAll(".bytes")) {
    const drawings = [...figure.querySelectorAll("[data-runtime]")];
    const shown = drawings.find((one) => one.getAttribute("data-runtime") === runtime) ?? drawings[0];
    for (const one of drawings) one.toggleAttribute("hidden", one !== shown);
  }
}

/** Shows the state, after it has made it one that has an answer. */
function show(/** @type {State} */ state, changed = "") {
  const group = groupFor(state, changed);
  if (group) {
    // Another compiler starts from its own layout and workload.
    const fresh = changed === "compiler" || group.compiler !== state.compiler;
    const [present, workload] = [group.presents.indexOf(state.present), group.workloads.indexOf(state.workload)]
      .map((place) => (fresh ? 0 : Math.max(place, 0)));
    Object.assign(state, { compiler: group.compiler, runtime: group.runtime,
      present: group.presents[present], workload: group.workloads[workload] });
    fill(group.answers[present][workload]);
  } else if (menus.groups.length > 0) {
    answerBox.replaceChildren(element("p", "This corpus has no advice, because no span layout's heap was measured on it."));
  }
  const here = menus.groups.filter((one) => one.corpus === group?.corpus);
  /** @type {Record<string, string[]>} */
  const available = { present: group?.presents ?? [], workload: group?.workloads ?? [],
    compiler: here.map((one) => one.compiler), runtime: here.map((one) => one.runtime) };
  for (const select of selects) {
    select.value = state[select.name];
    for (const option of select.options) option.disabled = !(available[select.name]?.includes(option.value) ?? true);
  }
  showCorpus(state.corpus && (group?.details ?? state.corpus));
  showDiagrams(state.runtime);
  document.documentElement.dataset.theme = state.theme;
}

function showAddress() {
  const given = new URLSearchParams(location.search);
  /** @type {State} */
  const state = { ...menus.start, corpus: "", theme: "" };
  if (given.has("compiler")) Object.assign(state, { present: "", workload: "" });
  for (const select of selects) {
    const value = given.get(select.name);
    if ([...select.options].some((option) => option.value === value)) state[select.name] = value ?? "";
  }
  show(state, given.has("runtime") && !given.has("compiler") ? "runtime" : "");
}

document.querySelectorAll("table").forEach(prepare);
for (const select of selects) {
  const options = menus.options[select.name];
  if (select.name === "corpus") select.add(new Option("All, with the advice for the first", ""));
  for (const [value, label] of options ?? []) select.add(new Option(label, value));
  select.parentElement?.toggleAttribute("hidden", options?.length === 0);
  select.addEventListener("change", () => {
    const state = Object.fromEntries(selects.map((one) => [one.name, one.value]));
    show(state, select.name);
    history.replaceState(null, "", `?${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}${location.hash}`);
  });
}
document.forms[0].hidden = false;
showAddress();
// Back and Forward may restore a page, or only its menus.
for (const event of ["pageshow", "popstate"]) addEventListener(event, showAddress);
