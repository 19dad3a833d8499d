// item: start, end
//
// Two offsets and nothing else, so the caller must know the item's file. An item without a location
// has -1 in both.
import { Source } from "./source.mjs";

/** @type {import("./contract.js").Layout<import("./contract.js").Offsets, Source, number>} */
export default {
  about: {
    name: "offset-pair",
    summary: "Two offsets, and one line table for each file",
    origin: "TypeScript, and acorn without `locations`",
    needs: ["file"],
  },
  openFile: (uri) => new Source(uri),
  store(item, _source, span) {
    item.start = span ? span.start : -1;
    item.end = span ? span.end : -1;
  },
  closeFile: (source, lineStarts) => source.setLines(lineStarts),
  locate: ({ start, end }, out, source) => start >= 0 && source.locate(start, end, out),
  offsets(item, out) {
    out.start = item.start;
    out.end = item.end;
    return item.start >= 0;
  },
  cursor: (source, line, column) => source.offsetOf(line, column),
  contains: (item, offset) => item.start <= offset && offset < item.end,
};
