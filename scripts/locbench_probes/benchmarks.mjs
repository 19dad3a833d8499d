// A layout module's bytes and timed work on V8, in Node or in a page. docs/contract.md
// gives the method. Each loop folds its answers into a checksum, which all layouts must share.
import * as front from "./front_end.mjs";
import { COLUMN, LINE, RECORD } from "./front_end.mjs";
import { collect, collectInFull, settledHeap } from "./heap.mjs";

/** @typedef {import("./front_end.mjs").Parse} Parse */
/**
 * @typedef {object} Job
 * @property {string} module The URL of the layout.
 * @property {string} files The URL of the files.
 * @property {number} copies
 * @property {boolean} keepsTokens
 * @property {number} seed
 * @property {Record<string, number>} counts From harness/advice/scenarios.json.
 */

// Each sample takes some milliseconds, beside which the cost of reading the clock is small.
const [IN_ORDER, AT_RANDOM, TESTS_PER_CURSOR] = [1 << 19, 1 << 15, 16];

/** @type {Job} */
let job;
/** @type {import("./front_end.mjs").File[]} */
let files = [];
/** Of all files, tokens and nodes alike, whether or not tokens are kept. */
let items = 0;
/** @type {Parse[]} The project that is in memory. */
let parses = [];
/** For each of the project's items in turn, its file's place. Only a file's tokens, if those are kept. */
let fileOfItem = new Int32Array(0);
let firstOfFile = new Int32Array(0);
const [drawnFiles, drawnItems] = [new Int32Array(AT_RANDOM), new Int32Array(AT_RANDOM)];
/** @type {unknown[]} */
let cursors = [];
let state = 0;

function below(/** @type {number} */ bound) {
  state = (Math.imul(state, 1664525) + 1013904223) | 0;
  return Math.floor(((state >>> 0) / 2 ** 32) * bound);
}

const parseAll = () => files.map((file) => front.parse(file, job.keepsTokens));
/** What queries are about: the tokens, or the nodes where there are none. */
const itemsOf = (/** @type {Parse} */ parsed) => (parsed.tokens.length > 0 ? parsed.tokens : parsed.nodes);
const recordsOf = (/** @type {import("./front_end.mjs").File} */ file) =>
  job.keepsTokens && file.tokens.length > 0 ? file.tokens : file.nodes;

function dropProject() {
  parses.forEach(front.release);
  parses = [];
}

/** @type {(item: object, own: unknown) => number} */
function convert(item, own) {
  const { layout, location } = front;
  if (!layout.locate(item, location, own)) return 0;
  return (location.line + 3 * location.column + 5 * location.endLine + 7 * location.endColumn) | 0;
}

/** A diagnostic or a reference needs the item's text as well as its lines and columns. */
function report(/** @type {Parse} */ parsed, /** @type {number} */ place) {
  const item = itemsOf(parsed)[place];
  const sum = convert(item, parsed.own);
  return front.findOffsets(item, parsed.own, parsed.file) ? (sum + front.offsets.start + 3 * front.offsets.end) | 0 : sum;
}

function reportAnywhere(/** @type {number} */ count) {
  let sum = 0;
  for (let left = count; left > 0; left--) {
    const item = below(fileOfItem.length);
    sum = (sum + report(parses[fileOfItem[item]], item - firstOfFile[fileOfItem[item]])) | 0;
  }
  return sum;
}

function convertInOrder(/** @type {Parse} */ parsed) {
  const all = itemsOf(parsed);
  let sum = 0;
  for (let place = 0; place < all.length; place++) sum = (sum + convert(all[place], parsed.own)) | 0;
  return sum;
}

function compile(/** @type {boolean} */ withSourceMap) {
  parses = parseAll();
  let sum = 0;
  for (const { nodes } of parses) {
    for (let place = 0; place < nodes.length; place++) sum = (sum + nodes[place].kind) | 0;
  }
  sum = (sum + reportAnywhere(1 + Math.floor(items / job.counts.items_per_diagnostic))) | 0;
  for (const parsed of withSourceMap ? parses : []) sum = (sum + convertInOrder(parsed)) | 0;
  collectInFull();
  return { count: items, checksum: sum };
}

function edit(/** @type {number} */ place) {
  front.release(parses[place]);
  const parsed = (parses[place] = front.parse(files[place], job.keepsTokens));
  const records = recordsOf(parsed.file);
  let sum = reportAnywhere(job.counts.references_per_edit);
  for (let left = job.counts.diagnostics_per_keystroke; left > 0; left--) {
    sum = (sum + report(parsed, below(records.length / RECORD))) | 0;
  }
  for (let left = job.counts.hovers_per_edit; left > 0; left--) {
    const at = RECORD * below(records.length / RECORD);
    if (records[at + LINE] >= 0) sum = (sum + front.hover(parsed, records[at + LINE], records[at + COLUMN]).kind) | 0;
  }
  return sum;
}

