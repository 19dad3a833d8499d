// item: pos, end, source → { uri, lineStarts }
//
// Two offsets, and the record that all items of one parse share. An item without a location has no
// source.
import { Source } from "./source.mjs";

/** @type {import("./contract.js").Layout<{pos: number, end: number, source?: Source}, Source, number>} */
export default {
  about: {
    name: "pos-end-source",
    summary: "Two offsets and a shared record with the line table",
    origin: "BrighterScript's proposal",
  },
  openFile: (uri) => new Source(uri),
  store(item, source, span) {
    item.pos = span ? span.start : 0;
    item.end = span ? span.end : 0;
    item.source = span ? source : undefined;
  },
  closeFile: (source, lineStarts) => source.setLines(lineStarts),
  locate: ({ pos, end, source }, out) => source !== undefined && source.locate(pos, end, out),
  offsets(item, out) {
    out.start = item.pos;
    out.end = item.end;
    return item.source !== undefined;
  },
  cursor: (source, line, column) => source.offsetOf(line, column),
  contains: (item, offset) => item.pos <= offset && offset < item.end,
};
