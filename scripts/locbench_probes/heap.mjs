// V8's heap, in a process that was started with --expose-gc.

export function collect() {
  /** @type {NonNullable<typeof globalThis.gc>} */ (globalThis.gc)();
}

/**
 * All that V8 would sooner or later spend on the live objects: each is copied by two minor
 * collections, and then marked by a major one. Left to V8, that would fall into a sample or not by
 * where the project's size lies between its thresholds.
 */
export function collectInFull() {
  const gc = /** @type {(options: {type: string}) => void} */ (globalThis.gc);
  gc({ type: "minor" });
  gc({ type: "minor" });
  collect();
}

/** A reading may include the unused end of a page, so the least of a few is taken. */
export function settledHeap(/** @type {() => number} */ heapUsed) {
  const reading = () => {
    collect();
    return heapUsed();
  };
  return Math.min(...Array.from({ length: 4 }, reading));
}
