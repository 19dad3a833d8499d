// Builds items of one shape on V8, in Node or in a page. A sample is a major collection.
import { collect, settledHeap } from "./heap.mjs";

/** @type {object[]} */
let held = [];

/**
 * @param {{items: number, token: string, node: string}} job `token` and `node` are function bodies.
 * @param {() => number} heapUsed
 */
export function start(job, heapUsed) {
  const shared = {};
  const makers = [job.token, job.node].map((body) => new Function("i", "shared", body));
  const fill = (/** @type {number} */ count) => {
    for (let i = 0; i < count; i++) held[i] = makers[i % 2](i >> 1, shared);
  };
  const settled = () => settledHeap(heapUsed);
  // The array, the hidden classes and the compiled code all exist before the first reading.
  held = new Array(job.items).fill(shared);
  for (let i = 0; i < 20; i++) fill(Math.min(job.items, 5000));
  const samples = held.slice(0, 2);
  held.fill(shared);
  settled();
  const before = settled();
  fill(job.items);
  const bytes = settled() - before;
  held.push(samples);
  return { bytes };
}

export function prepare() {
  return {};
}

export function sample() {
  collect();
  return { count: held.length - 1, checksum: 0 };
}
