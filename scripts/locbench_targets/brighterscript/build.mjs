// Validates and transpiles a folder with the real BrighterScript: build.mjs LAYOUT FOLDER [validate]
// Prints a line of JSON: the CPU time of each phase, and digests of the diagnostics, the code and
// the source maps. With `validate` it stops after that phase, and the program stays for a snapshot.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadBrighterScript } from "./patch.mjs";

const [layout, folder, lastPhase] = process.argv.slice(2);
const bs = loadBrighterScript(layout);
const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => /\.(brs|bs)$/.test(name)).sort();
const program = new bs.Program({ rootDir: "/project", sourceMap: true, logLevel: "off" });

/** @type {Record<string, number>} */
const ms = {};
/** @type {<T>(phase: string, work: () => T) => Promise<Awaited<T>>} */
async function timed(phase, work) {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  ms[phase] = (user + system) / 1000;
  return result;
}

const summary = (/** @type {unknown[]} */ parts) => ({
  count: parts.length,
  digest: createHash("sha256").update(JSON.stringify(parts)).digest("hex"),
});

/** @type {(location: any) => unknown} */
const plain = (location) => location && [location.uri, location.range];

function diagnostics() {
  return program.getDiagnostics().map((/** @type {any} */ one) => [
    one.code,
    one.message,
    plain(one.location),
    one.relatedInformation?.map((/** @type {any} */ related) => plain(related.location)),
  ]);
}

/** All of a build but writing it. */
async function transpile() {
  const files = await program.serialize(await program.prepare(Object.values(program.files)));
  return [...files.values()].flat();
}

await timed("validate", () => {
  for (const name of names) program.setFile(`source/${name}`, readFileSync(join(folder, name), "utf8"));
  program.validate();
});
const found = summary(diagnostics());
const written = lastPhase === "validate" ? [] : await timed("transpile", transpile);
const [code, maps] = [false, true].map((isMap) =>
  summary(written.filter(({ pkgPath }) => pkgPath.endsWith(".map") === isMap).map(({ data }) => String(data))));
console.log(JSON.stringify({ ms, output: { diagnostics: found, code, maps } }));
