// item.location → { uri, range → { start → { line, character }, end → { line, character } } }
//
// The Language Server Protocol's own form: four objects for each item.
import { isAtOrBefore, positionCursor } from "./position.mjs";

/** @typedef {import("./contract.js").Position} Position */
/** @typedef {{location?: {uri: string, range: {start: Position, end: Position}}}} Item */

/** @type {import("./contract.js").Layout<Item, string, Position>} */
export default {
  about: {
    name: "object-tree",
    summary: "A Location, a Range and two Positions for each item",
    origin: "the Language Server Protocol, and BrighterScript",
  },
  openFile: (uri) => uri,
  store(item, uri, span) {
    item.location = span
      ? {
          uri,
          range: {
            start: { line: span.line, character: span.column },
            end: { line: span.endLine, character: span.endColumn },
          },
        }
      : undefined;
  },
  locate({ location }, out) {
    if (!location) return false;
    const { start, end } = location.range;
    out.uri = location.uri;
    out.line = start.line;
    out.column = start.character;
    out.endLine = end.line;
    out.endColumn = end.character;
    return true;
  },
  cursor: positionCursor,
  contains({ location }, cursor) {
    if (!location) return false;
    const { start, end } = location.range;
    return isAtOrBefore(start.line, start.character, cursor) && !isAtOrBefore(end.line, end.character, cursor);
  },
};
