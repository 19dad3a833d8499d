// Sorts tables, and shows one corpus or one answer. Without it, the page shows everything.
"use strict";

/** A cell's own text, without its small print. */
const textOf = (/** @type {Element} */ cell) => (cell.firstChild?.nodeName === "#text" && cell.firstChild.nodeValue) || "";

/** Numbers come before words, and empty cells last, in either direction. */
function compare(/** @type {string} */ left, /** @type {string} */ right, /** @type {number} */ sign) {
  const [one, two] = [left, right].map((text) => parseFloat(text.replace(/^over |,/g, "")));
  const rank = (/** @type {string} */ text, /** @type {number} */ number) => (isNaN(number) ? (text ? 1 : 2) : 0);
  return rank(left, one) - rank(right, two) || sign * (one - two || left.localeCompare(right, "en", { numeric: true }));
}

for (const table of document.querySelectorAll("table")) {
  const headings = [...table.rows[0].cells];
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const body = table.tBodies[0];
      body.append(...[...body.rows].sort((a, b) => compare(textOf(a.cells[column]), textOf(b.cells[column]), sign)));
    });
  });
}

const [corpus, runtime, theme] = document.querySelectorAll("select");
const sections = [...document.querySelectorAll("section")];

function show() {
  const answers = sections.filter((one) => one.dataset.runtime);
  const fitting = answers.filter((one) => one.dataset.corpus === (corpus.value || answers[0].dataset.corpus));
  const has = (/** @type {string} */ name) => fitting.some((one) => one.dataset.runtime === name);
  for (const option of runtime.options) option.disabled = !has(option.value);
  if (!has(runtime.value)) runtime.value = fitting[0]?.dataset.runtime ?? "";
  for (const one of sections) {
    one.hidden = one.dataset.runtime
      ? !fitting.includes(one) || one.dataset.runtime !== runtime.value
      : corpus.value !== "" && one.dataset.corpus !== corpus.value;
  }
  for (const note of document.querySelectorAll(".unanswered")) note.toggleAttribute("hidden", fitting.length > 0 || !answers.length);
  document.documentElement.dataset.theme = theme.value;
}

for (const form of document.forms) {
  form.hidden = false;
  form.addEventListener("change", show);
}
show();
