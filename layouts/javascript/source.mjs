// One record for each parse, with the table that turns offsets into lines and columns. A new parse
// gets a new record, so an item that outlives its parse never resolves against another text's lines.

/** Past any offset, since V8's strings are shorter. */
const BEYOND = 2 ** 30 - 1;
const NO_LINES = new Int32Array(0);

export class Source {
  /** @param {string} uri */
  constructor(uri) {
    this.uri = uri;
    /** Where each line starts, and then `BEYOND` twice. */
    this.lineStarts = NO_LINES;
    this.lastLine = 0;
  }

  /** @param {ArrayLike<number>} lineStarts As the lexer collected them. The first is 0. */
  setLines(lineStarts) {
    this.lineStarts = new Int32Array(lineStarts.length + 2).fill(BEYOND, lineStarts.length);
    this.lineStarts.set(lineStarts);
  }

  /** Tries the last answer and the line after it first, which serves a pass in source order. */
  lineOf(/** @type {number} */ offset) {
    const starts = this.lineStarts;
    let line = this.lastLine;
    if (starts[line] <= offset) {
      if (offset < starts[line + 1]) return line;
      if (offset < starts[line + 2]) return (this.lastLine = line + 1);
    }
    line = 0;
    for (let left = starts.length; left > 1; ) {
      const half = left >> 1;
      // No branch to mispredict: the sign of the difference is the mask.
      line += half & ((starts[line + half] - offset - 1) >> 31);
      left -= half;
    }
    return (this.lastLine = line);
  }

  /** @type {(start: number, end: number, out: import("./contract.js").Location) => true} */
  locate(start, end, out) {
    out.uri = this.uri;
    out.line = this.lineOf(start);
    out.column = start - this.lineStarts[out.line];
    out.endLine = this.lineOf(end);
    out.endColumn = end - this.lineStarts[out.endLine];
    return true;
  }

  /** @type {(line: number, column: number) => number} */
  offsetOf(line, column) {
    return this.lineStarts[line] + column;
  }
}
