// item: uri, line, column, endLine, endColumn
//
// No object and no table. An item without a location has no uri.
import { isAtOrBefore, positionCursor } from "./position.mjs";

/** @typedef {{uri?: string, line: number, column: number, endLine: number, endColumn: number}} Item */

/** @type {import("./contract.js").Layout<Item, string, import("./contract.js").Position>} */
export default {
  about: {
    name: "four-ints",
    summary: "Lines and columns of both ends, and the file's name, on the item",
    origin: "the alternative in BrighterScript's proposal",
  },
  openFile: (uri) => uri,
  store(item, uri, span) {
    item.uri = span ? uri : undefined;
    item.line = span ? span.line : 0;
    item.column = span ? span.column : 0;
    item.endLine = span ? span.endLine : 0;
    item.endColumn = span ? span.endColumn : 0;
  },
  locate(item, out) {
    if (item.uri === undefined) return false;
    out.uri = item.uri;
    out.line = item.line;
    out.column = item.column;
    out.endLine = item.endLine;
    out.endColumn = item.endColumn;
    return true;
  },
  cursor: positionCursor,
  contains: (item, cursor) =>
    isAtOrBefore(item.line, item.column, cursor) && !isAtOrBefore(item.endLine, item.endColumn, cursor),
};