/** @type {Record<string, () => {count: number, checksum: number}>} */
const timed = {
  gc_ns() {
    collect();
    return { count: items, checksum: 0 };
  },
  convert_ordered_ns() {
    let [count, checksum] = [0, 0];
    for (let file = drawnFiles[0]; count < IN_ORDER; file = (file + 1) % parses.length) {
      checksum = (checksum + convertInOrder(parses[file])) | 0;
      count += itemsOf(parses[file]).length;
    }
    return { count, checksum };
  },
  convert_random_ns() {
    let checksum = 0;
    for (let i = 0; i < AT_RANDOM; i++) {
      const parsed = parses[drawnFiles[i]];
      checksum = (checksum + convert(itemsOf(parsed)[drawnItems[i]], parsed.own)) | 0;
    }
    return { count: AT_RANDOM, checksum };
  },
  contains_ns() {
    let checksum = 0;
    for (let i = 0; i < AT_RANDOM; i++) {
      const parsed = parses[drawnFiles[i]];
      if (front.contains(itemsOf(parsed)[drawnItems[i]], cursors[(i / TESTS_PER_CURSOR) | 0], parsed.own)) checksum++;
    }
    return { count: AT_RANDOM, checksum };
  },
  compile: () => compile(false),
  sourcemap: () => compile(true),
  editor() {
    let checksum = 0;
    for (let place = 0; place < files.length; place++) checksum = (checksum + edit(place)) | 0;
    collectInFull();
    return { count: items, checksum };
  },
};

/** A parse of a file's first few items. */
function startOf(/** @type {import("./front_end.mjs").File} */ file) {
  const [tokens, nodes] = [file.tokens, file.nodes].map((records) => records.subarray(0, 4 * RECORD));
  return front.parse({ ...file, tokens, nodes }, true);
}

/** With every table built that a layout would put off until its first query. */
function parseAndAsk() {
  const all = parseAll();
  for (const parsed of all) for (const node of parsed.nodes) convert(node, parsed.own);
  return all;
}

/**
 * Gives the bytes of one more copy of the project, so that no code or pool is counted that a first
 * copy has made, and the part of those that is left without the items.
 * @param {Job} request
 * @param {() => number} heapUsed
 */
export async function start(request, heapUsed) {
  job = request;
  front.use((await import(job.module)).default);
  const distinct = front.filesOf((await import(job.files)).default());
  files = Array.from({ length: job.copies }, () => distinct).flat();
  items = files.reduce((sum, file) => sum + (file.tokens.length + file.nodes.length) / RECORD, 0);
  const counts = files.map((file) => recordsOf(file).length / RECORD);
  firstOfFile = new Int32Array(files.length + 1);
  counts.forEach((count, file) => (firstOfFile[file + 1] = firstOfFile[file] + count));
  fileOfItem = new Int32Array(firstOfFile[files.length]);
  counts.forEach((_, file) => fileOfItem.fill(file, firstOfFile[file], firstOfFile[file + 1]));

  parses = parseAndAsk();
  // With no item left, V8 would drop their hidden classes, and the code that it compiled for them.
  Object.assign(globalThis, { example: startOf(files.find((file) => file.tokens.length > 0) ?? files[0]) });
  const before = settledHeap(heapUsed);
  const second = parseAndAsk();
  const bytes = settledHeap(heapUsed) - before;
  for (const parsed of second) Object.assign(parsed, { tokens: [], nodes: [] });
  const tableBytes = settledHeap(heapUsed) - before;
  second.forEach(front.release);
  return { bytes: bytes / items, tableBytes: tableBytes / items };
}

/** Off the clock. All workers get the same queries in one round. */
export function prepare(/** @type {{metric: string, round: number}} */ { metric, round }) {
  state = (Math.imul(job.seed, 1000) + round) | 0;
  if (metric === "compile" || metric === "sourcemap") {
    dropProject();
    collect();
    return {};
  }
  if (parses.length === 0) parses = parseAll();
  if (!metric.startsWith("con")) return {};
  cursors = [];
  for (let i = 0; i < AT_RANDOM; i++) {
    const withCursor = metric === "contains_ns" && i % TESTS_PER_CURSOR > 0;
    const file = (drawnFiles[i] = withCursor ? drawnFiles[i - 1] : fileOfItem[below(fileOfItem.length)]);
    const records = recordsOf(files[file]);
    const at = RECORD * (drawnItems[i] = below(records.length / RECORD));
    if (metric !== "contains_ns" || withCursor) continue;
    cursors.push(front.cursorAt(parses[file], Math.max(records[at + LINE], 0), records[at + COLUMN]));
  }
  return {};
}

export function sample(/** @type {{metric: string}} */ { metric }) {
  return timed[metric]();
}
