// Compares a layout module's answers for every item with the oracle's, which are in the records.
import * as front from "./front_end.mjs";
import { COLUMN, END, END_COLUMN, END_LINE, LINE, RECORD, START } from "./front_end.mjs";

/** @typedef {import("./front_end.mjs").Parse} Parse */

class WrongAnswer extends Error {}

/** @type {(module: any) => string | undefined} */
function faultOfExports(module) {
  if (typeof module?.about?.name !== "string" || !/^[\w.+-]+$/.test(module.about.name)) {
    return "its default export needs `about.name`: letters, digits, dots and hyphens";
  }
  const missing = ["openFile", "store", "locate"].find((name) => typeof module[name] !== "function");
  if (missing) return `its default export has no function \`${missing}\``;
  if (!module.cursor !== !module.contains) return "it needs both `cursor` and `contains`, or neither";
  const { needs = [] } = module.about;
  if (!Array.isArray(needs) || needs.some((need) => need !== "file" && need !== "text")) {
    return '`about.needs` must be a list of "file" and "text"';
  }
}

/** @type {(item: object, record: Int32Array, parsed: Parse, own: unknown) => string | undefined} */
function faultOfItem(item, record, parsed, own) {
  const { layout, location, offsets } = front;
  const found = layout.locate(item, location, own);
  if (record[LINE] < 0) {
    const any = found || front.findOffsets(item, own, parsed.file) || front.contains(item, front.cursorAt(parsed, 0, 0), own);
    return any ? "it has no location, but the layout gave one" : undefined;
  }
  const [line, column, endLine, endColumn] = [LINE, COLUMN, END_LINE, END_COLUMN].map((at) => record[at]);
  const expected = `${parsed.file.uri} ${line}:${column}-${endLine}:${endColumn}`;
  const given = found && `${location.uri} ${location.line}:${location.column}-${location.endLine}:${location.endColumn}`;
  if (given !== expected) return `\`locate\` gave ${given}, expected ${expected}`;
  if (!front.findOffsets(item, own, parsed.file) || offsets.start !== record[START] || offsets.end !== record[END]) {
    return `\`offsets\` gave ${offsets.start}-${offsets.end}, expected ${record[START]}-${record[END]}`;
  }
  const isEmpty = record[START] === record[END];
  /** @type {[number, number, boolean][]} */
  const tests = [[line, column, !isEmpty], [endLine, endColumn, false], [0, 0, !isEmpty && record[START] === 0]];
  for (const [atLine, atColumn, inside] of tests) {
    if (front.contains(item, front.cursorAt(parsed, atLine, atColumn), own) !== inside) {
      return `\`contains\` gave ${!inside} for ${atLine}:${atColumn}, and the item is at ${expected}`;
    }
  }
}

function checkParse(/** @type {Parse} */ parsed, /** @type {boolean} */ givesFile) {
  for (const kind of /** @type {const} */ (["tokens", "nodes"])) {
    const { length } = parsed[kind];
    // In order, and then backwards in long steps, so that a cache of the last answer misses.
    const backwards = Array.from({ length: Math.ceil(length / 17) }, (_, step) => length - 1 - 17 * step);
    for (const place of [...parsed[kind].keys(), ...backwards]) {
      const record = parsed.file[kind].subarray(place * RECORD, (place + 1) * RECORD);
      const fault = faultOfItem(parsed[kind][place], record, parsed, givesFile ? parsed.own : undefined);
      if (fault) throw new WrongAnswer(`${kind.slice(0, -1)} ${place} of ${parsed.file.uri}: ${fault}`);
    }
  }
}

/** After all files are parsed and one is parsed again, so that no state may leak between them. */
function checkFiles(/** @type {import("./front_end.mjs").File[]} */ files, /** @type {boolean} */ givesFile) {
  const parses = files.map((file) => front.parse(file, true));
  front.release(parses[0]);
  parses[0] = front.parse(files[0], true);
  for (const parsed of parses) checkParse(parsed, givesFile);
  parses.forEach(front.release);
}

/** @type {(files: import("./front_end.mjs").File[]) => {status: string, reason: string} | undefined} */
function verdictOn(files) {
  const declared = Boolean(front.layout.about.needs?.includes("file"));
  try {
    checkFiles(files, declared);
  } catch (error) {
    if (!declared) {
      try {
        checkFiles(files, true);
        return { status: "wrong", reason: 'it uses the file without declaring the need; add "file" to `about.needs`' };
      } catch {
        // The first error is then the layout's own.
      }
    }
    return error instanceof WrongAnswer
      ? { status: "wrong", reason: error.message }
      : { status: "crashed", reason: String(error) };
  }
}

/** @param {{module: string, cases: string}} job The URLs of the layout, and of the files to check it on. */
export async function start(job) {
  /** @type {any} */
  let module;
  try {
    module = (await import(job.module)).default;
  } catch (error) {
    return { invalid: `it can't be imported: ${error}` };
  }
  const invalid = faultOfExports(module);
  if (invalid) return { invalid };
  front.use(module);
  const { name, summary = "", origin = "", limits = "", needs = [] } = module.about;
  const about = { name, summary: `${summary}`, origin: `${origin}`, limits: `${limits}`, needs, offsets: Boolean(module.offsets) };
  for (const { name: where, files } of name === "none" ? [] : (await import(job.cases)).default()) {
    const verdict = verdictOn(front.filesOf(files));
    if (verdict) return { about, verdict: { ...verdict, reason: `in ${where}: ${verdict.reason}` } };
  }
  const item = {};
  module.store(item, module.openFile("", ""), null);
  return { about: { ...about, fields: Object.keys(item) } };
}
