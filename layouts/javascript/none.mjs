// Stores nothing. It is the baseline that is subtracted from the other layouts' memory.

/** @type {import("./contract.js").Layout<object, null, null>} */
export default {
  about: { name: "none", summary: "No locations: the baseline" },
  openFile: () => null,
  store() {},
  locate: () => false,
  offsets: () => false,
  cursor: () => null,
  contains: () => false,
};
