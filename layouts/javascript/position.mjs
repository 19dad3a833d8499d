// For the layouts that store lines and columns.

/** @type {(line: number, column: number, cursor: import("./contract.js").Position) => boolean} */
export const isAtOrBefore = (line, column, cursor) =>
  line < cursor.line || (line === cursor.line && column <= cursor.character);

/** @type {(file: unknown, line: number, column: number) => import("./contract.js").Position} */
export const positionCursor = (_file, line, column) => ({ line, character: column });
