// item: span, a small integer:  [ page: 22 bits | place in the page: 8 bits ]
//
// Each parse keeps its items' offsets in one typed array, which the collector never looks into. A
// page is 256 consecutive entries of one parse, so the number also tells the item's file. An item
// without a location has -1.
//
// The table of pages keeps a parse alive, so you must release it. After that its items resolve
// against whichever parse takes the pages next.
import { Source } from "./source.mjs";

const PAGE_BITS = 8;
const PAGE_MASK = (1 << PAGE_BITS) - 1;
const MOST_PAGES = 2 ** (30 - PAGE_BITS);

class SpanSource extends Source {
  /** @param {string} uri */
  constructor(uri) {
    super(uri);
    /** Each item's start and end. */
    this.offsets = new Int32Array(2 << PAGE_BITS);
    this.count = 0;
    /** @type {number[]} */
    this.pages = [];
  }
}

/** @type {(SpanSource | undefined)[]} By page. */
const sources = [];
/** @type {number[]} By page: the place of its first entry in its source's offsets. */
const firsts = [];
/** @type {number[]} */
const freePages = [];

const sourceOf = (/** @type {number} */ span) => /** @type {SpanSource} */ (sources[span >> PAGE_BITS]);
const placeOf = (/** @type {number} */ span) => firsts[span >> PAGE_BITS] + 2 * (span & PAGE_MASK);

function addPage(/** @type {SpanSource} */ source) {
  const page = freePages.pop() ?? sources.length;
  if (page === MOST_PAGES) throw new RangeError("span-arrays: too many live items; release old parses");
  sources[page] = source;
  firsts[page] = 2 * source.count;
  source.pages.push(page);
}

/** @type {(source: SpanSource, start: number, end: number) => number} */
function add(source, start, end) {
  const { count } = source;
  if ((count & PAGE_MASK) === 0) addPage(source);
  if (2 * count === source.offsets.length) {
    const larger = new Int32Array(4 * count + 2);
    larger.set(source.offsets);
    source.offsets = larger;
  }
  source.offsets[2 * count] = start;
  source.offsets[2 * count + 1] = end;
  source.count = count + 1;
  return (source.pages[count >> PAGE_BITS] << PAGE_BITS) | (count & PAGE_MASK);
}

/** @type {import("./contract.js").Layout<{span: number}, SpanSource, number>} */
export default {
  about: {
    name: "span-arrays",
    summary: "Each item holds one small integer, which leads to its file and to its offsets in a typed array",
    origin: "ours, after the side tables of data-oriented parsers",
    limits: "Each parse must be released by hand, and its items can't be located after that",
    releasedByHand: true,
  },
  openFile: (uri) => new SpanSource(uri),
  store(item, source, span) {
    item.span = span ? add(source, span.start, span.end) : -1;
  },
  closeFile(source, lineStarts) {
    source.setLines(lineStarts);
    source.offsets = source.offsets.slice(0, 2 * source.count);
    source.pages = source.pages.slice();
  },
  releaseFile(source) {
    for (const page of source.pages) {
      sources[page] = undefined;
      freePages.push(page);
    }
  },
  locate({ span }, out) {
    if (span < 0) return false;
    const source = sourceOf(span);
    const place = placeOf(span);
    return source.locate(source.offsets[place], source.offsets[place + 1], out);
  },
  offsets({ span }, out) {
    if (span < 0) return false;
    const { offsets } = sourceOf(span);
    const place = placeOf(span);
    out.start = offsets[place];
    out.end = offsets[place + 1];
    return true;
  },
  cursor: (source, line, column) => source.offsetOf(line, column),
  contains({ span }, offset) {
    if (span < 0) return false;
    const { offsets } = sourceOf(span);
    const place = placeOf(span);
    return offsets[place] <= offset && offset < offsets[place + 1];
  },
};
