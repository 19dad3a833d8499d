// The tree of any tree-sitter grammar as a tape: tree_sitter.mjs GRAMMAR.wasm SECONDS
// Input: a {"file", "text"} line for each file. Leaves are tokens, and named nodes are nodes.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { loadParser } from "./parser_package.mjs";

/** @type {typeof import("web-tree-sitter")} */
const { Language, Parser } = loadParser(["web-tree-sitter"], (module) => module.Language && module.Parser).module;

/** @typedef {import("web-tree-sitter").Node} Node */

/** Whether some of its text is in no child, as in a string with escapes. Then it is one token. */
function hasTextOfItsOwn(/** @type {Node} */ node, /** @type {Node[]} */ children, /** @type {string} */ text) {
  const ends = [node.startIndex, ...children.map((child) => child.endIndex)];
  return ends.some((end, at) => /\S/.test(text.slice(end, children[at]?.startIndex ?? node.endIndex)));
}

/** A field that several children have runs from the first to the last. */
function fields(/** @type {Node} */ node) {
  /** @type {Record<string, number[]>} */
  const ranges = Object.create(null);
  const cursor = node.walk();
  for (let more = cursor.gotoFirstChild(); more; more = cursor.gotoNextSibling()) {
    const name = cursor.currentFieldName;
    if (name) ranges[name] = [ranges[name]?.[0] ?? cursor.startIndex, cursor.endIndex];
  }
  cursor.delete();
  return ranges;
}

function* items(/** @type {Node} */ root, /** @type {string} */ text) {
  /** @type {{node: Node, parent?: number, inToken?: boolean, inError?: boolean}[]} */
  const pending = [{ node: root }];
  for (let id = 0, next; (next = pending.pop()); id++) {
    const { node, parent, inToken, inError } = next;
    const place = { start: node.startIndex, end: node.endIndex };
    const children = /** @type {Node[]} */ (node.children);
    const trivia = (node.isExtra && /comment/.test(node.type)) || undefined;
    const isToken = !inToken && (trivia || children.length === 0 || (!node.isError && hasTextOfItsOwn(node, children, text)));
    if (isToken) yield { token: node.type, ...place, trivia };
    if (trivia) continue;
    if (node.isNamed) yield { node: node.type, id, parent, ...place, children: fields(node) };
    if (node.isError && !inError) errorBytes += Buffer.byteLength(text.slice(place.start, place.end));
    const below = { parent: node.isNamed ? id : parent, inToken: inToken || isToken, inError: inError || node.isError };
    for (const child of [...children].reverse()) pending.push({ node: child, ...below });
  }
}

const [grammar, seconds] = process.argv.slice(2);
await Parser.init();
const parser = new Parser();
try {
  parser.setLanguage(await Language.load(readFileSync(grammar)));
} catch (error) {
  console.error(`locbench: ${grammar}: not a grammar that this tree-sitter loads (${error}); build it with \`tree-sitter build --wasm\``);
  process.exit(2);
}

let [bytes, errorBytes] = [0, 0];
console.log(JSON.stringify({ tape: 1, unit: "utf-16", parser: basename(grammar, ".wasm") }));
for (const line of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const { file, text } = JSON.parse(line);
  const deadline = performance.now() + 1000 * Number(seconds);
  const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
  if (tree === null) {
    console.error(`locbench: passed over ${JSON.stringify(file)}: not parsed in ${seconds} s; --time-limit allows more`);
    parser.reset();
    continue;
  }
  bytes += Buffer.byteLength(text);
  console.log([line, ...Array.from(items(tree.rootNode, text), (item) => JSON.stringify(item))].join("\n"));
  tree.delete();
}
console.error(`locbench: ${errorBytes} of ${bytes} bytes (${((100 * errorBytes) / (bytes || 1)).toFixed(1)}%) lie inside error nodes`);
