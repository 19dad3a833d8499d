// Finds a parser's package: the user's own if their project has one, and else locbench's pinned copy.
// `locbench export` gives the folders to look from, as lists in JSON.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";

const foldersIn = (/** @type {string} */ variable, /** @type {string[]} */ usual) =>
  /** @type {string[]} */ (JSON.parse(process.env[variable] ?? "null") ?? usual);

/** @type {(message: string) => never} */
export function refuse(message) {
  console.error(`locbench: ${message}`);
  process.exit(2);
}

/** As Node would find it from that folder, but never in a global one. */
function installedNear(/** @type {string} */ folder, /** @type {string} */ name) {
  for (let at = resolve(folder); ; at = dirname(at)) {
    if (existsSync(join(at, "node_modules", name, "package.json"))) return at;
    if (at === dirname(at)) return undefined;
  }
}

/**
 * Loads the first of the packages that there is, and says which.
 * @param {string[]} names
 * @param {(module: any) => unknown} hasApi Whether the exporter can work with it.
 */
export function loadParser(names, hasApi) {
  const pinned = foldersIn("LOCBENCH_PINNED_PARSERS", []).map((folder) => resolve(folder));
  const places = [
    ...foldersIn("LOCBENCH_PROJECT_FOLDERS", ["."]).flatMap((folder) =>
      names.map((name) => ({ name, root: installedNear(folder, name) }))),
    ...pinned.flatMap((root) => names.map((name) => ({ name, root }))),
  ];
  for (const { name, root } of places) {
    const folder = root && join(root, "node_modules", name);
    if (!folder || !existsSync(join(folder, "package.json"))) continue;
    const title = `${name} ${JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).version}`;
    const whose = pinned.includes(root) ? "locbench's pinned copy" : `your project's, in ${folder}`;
    /** @type {any} */
    let module;
    try {
      module = createRequire(join(root, "index.js"))(name);
    } catch (error) {
      refuse(`${title} (${whose}) can't be loaded: ${String(error).split("\n")[0]}; try --pinned`);
    }
    if (!hasApi(module)) refuse(`${title} (${whose}) lacks the API that the exporter uses; try --pinned`);
    console.error(`locbench: parsing with ${title}: ${whose}`);
    return { name, module, title };
  }
  return refuse(`${names[0]} is not installed in your project; install it, or run \`make parsers\` or \`locbench fetch parsers\``);
}
