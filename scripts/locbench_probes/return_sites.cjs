// Where a function returns, by V8's debugger.
"use strict";

/** @typedef {(method: string, parameters: object) => any} Post */
/** @typedef {{scriptId: string, lineNumber: number, columnNumber: number, type?: string}} Site */

const COLUMNS = 2 ** 30;
/** One number, which sorts as the sites do. The heap must not gain objects that look like locations. */
const placeOf = (/** @type {Omit<Site, "scriptId">} */ site) => site.lineNumber * COLUMNS + site.columnNumber;

/** @returns {Site} */
const siteOf = (/** @type {string} */ scriptId, /** @type {number} */ place) => ({
  scriptId,
  lineNumber: Math.floor(place / COLUMNS),
  columnNumber: place % COLUMNS,
});

/**
 * @param {Post} post
 * @param {RegExpConstructor} OwnRegExp from a context whose `RegExp.$1` the program doesn't read
 */
function returnSites(post, OwnRegExp) {
  const LINE_END = new OwnRegExp(String.raw`\r\n|[\n\r\u2028\u2029]`, "g");
  const WORD = new OwnRegExp(String.raw`=>|(?<![.\w$])(?:eval\(|finally\s*\{|arguments(?:\[|\.length))|[(,.=] ?arguments ?[,);]`, "g");

  /** It is fetched each time, since it would count in the heap. */
  function sourceOf(/** @type {string} */ scriptId) {
    const text = /** @type {string} */ (post("Debugger.getScriptSource", { scriptId })?.scriptSource ?? "");
    const lineStarts = [0, ...Array.from(text.matchAll(LINE_END), (end) => end.index + end[0].length)];
    let line = 0;
    return {
      text,
      offsetOf: (/** @type {Site} */ site) => lineStarts[site.lineNumber] + site.columnNumber,
      /** The offsets must not decrease. */
      placeAt(/** @type {number} */ offset) {
        while (lineStarts[line + 1] <= offset) line++;
        return placeOf({ lineNumber: line, columnNumber: offset - lineStarts[line] });
      },
    };
  }

  /** @type {Map<string, {evals: number[], captures: number[][], finallies: number[]}>} */
  const scripts = new Map();

  /** The places of a script's words. A capture is an `arguments`, with the last arrow before it. */
  function wordsOf(/** @type {string} */ scriptId) {
    let words = scripts.get(scriptId);
    if (words) return words;
    scripts.set(scriptId, (words = { evals: [], captures: [], finallies: [] }));
    const source = sourceOf(scriptId);
    let arrow = -1;
    for (const { 0: word, index } of source.text.matchAll(WORD)) {
      const place = source.placeAt(index);
      if (word === "=>") arrow = place;
      else if (word === "eval(") words.evals.push(place);
      else if (word.startsWith("finally")) words.finallies.push(place);
      else words.captures.push([arrow, place]);
    }
    return words;
  }

  /** @returns {Site[]} of the innermost function around the place, from there on */
  const sitesFrom = (/** @type {string} */ scriptId, /** @type {number} */ place) =>
    post("Debugger.getPossibleBreakpoints", { start: siteOf(scriptId, place), restrictToFunction: true })?.locations ?? [];

  /** A return through `finally` has no site of its own, so the start of that block stands for it. */
  function returnsAmong(/** @type {Site[]} */ sites) {
    const { finallies } = wordsOf(sites[0].scriptId);
    /** @type {(site: Site, before: Site) => boolean} */
    const startsFinally = (site, before) => finallies.some((place) => place > placeOf(before) && place < placeOf(site));
    return sites.filter((site, at) => site.type === "return" || (at > 0 && startsFinally(site, sites[at - 1])));
  }

  // To evaluate a breakpoint's condition, V8 looks for `arguments` in a register even if a closure has captured
  // it, and its collector then crashes on what it found. So code where an arrow or an `eval` may capture it has none.
  return {
    ofFunction(/** @type {string} */ scriptId, /** @type {number} */ start) {
      const sites = sitesFrom(scriptId, start);
      const end = Math.max(...sites.map(placeOf));
      const { evals, captures } = wordsOf(scriptId);
      const isUnsafe =
        evals.some((place) => place >= start && place <= end) || captures.some(([from, to]) => from >= start && to <= end);
      return isUnsafe || sites.length === 0 ? [] : returnsAmong(sites);
    },

    /** A script's own code, which in CommonJS is a function too. */
    ofTopLevel(/** @type {string} */ scriptId, /** @type {boolean} */ isModule) {
      if (!isModule && wordsOf(scriptId).evals.length > 0) return [];
      const { text, offsetOf, placeAt } = sourceOf(scriptId);
      // The script may begin with functions, so this moves on until the sites reach its end.
      for (let offset = 0, tries = 0; tries < 100; tries++) {
        const sites = sitesFrom(scriptId, placeAt(offset));
        const last = sites.at(-1);
        if (last && offsetOf(last) >= text.trimEnd().length - 1) return returnsAmong(sites);
        offset = text.indexOf("}", last ? offsetOf(last) : offset) + 1;
        if (offset === 0) break;
      }
      return [];
    },
  };
}

module.exports = { placeOf, returnSites };
