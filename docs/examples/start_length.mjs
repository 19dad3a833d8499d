// A layout of your own in JavaScript: locbench run src --layouts ./start_length.mjs
// Each item has its start, its length, and the record of its parse. Lines are found by binary search.

/** @typedef {{uri: string, lineStarts: Int32Array}} File */

/** @type {(starts: Int32Array, offset: number) => number} */
function lineOf(starts, offset) {
  let low = 0;
  for (let high = starts.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if (starts[middle] <= offset) low = middle;
    else high = middle;
  }
  return low;
}

/** @type {import("../../layouts/javascript/contract.js").Layout<{start: number, length: number, file?: File}, File, never>} */
export default {
  about: { name: "start-length", summary: "Each item holds its start, its length and its file's record" },
  openFile: (uri) => ({ uri, lineStarts: new Int32Array(0) }),
  store(item, file, span) {
    item.start = span ? span.start : 0;
    item.length = span ? span.end - span.start : 0;
    item.file = span ? file : undefined;
  },
  closeFile(file, lineStarts) {
    file.lineStarts = lineStarts.slice();
  },
  locate({ start, length, file }, out) {
    if (!file) return false;
    out.uri = file.uri;
    out.line = lineOf(file.lineStarts, start);
    out.column = start - file.lineStarts[out.line];
    out.endLine = lineOf(file.lineStarts, start + length);
    out.endColumn = start + length - file.lineStarts[out.endLine];
    return true;
  },
  offsets({ start, length, file }, out) {
    out.start = start;
    out.end = start + length;
    return file !== undefined;
  },
};
