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
  const CAPTURE = new OwnRegExp(String.raw`=>|(?<![.\w$])(?:eval\(|arguments(?:\[|\.length))|[(,.=] ?arguments ?[,);]`, "g");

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

  /** By script: each `eval`, and each `arguments` with the last arrow before it. @type {Map<string, number[][]>} */
  const captures = new Map();

  /**
   * To evaluate a breakpoint's condition, V8 looks for `arguments` in a register even if a closure has
   * captured it, and its collector then crashes on what it found. An arrow or a direct `eval` can capture it.
   * @param {(from: number, to: number, isEval: boolean) => boolean} isInside
   */
  function mayCaptureArguments(/** @type {string} */ scriptId, isInside) {
    let found = captures.get(scriptId);
    if (!found) {
      captures.set(scriptId, (found = []));
      const source = sourceOf(scriptId);
      let arrow = -1;
      for (const { 0: word, index } of source.text.matchAll(CAPTURE)) {
        const place = source.placeAt(index);
        if (word === "=>") arrow = place;
        else found.push([word === "eval(" ? place : arrow, place]);
      }
    }
    return found.some(([from, to]) => isInside(from, to, from === to));
  }

  /** @returns {Site[]} of the innermost function around the place, from there on */
  const sitesFrom = (/** @type {string} */ scriptId, /** @type {number} */ place) =>
    post("Debugger.getPossibleBreakpoints", { start: siteOf(scriptId, place), restrictToFunction: true })?.locations ?? [];

  const isReturn = (/** @type {Site} */ site) => site.type === "return";

  return {
    /** None if they can't be watched safely. */
    ofFunction(/** @type {string} */ scriptId, /** @type {number} */ start) {
      const sites = sitesFrom(scriptId, start);
      const end = Math.max(...sites.map(placeOf));
      return mayCaptureArguments(scriptId, (from, to) => from >= start && to <= end) ? [] : sites.filter(isReturn);
    },

    /** A script's own code, which in CommonJS is a function too. */
    ofTopLevel(/** @type {string} */ scriptId, /** @type {boolean} */ isModule) {
      if (!isModule && mayCaptureArguments(scriptId, (_from, _to, isEval) => isEval)) return [];
      const { text, offsetOf, placeAt } = sourceOf(scriptId);
      // The script may begin with functions, so this moves on until the sites reach its end.
      for (let offset = 0, tries = 0; tries < 100; tries++) {
        const sites = sitesFrom(scriptId, placeAt(offset));
        const last = sites.at(-1);
        if (last && offsetOf(last) >= text.trimEnd().length - 1) return sites.filter(isReturn);
        offset = text.indexOf("}", last ? offsetOf(last) : offset) + 1;
        if (offset === 0) break;
      }
      return [];
    },
  };
}

module.exports = { placeOf, returnSites };
