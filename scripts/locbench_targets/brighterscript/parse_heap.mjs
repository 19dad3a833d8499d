// A heap snapshot of the real BrighterScript parser's output: parse_heap.mjs FOLDER COPIES FILE
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeHeapSnapshot } from "node:v8";
import bs from "brighterscript";

const [folder, copies, snapshot] = process.argv.slice(2);
const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => /\.(brs|bs)$/.test(name));

const parse = (/** @type {string} */ name) =>
  bs.Parser.parse(readFileSync(join(folder, name), "utf8"), {
    srcPath: name,
    mode: name.endsWith(".bs") ? bs.ParseMode.BrighterScript : bs.ParseMode.BrightScript,
  });
Object.assign(globalThis, { parsed: Array.from({ length: Number(copies) }, () => names.sort().map(parse)) });
writeHeapSnapshot(snapshot);
