// locbench has Node load this before the user's script, on every thread. It gives the agent, which is
// native and decides when to keep the heap, what only JavaScript can do.
"use strict";
const Module = require("node:module");
const v8 = require("node:v8");
const vm = require("node:vm");
const threads = require("node:worker_threads");
const { watchReturns } = require("./returns.cjs");

/**
 * @typedef {object} Agent
 * @property {(probes: object, isWorker: number, owner: string) => void} start
 * @property {(id: number) => void} returning
 * @property {() => void} idle
 * @property {() => void} exiting
 * @property {(path: string) => void} loaded
 * @property {() => void} spawned
 * @property {() => void} threw
 */

const IDLE_MILLISECONDS = 50;

/** @returns {Agent} */
function loadAgent() {
  // A worker may have been given an environment of its own.
  const path = String(process.env.LOCBENCH_AGENT ?? threads.getEnvironmentData("locbench.agent"));
  threads.setEnvironmentData("locbench.agent", path);
  const addon = { exports: /** @type {Agent} */ ({}) };
  process.dlopen(addon, path);
  return addon.exports;
}

/** A context with a `gc`, whose `Error` and `RegExp` share no state with the program's. */
function privateContext() {
  const isExposed = typeof globalThis.gc === "function";
  let context;
  // The flag is the whole process's, so another worker may clear it meanwhile.
  while (!context?.gc) {
    v8.setFlagsFromString("--expose-gc");
    context = vm.runInNewContext("({ gc: globalThis.gc, Error, RegExp })");
  }
  if (!isExposed) v8.setFlagsFromString("--no-expose-gc");
  return context;
}

/** The debugger reports scripts, but not these. */
function noteJsonModules(/** @type {Agent} */ agent) {
  const loaders = /** @type {any} */ (Module)._extensions;
  const load = loaders[".json"];
  loaders[".json"] = function (/** @type {unknown} */ module, /** @type {string} */ path) {
    agent.loaded(path);
    return load.call(this, module, path);
  };
}

function noteEnding(/** @type {Agent} */ agent) {
  process.on("uncaughtExceptionMonitor", () => {
    const isCaught = process.listenerCount("uncaughtException") > 0 || process.hasUncaughtExceptionCaptureCallback();
    if (!isCaught) agent.threw();
  });
  process.on("exit", agent.exiting);
}

/** A worker inherits this script, unless it is given options of its own. */
function followWorkers(/** @type {Agent} */ agent) {
  threads.Worker = new Proxy(threads.Worker, {
    construct(Worker, [file, options], subclass) {
      const execArgv = options?.execArgv && ["--require", __filename, ...options.execArgv];
      const worker = Reflect.construct(Worker, [file, execArgv ? { ...options, execArgv } : options], subclass);
      agent.spawned();
      return worker;
    },
  });
}

const { getHeapSpaceStatistics } = v8;
/** It is stored, so that no compiler can leave the garbage out. @type {unknown[]} */
const filler = [null];

/** The free bytes of the young generation, once garbage has filled all but about `most` of them. */
function youngRoom(most = Infinity) {
  // An array of so many slots takes 1 KiB. The question itself allocates up to half of the margin.
  const [SLOTS, BYTES, MARGIN] = [122, 1024, 16384];
  for (let tries = 0; ; tries++) {
    const room = getHeapSpaceStatistics().find((space) => space.space_name === "new_space")?.space_available_size ?? 0;
    if (room <= most + MARGIN || tries === 8) return room;
    // Not all at once, since the ends of pages are wasted and too much would cause a collection.
    for (let left = 0.9 * (room - most - MARGIN / 2); left > 0; left -= BYTES) filler[0] = new Array(SLOTS);
    filler[0] = null;
  }
}

function start() {
  const agent = loadAgent();
  const context = privateContext();
  const { getHeapStatistics, writeHeapSnapshot } = v8;
  const { isMainThread, threadId } = threads;
  const script = process.argv[1] ?? "";
  const probes = {
    ...watchReturns(context, agent, (script && /** @type {any} */ (Module)._findPath(script, null, true)) || ""),
    usedBytes: () => getHeapStatistics().used_heap_size,
    youngRoom,
    collect: () => context.gc(),
    writeSnapshot(/** @type {string} */ path) {
      // A context keeps the text of its last match, which here is a copy of a script's source.
      new context.RegExp("").test("");
      // The values tell which field is boxed, and which positions are equal.
      return writeHeapSnapshot(path, { exposeNumericValues: true });
    },
  };
  for (const path of Object.keys(require.cache)) agent.loaded(path);
  noteJsonModules(agent);
  noteEnding(agent);
  followWorkers(agent);
  setInterval(agent.idle, IDLE_MILLISECONDS).unref();
  agent.start(probes, Number(!isMainThread), isMainThread ? `node ${script}`.trim() : `worker ${threadId}`);
}

// The agent gives these options to each process itself, and a worker would refuse them.
process.execArgv.splice(0, process.execArgv.indexOf(__filename) + 1);
// The thread that runs a loader's hooks has no port to a parent.
if (threads.isMainThread || (threads.parentPort && !(/** @type {any} */ (threads).isInternalThread))) start();
