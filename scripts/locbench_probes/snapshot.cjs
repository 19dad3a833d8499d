// `locbench snapshot` loads this before the user's script. It writes the heap as the process exits.
"use strict";
const { writeFileSync } = require("node:fs");
const Module = require("node:module");
const { pathToFileURL } = require("node:url");
const v8 = require("node:v8");

// V8 frees a script's variables once it has run, unless a closure can still read them. One with a
// direct `eval` can read them all.
const KEEP_VARIABLES = '\n;globalThis[Symbol.for("locbench.script")] = () => eval("");';

function keepVariablesOfCommonJs() {
  const prototype = /** @type {any} */ (Module.prototype);
  const compile = prototype._compile;
  prototype._compile = function (/** @type {string} */ source, /** @type {unknown[]} */ ...rest) {
    return compile.call(this, this.id === "." ? source + KEEP_VARIABLES : source, ...rest);
  };
}

/** A hook for Node's loader. It is also run from its own text, so it refers to nothing outside. */
function withSuffix(/** @type {any} */ loaded, /** @type {string} */ suffix) {
  if (!/^module/.test(loaded.format)) return loaded;
  const { source } = loaded;
  return { ...loaded, source: (typeof source === "string" ? source : new TextDecoder().decode(source)) + suffix };
}

function keepVariablesOfModule(/** @type {string} */ script) {
  const url = pathToFileURL(script).href;
  const { register, registerHooks } = /** @type {any} */ (Module);
  if (registerHooks) {
    /** @type {(loading: string, context: unknown, next: Function) => unknown} */
    const load = (loading, context, next) =>
      loading === url ? withSuffix(next(loading, context), KEEP_VARIABLES) : next(loading, context);
    registerHooks({ load });
  } else if (register) {
    const hooks = `export const load = async (loading, context, next) => loading === ${JSON.stringify(url)}
      ? (${withSuffix})(await next(loading, context), ${JSON.stringify(KEEP_VARIABLES)}) : next(loading, context);`;
    register(`data:text/javascript,${encodeURIComponent(hooks)}`);
  }
}

/** Before Node 22, V8 scans a script from its start for each function's line, unless the debugger has made its line table. */
function makeLineTables() {
  if (parseInt(process.versions.node) >= 22 || !process.features.inspector) return;
  const session = new (require("node:inspector").Session)();
  session.connect();
  session.post("Debugger.enable");
  session.disconnect();
}

function writeAtExit(/** @type {string} */ path) {
  process.on("exit", (status) => {
    if (status !== 0) return;
    // It tells locbench that the program has ended.
    writeFileSync(path, " ");
    makeLineTables();
    // This collects first. The values tell which field is boxed, and which positions are equal.
    v8.writeHeapSnapshot(path, { exposeNumericValues: true });
  });
}

// Workers and child processes inherit --require, but not this variable.
const path = process.env.LOCBENCH_SNAPSHOT;
delete process.env.LOCBENCH_SNAPSHOT;
if (path) {
  writeAtExit(path);
  keepVariablesOfCommonJs();
  const script = process.argv[1] && /** @type {any} */ (Module)._findPath(process.argv[1], null, true);
  if (script && !script.endsWith(".cjs")) keepVariablesOfModule(script);
}
