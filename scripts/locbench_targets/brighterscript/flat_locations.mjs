// The two flat layouts, for BrighterScript's tokens and nodes. patch.mjs installs one.
// `widen` makes the fields cover another object's too, and says whether it could.
import { Source } from "../../../layouts/javascript/source.mjs";

/** @type {(line: number, character: number, endLine: number, endCharacter: number) => object} */
const rangeOf = (line, character, endLine, endCharacter) => ({
  start: { line, character },
  end: { line: endLine, character: endCharacter },
});

/** Its "to the end of the line" is Number.MAX_VALUE, which would make V8 box the field. */
const small = (/** @type {number} */ number) => Math.min(number, 2 ** 30 - 1) | 0;

/** @type {Record<string, (...parts: any[]) => any>} */
const fourInts = {
  has: (item) => item.startLine >= 0,
  uriOf: (item) => item.fileUri,
  rangeOf: (item) => rangeOf(item.startLine, item.startColumn, item.endLine, item.endColumn),
  set(to, uri, startLine, startColumn, endLine, endColumn) {
    to.fileUri = uri;
    to.startLine = startLine;
    to.startColumn = startColumn;
    to.endLine = endLine;
    to.endColumn = endColumn;
  },
  copy: (to, from) => fourInts.set(to, from.fileUri, from.startLine, from.startColumn, from.endLine, from.endColumn),
  clear: (to) => fourInts.set(to, undefined, -1, 0, 0, 0),
  fromLexer: (to, lexer, extra) =>
    fourInts.set(to, lexer.uri, lexer.lineBegin, lexer.columnBegin, lexer.lineEnd, lexer.columnEnd + extra),
  fromRange: (to, uri, { start, end }) =>
    fourInts.set(to, uri, small(start.line), small(start.character), small(end.line), small(end.character)),
  widen(to, from) {
    if (from.startLine < to.startLine || (from.startLine === to.startLine && from.startColumn < to.startColumn)) {
      to.startLine = from.startLine;
      to.startColumn = from.startColumn;
    }
    if (from.endLine > to.endLine || (from.endLine === to.endLine && from.endColumn > to.endColumn)) {
      to.endLine = from.endLine;
      to.endColumn = from.endColumn;
    }
    to.fileUri ||= from.fileUri;
    return true;
  },
  beginFile() {},
};

/** A location that is no span of a lexed text keeps its range, in a source of its own. */
class FixedSource {
  /** @param {string} uri @param {object} range */
  constructor(uri, range) {
    this.uri = uri;
    this.range = range;
  }
}

/** @type {Record<string, (...parts: any[]) => any>} */
const posEndSource = {
  has: (item) => item.source !== undefined,
  uriOf: (item) => item.source.uri,
  rangeOf({ pos, end, source }) {
    if (source instanceof FixedSource) return source.range;
    // BrighterScript ends a line break on its own line, and not at the start of the next.
    const line = source.lineOf(pos);
    const endLine = end > pos ? source.lineOf(end - 1) : line;
    return rangeOf(line, pos - source.lineStarts[line], endLine, end - source.lineStarts[endLine]);
  },
  set(to, pos, end, source) {
    to.pos = pos;
    to.end = end;
    to.source = source;
  },
  copy: (to, from) => posEndSource.set(to, from.pos, from.end, from.source),
  clear: (to) => posEndSource.set(to, 0, 0, undefined),
  fromLexer: (to, lexer, extra) => posEndSource.set(to, lexer.start, lexer.current + extra, lexer.flatSource),
  fromRange: (to, uri, range) => posEndSource.set(to, 0, 0, new FixedSource(uri, range)),
  widen(to, from) {
    if (from.source !== to.source) return false;
    to.pos = Math.min(to.pos, from.pos);
    to.end = Math.max(to.end, from.end);
    return true;
  },
  beginFile(lexer, text, uri) {
    const starts = [0];
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
    lexer.flatSource = new Source(uri);
    lexer.flatSource.setLines(starts);
  },
};

export const LAYOUTS = new Map([["four-ints", fourInts], ["pos-end-source", posEndSource]]);
