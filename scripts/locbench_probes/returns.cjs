// Tells the agent which functions are running, and when one of them is about to return.
"use strict";
const { Session } = require("node:inspector");
const { fileURLToPath } = require("node:url");
const { placeOf, returnSites } = require("./return_sites.cjs");

/** A breakpoint's condition sees the program's own variables first, so no program has this name. */
const HOOK = "__locbench_returning";
/** In place of a function's start. */
const TOP_LEVEL = -1;
/**
 * V8 parses a whole script again for each function that stops at a breakpoint. So a function in a script of so
 * many characters is reported only once it has been on the stack so many times in a row.
 */
const [LARGE_SCRIPT, SIGHTINGS] = [1e6, 6];

/** A session on its own thread answers at once. */
function connect() {
  const session = new Session();
  session.connect();
  /** @type {import("./return_sites.cjs").Post} */
  function post(method, parameters) {
    let answer;
    session.post(method, parameters, (_, result) => (answer = result));
    return answer;
  }
  session.on("Debugger.paused", () => post("Debugger.resume", {}));
  return { session, post };
}

/**
 * @param {{Error: ErrorConstructor, RegExp: RegExpConstructor}} own from a context that the program doesn't use
 * @param {{returning: (id: number) => void, loaded: (path: string) => void}} agent
 * @param {string} mainScript its real path. Its top-level variables are kept to the end
 */
function watchReturns(own, agent, mainScript) {
  own.Error.stackTraceLimit = Infinity;
  own.Error.prepareStackTrace = (_, frames) => frames;
  const { session, post } = connect();
  const sites = returnSites(post, own.RegExp);

  /** By URL and by path: a stack has either. @type {Map<string, string>} */
  const scriptIds = new Map();
  /** @type {Set<string>} */
  const modules = new Set();
  /** @type {Set<string>} */
  const largeScripts = new Set();
  /** Of the functions on the last stack. @type {Map<number, number>} */
  let sightings = new Map();
  /** @type {Map<string, number>} */
  const ids = new Map();
  /** By id. @type {{scriptId: string, place: number, breakpoints: string[], isMain?: boolean}[]} */
  const functions = [];

  function idOf(/** @type {string} */ scriptId, /** @type {number} */ place) {
    const key = `${scriptId} ${place}`;
    const id = ids.get(key) ?? functions.push({ scriptId, place, breakpoints: [] }) - 1;
    ids.set(key, id);
    return id;
  }

  /** @returns {number[]} none for Node's own code */
  function idOfFrame(/** @type {any} */ frame) {
    const scriptId = scriptIds.get(frame.getScriptNameOrSourceURL() ?? "");
    if (!scriptId) return [];
    const start = placeOf({ lineNumber: frame.getEnclosingLineNumber() - 1, columnNumber: frame.getEnclosingColumnNumber() - 1 });
    return [idOf(scriptId, start <= 0 && !frame.getFunctionName() ? TOP_LEVEL : start)];
  }

  /** Gives the number of its returns. */
  function watch(/** @type {number} */ id) {
    const { scriptId, place, breakpoints, isMain } = functions[id];
    if (breakpoints.length > 0) return breakpoints.length;
    const found = place === TOP_LEVEL ? sites.ofTopLevel(scriptId, modules.has(scriptId)) : sites.ofFunction(scriptId, place);
    // It is never true, so the program doesn't pause. A closure that it makes holds all the frame's variables.
    const condition = `${HOOK}(${id}${isMain ? ", () => {}" : ""})`;
    for (const location of found) {
      const set = post("Debugger.setBreakpoint", { location, condition });
      if (set) breakpoints.push(set.breakpointId);
    }
    return breakpoints.length;
  }

  /** @type {Function[]} */
  const keptClosures = [];
  Object.defineProperty(globalThis, HOOK, {
    value(/** @type {number} */ id, /** @type {Function=} */ closure) {
      if (closure) keptClosures.push(closure);
      agent.returning(id);
    },
  });

  session.on("Debugger.scriptParsed", ({ params: { url, scriptId, isModule, length } }) => {
    const path = url.startsWith("file:///") ? fileURLToPath(url) : url;
    if (!url || url.startsWith("node:") || path.startsWith(__dirname)) return;
    scriptIds.set(url, scriptId).set(path, scriptId);
    if (isModule) modules.add(scriptId);
    if (Number(length) > LARGE_SCRIPT) largeScripts.add(scriptId);
    if (path.startsWith("/")) agent.loaded(path);
    if (path !== mainScript) return;
    const id = idOf(scriptId, TOP_LEVEL);
    functions[id].isMain = true;
    watch(id);
  });
  // Before Node 22, this also spares a snapshot from scanning a script for each function's line.
  post("Debugger.enable", { maxScriptsCacheSize: 0 });

  return {
    /** The outermost first, with the asynchronous functions that await the rest. */
    stack() {
      const frames = /** @type {unknown} */ (new own.Error().stack);
      const running = Array.isArray(frames) ? frames.flatMap(idOfFrame).reverse() : [];
      sightings = new Map(running.map((id) => [id, (sightings.get(id) ?? 0) + 1]));
      return running.filter((id) => !largeScripts.has(functions[id].scriptId) || Number(sightings.get(id)) >= SIGHTINGS);
    },
    watch,
    unwatch(/** @type {number} */ id) {
      for (const breakpointId of functions[id].breakpoints.splice(0)) post("Debugger.removeBreakpoint", { breakpointId });
    },
  };
}

module.exports = { watchReturns };
