// item: start, end, loc → { start → { line, column }, end → { line, column } }
//
// ESTree's form: offsets on the item, and the same span again as three objects. Some parsers, such
// as acorn, share a Position between the nodes that start or end there. This module doesn't.
import { isAtOrBefore, positionCursor } from "./position.mjs";

/** @typedef {{line: number, column: number}} Position */
/** @typedef {{start: number, end: number, loc: {start: Position, end: Position} | null}} Item */

/** @type {import("./contract.js").Layout<Item, string, import("./contract.js").Position>} */
export default {
  about: {
    name: "estree-loc",
    summary: "Two offsets, and a loc with two Positions, for each item",
    origin: "ESTree",
    needs: ["file"],
    notAdvised: "it is there only to stand for a present layout",
    storesLines: true,
  },
  openFile: (uri) => uri,
  store(item, _uri, span) {
    item.start = span ? span.start : 0;
    item.end = span ? span.end : 0;
    item.loc = span && {
      start: { line: span.line, column: span.column },
      end: { line: span.endLine, column: span.endColumn },
    };
  },
  locate({ loc }, out, uri) {
    if (!loc) return false;
    out.uri = uri;
    out.line = loc.start.line;
    out.column = loc.start.column;
    out.endLine = loc.end.line;
    out.endColumn = loc.end.column;
    return true;
  },
  offsets(item, out) {
    out.start = item.start;
    out.end = item.end;
    return item.loc !== null;
  },
  cursor: positionCursor,
  contains: ({ loc }, cursor) =>
    loc !== null &&
    isAtOrBefore(loc.start.line, loc.start.column, cursor) &&
    !isAtOrBefore(loc.end.line, loc.end.column, cursor),
};
