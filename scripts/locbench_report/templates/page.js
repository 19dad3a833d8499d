// Sorts tables, and shows the answer and the corpus that the menus name. The address holds the reader's
// choices, the latest last. Without this script, the page shows its first answer and every corpus.
"use strict";

/**
 * What menus.py writes. An answer's numbers are places in `texts`.
 * @typedef {[number, number[], number[][], number[]]} Answer
 * @typedef { {compiler: string, runtime: string, corpus: string, details: string, presents: string[],
 *             workloads: string[], answers: Answer[][]} } Group
 * @typedef {Record<string, string>} State
 */

/**
 * @type { {options: Record<string, [string, string][]>, start: State, groups: Group[], corpora: string[],
 *          texts: string[][], diagrams: [string, string][]} }
 */
const menus = JSON.parse(document.getElementById("the_menus")?.textContent ?? "");
const [answerBox, notice, skip] = ["answer", "notice", "skip"].map((id) => /** @type {HTMLElement} */ (document.getElementById(`the_${id}`)));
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

/** One of them takes the Tab key, and the arrows lead to the others. */
function oneStop(/** @type {HTMLElement[]} */ all) {
  all.forEach((one, at) => {
    one.tabIndex = at ? -1 : 0;
    one.addEventListener("keydown", (event) => {
      if (event.key === "ArrowLeft" || event.key === "ArrowRight") all.at((at + (event.key === "ArrowLeft" ? -1 : 1)) % all.length)?.focus();
    });
  });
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
  oneStop([...table.querySelectorAll("button")]);
  for (const row of body.rows) row.classList.toggle("advised", row.cells[0].querySelector("small")?.textContent === "advised");
}

/** A line then ends only at a space or a slash, unless a word is longer than a phone's line. */
function keepWordsWhole(/** @type {Element} */ within) {
  for (const code of within.querySelectorAll("code")) {
    code.replaceChildren(...(code.textContent ?? "").split(/(?<=[ /])/).flatMap(
      (word, at) => [at ? element("wbr") : "", word.length > 28 ? word : element("span", word)]));
  }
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

function tableOf(/** @type {number[]} */ [words, header, ...rows], /** @type {number} */ isFolded) {
  const [title, ...notes] = menus.texts[words];
  const table = document.createElement("table");
  table.className = "figures";
  table.append(element("thead", rowOf(header, true)), element("tbody", ...rows.map((one) => rowOf(one, false))));
  prepare(table);
  const parts = [Object.assign(element("div", table), { className: "scroll" }),
    Object.assign(element("ul", ...notes.map((note) => element("li", note))), { className: "notes" })];
  if (isFolded) return rows.length ? [element("details", element("summary", title), ...parts)] : [];
  return [Object.assign(element("p", title), { className: "title" }), ...parts];
}

function fill(/** @type {Answer} */ [headline, facts, tables, settings]) {
  const [lead, text, layout] = menus.texts[headline];
  const list = element("ul", ...facts.map((one) => element("li", element("b", menus.texts[one][0]), " ", menus.texts[one][1])));
  const anchor = new Map(menus.diagrams).get(layout);
  if (anchor) {
    const link = element("a", `the fields and side tables of ${layout}`);
    link.setAttribute("href", `#${anchor}`);
    list.append(element("li", element("b", "Diagram:"), " ", link));
  }
  answerBox.replaceChildren(element("p", element("strong", lead), " ", text), list, ...tables.flatMap(tableOf),
    element("p", element("b", "What this advice rests on")),
    element("ul", ...settings.map((one) => element("li", menus.texts[one][0]))));
  keepWordsWhole(answerBox);
}

/** The group nearest to the reader's choices, of which a later one counts more. */
function groupFor(/** @type {State} */ chosen) {
  const weight = (/** @type {Group} */ group, /** @type {"compiler" | "runtime"} */ key) =>
    Number(group[key] === chosen[key]) * 4 * (1 + Object.keys(chosen).indexOf(key)) + Number(group[key] === menus.start[key]);
  const score = (/** @type {Group} */ group) => weight(group, "compiler") + weight(group, "runtime");
  return menus.groups.filter((group) => group.corpus === (chosen.corpus || menus.start.corpus)).sort((a, b) => score(b) - score(a)).at(0);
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

/** Of the address, what the menus have. */
function choices() {
  return Object.fromEntries([...new URLSearchParams(location.search)].filter(([name, value]) =>
    selects.some((select) => select.name === name && [...select.options].some((option) => option.value === value))));
}

/** A choice that has no answer is named, and comes back as soon as it has one. */
function show() {
  const chosen = choices();
  const group = groupFor(chosen);
  /** @type {State} */
  const state = { corpus: "", theme: "", ...chosen };
  if (group) {
    const own = group.compiler === menus.start.compiler ? menus.start : {};
    const [present, workload] = [group.presents.indexOf(chosen.present ?? own.present),
      group.workloads.indexOf(chosen.workload ?? own.workload)].map((place) => Math.max(place, 0));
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
  const label = (/** @type {string} */ key, /** @type {State} */ from) => new Map(menus.options[key]).get(from[key]);
  notice.textContent = Object.keys(chosen).filter((key) => chosen[key] !== state[key]).map((key) =>
    `“${label(key, chosen)}” can't stay, because these results have no figures for it ` +
    (key === "runtime" ? `with “${state.compiler}”` : `on ${label("runtime", state)}`) +
    ` on this corpus. The answer is for “${label(key, state)}”.`).join(" ");
  showCorpus(state.corpus && (group?.details ?? state.corpus));
  showDiagrams(state.runtime);
  document.documentElement.dataset.theme = state.theme;
}

document.querySelectorAll("table").forEach(prepare);
keepWordsWhole(document.body);
oneStop([...document.querySelectorAll("nav a")].filter((link) => link instanceof HTMLElement));
for (const select of selects) {
  const options = menus.options[select.name];
  if (select.name === "corpus") select.add(new Option(menus.groups.length ? "All, with the advice for the first" : "All", ""));
  for (const [value, label] of options ?? []) select.add(new Option(label, value));
  select.parentElement?.toggleAttribute("hidden", options?.length < (select.name === "corpus" ? 2 : 1));
  select.addEventListener("change", () => {
    const address = new URLSearchParams(choices());
    address.delete(select.name);
    if (select.value) address.append(select.name, select.value);
    history.replaceState(null, "", `?${address}${location.hash}`);
    show();
  });
}
skip.addEventListener("click", () => document.querySelector("table")?.querySelector("button")?.focus());
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !selects.some((select) => select === event.target)) selects.find((select) => select.checkVisibility())?.focus();
});
document.forms[0].hidden = skip.hidden = false;
show();
// Back and Forward may restore a page, or only its menus.
for (const event of ["pageshow", "popstate"]) addEventListener(event, show);
