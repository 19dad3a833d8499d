// Changes the installed BrighterScript, as it loads, to keep locations in flat fields.
//
// Tokens and nodes get the layout's fields, and `location` becomes a getter, so the code that reads
// locations stays as it is. That code still asks for Range objects, which are now made on demand: a
// port by hand would avoid some of those, so the times here are an upper bound.
import Module, { createRequire } from "node:module";
import { LAYOUTS } from "./flat_locations.mjs";

const require = createRequire(import.meta.url);

/** @type {(layout: Record<string, (...parts: any[]) => any>) => any} */
function classesFor(layout) {
  /** What `location` gives. It has the fields too, so that copying it converts nothing. */
  class Location {
    constructor(/** @type {object} */ from) {
      layout.copy(this, from);
      /** @type {object | undefined} */
      this.converted = undefined;
    }
    get uri() {
      return layout.uriOf(this);
    }
    get range() {
      return (this.converted ??= layout.rangeOf(this));
    }
  }

  // The transpiler reads a token's location several times in a row, and should convert it once.
  /** @type {unknown} */
  let lastItem;
  /** @type {Location | undefined} */
  let lastLocation;
  const accessor = {
    configurable: true,
    get() {
      if (this !== lastItem) lastLocation = layout.has(this) ? new Location(this) : undefined;
      lastItem = this;
      return lastLocation;
    },
    set(/** @type {any} */ location) {
      lastItem = undefined;
      if (location instanceof Location) layout.copy(this, location);
      else if (location?.range) layout.fromRange(this, location.uri, location.range);
      else layout.clear(this);
    },
  };

  class Token {
    constructor(/** @type {any} */ { kind, text, isReserved, leadingWhitespace, leadingTrivia }) {
      this.kind = kind;
      this.text = text;
      this.isReserved = isReserved;
      this.leadingWhitespace = leadingWhitespace;
      this.leadingTrivia = leadingTrivia;
      layout.clear(this);
    }
  }
  Object.defineProperty(Token.prototype, "location", accessor);
  return { Location, Token, accessor };
}

/** Throws unless the pattern matches, so that another version can't go unpatched in silence. */
function replaced(/** @type {string} */ source, /** @type {RegExp} */ pattern, /** @type {string} */ by) {
  if (source.search(pattern) < 0) throw new Error(`this BrighterScript has nothing that matches ${pattern}`);
  return source.replace(pattern, by);
}

/** @type {(source: string, file: string) => string} */
function patched(source, file) {
  if (file.endsWith("/lexer/Lexer.js")) {
    const made = replaced(source, /let token = (\{[^}]*\});/, "let token = flat.token($1, this, 0);");
    const bare = replaced(made, /(flat\.token\(\{[^}]*?)location: [^\n]*/, "$1");
    return replaced(bare, /this\.tokens\.push\((\{\s*kind: \S*Eof,[^}]*\})\)/, "this.tokens.push(flat.token($1, this, 1))");
  }
  // A copy of a token must be a token, or it would lack the getter.
  return source.replace(/Object\.assign\(\{\}, (?=[\w.]*\btokens\.\w+\)|\w*[tT]oken\))/g, "flat.copy(");
}

function patchBounds(/** @type {any} */ util, /** @type {any} */ layout, /** @type {any} */ { Location }) {
  const { createBoundingLocation, cloneLocation } = util;
  util.cloneLocation = (/** @type {object} */ location) =>
    location instanceof Location ? location : cloneLocation.call(util, location);
  util.createBoundingLocation = (/** @type {any[]} */ ...parts) => {
    let bounds;
    for (const part of parts) {
      if (!part) continue;
      const isItem = "location" in part;
      const flat = part instanceof Location || layout.has(part) ? part : part.location;
      if (isItem && !flat) continue;
      const isFlat = flat === part || flat instanceof Location;
      if (!isFlat || (bounds && !layout.widen(bounds, flat))) return createBoundingLocation.apply(util, parts);
      bounds ??= new Location(flat);
    }
    return bounds;
  };
  util.createBoundingLocationFromTokens = (/** @type {object} */ tokens) =>
    util.createBoundingLocation(...Object.values(tokens ?? {}).filter((token) => token?.location));
}

/** Gives the package, with the layout of that name, or as it is for `object-tree`. */
export function loadBrighterScript(/** @type {string} */ name) {
  if (name === "object-tree") return require("brighterscript");
  const layout = LAYOUTS.get(name);
  if (!layout) throw new Error(`unknown layout ${name}`);
  const classes = classesFor(layout);
  const flat = {
    token(/** @type {object} */ fields, /** @type {object} */ lexer, /** @type {number} */ extra) {
      const token = new classes.Token(fields);
      layout.fromLexer(token, lexer, extra);
      return token;
    },
    copy: (/** @type {object} */ from) => Object.assign(from instanceof classes.Token ? new classes.Token(from) : {}, from),
  };
  Object.assign(globalThis, { flat });
  const prototype = /** @type {any} */ (Module.prototype);
  const compile = prototype._compile;
  prototype._compile = function (/** @type {string} */ source, /** @type {string} */ file) {
    return compile.call(this, /\/brighterscript\/dist\/(lexer|parser)\//.test(file) ? patched(source, file) : source, file);
  };
  const bs = require("brighterscript");
  prototype._compile = compile;
  // Some nodes compute their location on first use, and keep it in `_location`.
  Object.defineProperties(bs.AstNode.prototype, { location: classes.accessor, _location: classes.accessor });
  const { scan } = bs.Lexer.prototype;
  bs.Lexer.prototype.scan = function (/** @type {string} */ text, /** @type {any} */ options) {
    layout.beginFile(this, text, bs.util.pathToUri(options?.srcPath));
    return scan.call(this, text, options);
  };
  patchBounds(bs.util, layout, classes);
  return bs;
}
