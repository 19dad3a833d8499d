// item: file, start, end
//
// Like pos-end-source, but with the file's number in a table of all files. On V8 a number takes as
// much room as a pointer, so this saves nothing. An item without a location has the number -1.
import { Source } from "./source.mjs";

/** @type {(Source | undefined)[]} */
const sources = [];
/** @type {number[]} */
const freeNumbers = [];

const sourceOf = (/** @type {number} */ file) => /** @type {Source} */ (sources[file]);

/** @type {import("./contract.js").Layout<{file: number, start: number, end: number}, number, number>} */
export default {
  about: {
    name: "file-start-end",
    summary: "The file's number and two offsets",
    origin: "many native compilers",
    notAdvised: "on V8 its number is as large as a pointer, so pos-end-source is as small and simpler",
  },
  openFile(uri) {
    const file = freeNumbers.pop() ?? sources.length;
    sources[file] = new Source(uri);
    return file;
  },
  store(item, file, span) {
    item.file = span ? file : -1;
    item.start = span ? span.start : 0;
    item.end = span ? span.end : 0;
  },
  closeFile: (file, lineStarts) => sourceOf(file).setLines(lineStarts),
  releaseFile(file) {
    sources[file] = undefined;
    freeNumbers.push(file);
  },
  locate: ({ file, start, end }, out) => file >= 0 && sourceOf(file).locate(start, end, out),
  offsets(item, out) {
    out.start = item.start;
    out.end = item.end;
    return item.file >= 0;
  },
  cursor: (file, line, column) => sourceOf(file).offsetOf(line, column),
  contains: (item, offset) => item.start <= offset && offset < item.end,
};
