// What a layout module exports. docs/contract.md describes each member.

/** Offsets and columns count UTF-16 units. Lines and columns start at 0. The end is exclusive. */
export interface Span {
  start: number;
  end: number;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface Position {
  line: number;
  character: number;
}

export interface Location {
  uri: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface Offsets {
  start: number;
  end: number;
}

export interface About {
  name: string;
  summary: string;
  origin?: string;
  limits?: string;
  needs?: ("file" | "text")[];
  /** The advice reads these three of the built-in modules alone. */
  notAdvised?: string;
  storesLines?: boolean;
  releasedByHand?: boolean;
}

/** `Item` is the fields that the layout adds to a token or a node. */
export interface Layout<Item, File, Cursor> {
  about: About;
  openFile(uri: string, text?: string): File;
  store(item: Item, file: File, span: Span | null): void;
  closeFile?(file: File, lineStarts: Int32Array): void;
  releaseFile?(file: File): void;
  locate(item: Item, out: Location, file: File): boolean;
  offsets?(item: Item, out: Offsets, file: File): boolean;
  cursor?(file: File, line: number, column: number): Cursor;
  contains?(item: Item, cursor: Cursor, file: File): boolean;
}
