// The stand-in for a compiler in JavaScript. It reads every character and makes an object for each
// token and node, with the kinds and the tree that locbench recorded. A layout module adds locations.
import { isAtOrBefore, positionCursor } from "../../layouts/javascript/position.mjs";

/** @typedef {import("../../layouts/javascript/contract.js").Layout<any, any, any>} Layout */
/** @typedef {import("../../layouts/javascript/contract.js").Location} Location */
/** @typedef {import("../../layouts/javascript/contract.js").Offsets} Offsets */
/**
 * @typedef {object} File
 * @property {string} uri
 * @property {string} text
 * @property {Int32Array} lineStarts
 * @property {Int32Array} tokens Records of `RECORD` numbers.
 * @property {Int32Array} nodes The same, in post-order.
 */
/** @typedef {{file: File, own: unknown, tokens: Token[], nodes: Node[]}} Parse */

/** A record, as harness/runtimes/module_input.cpp writes it. Without a location, the line is -1. */
export const [KIND, CHILDREN, START, END, LINE, COLUMN, END_LINE, END_COLUMN, RECORD] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const [LF, CR] = [10, 13];

/** @type {Layout} */
export let layout;
const span = { start: 0, end: 0, line: 0, column: 0, endLine: 0, endColumn: 0 };
/** @type {Location} */
export const location = { uri: "", line: 0, column: 0, endLine: 0, endColumn: 0 };
/** @type {Offsets} */
export const offsets = { start: 0, end: 0 };
let lineStarts = new Int32Array(0);

/** Fills in what the module leaves out. Call it once. */
export function use(/** @type {Layout} */ module) {
  layout = Object.create(module);
  if (module.cursor && module.contains) return;
  layout.cursor = positionCursor;
  layout.contains = (item, cursor, own) =>
    layout.locate(item, location, own) &&
    isAtOrBefore(location.line, location.column, cursor) &&
    !isAtOrBefore(location.endLine, location.endColumn, cursor);
}

/** @type {(records: Int32Array, at: number) => typeof span | null} */
function spanAt(records, at) {
  if (records[at + LINE] < 0) return null;
  span.start = records[at + START];
  span.end = records[at + END];
  span.line = records[at + LINE];
  span.column = records[at + COLUMN];
  span.endLine = records[at + END_LINE];
  span.endColumn = records[at + END_COLUMN];
  return span;
}

// Each has five fields of its own, as docs/methodology.md assumes. `store` runs in the constructor, so
// that V8 makes room for the layout's fields in the object itself.
export class Token {
  /** @param {Int32Array} records @param {number} at @param {string} text @param {number} hash @param {unknown} own */
  constructor(records, at, text, hash, own) {
    this.kind = records[at + KIND];
    this.flags = 0;
    this.text = text;
    this.hash = hash;
    this.trivia = undefined;
    layout.store(this, own, spanAt(records, at));
  }
}

export class Node {
  /** @param {Int32Array} records @param {number} at @param {Node[] | undefined} children @param {unknown} own */
  constructor(records, at, children, own) {
    this.kind = records[at + KIND];
    this.flags = 0;
    this.children = children;
    /** @type {Node | undefined} */
    this.parent = undefined;
    this.symbol = undefined;
    layout.store(this, own, spanAt(records, at));
  }
}

/** Appends the tokens, if they are wanted, and gives the number of lines. */
function lex(/** @type {File} */ file, /** @type {unknown} */ own, /** @type {Token[] | null} */ tokens) {
  const { text, tokens: records } = file;
  if (lineStarts.length < file.lineStarts.length) lineStarts = new Int32Array(2 * file.lineStarts.length);
  lineStarts[0] = 0;
  let lines = 1;
  for (let at = 0, offset = 0; at <= records.length; at += RECORD) {
    const end = at < records.length ? records[at + END] : text.length;
    let hash = 0;
    for (; offset < end; offset++) {
      const unit = text.charCodeAt(offset);
      hash = (31 * hash + unit) & 0xffffff;
      if (unit === LF || (unit === CR && text.charCodeAt(offset + 1) !== LF)) lineStarts[lines++] = offset + 1;
    }
    if (tokens && at < records.length) tokens.push(new Token(records, at, text.slice(records[at + START], end), hash, own));
  }
  return lines;
}

/** @type {(file: File, keepsTokens: boolean) => Parse} */
export function parse(file, keepsTokens) {
  const own = layout.openFile(file.uri, layout.about.needs?.includes("text") ? file.text : undefined);
  /** @type {Parse} */
  const parsed = { file, own, tokens: [], nodes: [] };
  const lines = lex(file, own, keepsTokens ? parsed.tokens : null);
  /** @type {Node[]} */
  const open = [];
  for (let at = 0; at < file.nodes.length; at += RECORD) {
    const count = file.nodes[at + CHILDREN];
    const children = count > 0 ? open.splice(open.length - count) : undefined;
    const node = new Node(file.nodes, at, children, own);
    for (let child = 0; children && child < count; child++) children[child].parent = node;
    open.push(node);
    parsed.nodes.push(node);
  }
  layout.closeFile?.(own, lineStarts.subarray(0, lines));
  return parsed;
}

export function release(/** @type {Parse} */ parsed) {
  layout.releaseFile?.(parsed.own);
}

/** Fills `offsets`. For a layout without any, the compiler has a line table of its own. */
export function findOffsets(/** @type {object} */ item, /** @type {unknown} */ own, /** @type {File} */ file) {
  if (layout.offsets) return layout.offsets(item, offsets, own);
  if (!layout.locate(item, location, own)) return false;
  offsets.start = file.lineStarts[location.line] + location.column;
  offsets.end = file.lineStarts[location.endLine] + location.endColumn;
  return true;
}

/** @type {(parsed: Parse, line: number, column: number) => unknown} */
export const cursorAt = (parsed, line, column) => layout.cursor?.(parsed.own, line, column);

/** @type {(item: object, cursor: unknown, own: unknown) => boolean} */
export const contains = (item, cursor, own) => Boolean(layout.contains?.(item, cursor, own));

/** The innermost node at a position, or the root. */
export function hover(/** @type {Parse} */ parsed, /** @type {number} */ line, /** @type {number} */ column) {
  const cursor = cursorAt(parsed, line, column);
  let node = parsed.nodes[parsed.nodes.length - 1];
  for (let child = 0; node.children && child < node.children.length; child++) {
    if (!contains(node.children[child], cursor, parsed.own)) continue;
    node = node.children[child];
    child = -1;
  }
  return node;
}

/** From the job's JSON. */
export function filesOf(/** @type {{uri: string, text: string, lineStarts: number[], tokens: number[], nodes: number[]}[]} */ files) {
  return files.map(({ uri, text, ...numbers }) => ({
    uri,
    text,
    lineStarts: Int32Array.from(numbers.lineStarts),
    tokens: Int32Array.from(numbers.tokens),
    nodes: Int32Array.from(numbers.nodes),
  }));
}
