// item.location → { start, end, line, column, endLine, endColumn }
//
// One flat object for each item, as in parse5 and Chevrotain.
import { isAtOrBefore, positionCursor } from "./position.mjs";

/** @typedef {{location: import("./contract.js").Span | null}} Item */

/** @type {import("./contract.js").Layout<Item, string, import("./contract.js").Position>} */
export default {
  about: {
    name: "location-object",
    summary: "One object for each item, with its offsets, lines and columns",
    origin: "parse5 and Chevrotain",
    needs: ["file"],
    notAdvised: "it is there only to stand for a present layout",
    storesLines: true,
  },
  openFile: (uri) => uri,
  store(item, _uri, span) {
    item.location = span && {
      start: span.start,
      end: span.end,
      line: span.line,
      column: span.column,
      endLine: span.endLine,
      endColumn: span.endColumn,
    };
  },
  locate({ location }, out, uri) {
    if (!location) return false;
    out.uri = uri;
    out.line = location.line;
    out.column = location.column;
    out.endLine = location.endLine;
    out.endColumn = location.endColumn;
    return true;
  },
  offsets({ location }, out) {
    if (!location) return false;
    out.start = location.start;
    out.end = location.end;
    return true;
  },
  cursor: positionCursor,
  contains: ({ location }, cursor) =>
    location !== null &&
    isAtOrBefore(location.line, location.column, cursor) &&
    !isAtOrBefore(location.endLine, location.endColumn, cursor),
};
