// The tokens and tree of acorn, espree or Babel as a tape: estree.mjs PACKAGE...
// Input: a {"file", "text"} line for each file. Comments are trivia.
import { readFileSync } from "node:fs";
import { loadParser } from "./parser_package.mjs";

/** @typedef {{type: any, start: number, end: number, [key: string]: any}} Item */
/** @typedef {{root: Item, tokens: Item[], comments: Item[]}} Parsed */

const NOT_CHILDREN = new Set(["loc", "tokens", "comments", "leadingComments", "trailingComments", "innerComments", "extra"]);
const { name, module: api, title } = loadParser(process.argv.slice(2), (module) => module.parse);

/** @type {Record<string, (text: string, sourceType: string, file: string) => Parsed>} */
const parsers = {
  acorn(text, sourceType) {
    /** @type {Item[][]} */
    const [tokens, comments] = [[], []];
    const options = { ecmaVersion: "latest", sourceType, allowHashBang: true, allowReturnOutsideFunction: true };
    return { root: api.parse(text, { ...options, onToken: tokens, onComment: comments }), tokens, comments };
  },
  espree(text, sourceType) {
    const ecmaFeatures = { jsx: true, globalReturn: sourceType === "script" };
    const root = api.parse(text, { ecmaVersion: api.latestEcmaVersion, sourceType, ecmaFeatures, tokens: true, comment: true });
    return { root, tokens: root.tokens, comments: root.comments };
  },
  "@babel/parser"(text, sourceType, file) {
    const dts = /\.d\.[cm]?ts$/.test(file);
    const plugins = [...(/\.[cm]?tsx?$/.test(file) ? [["typescript", { dts }]] : []), ...(/\.[cm]?ts$/.test(file) ? [] : ["jsx"])];
    const options = { sourceType, tokens: true, errorRecovery: true, allowReturnOutsideFunction: true };
    const { program, tokens, comments } = api.parse(text, { ...options, plugins: [...plugins, "decorators-legacy"] });
    // Its comments are among its tokens too, with a string for a type.
    return { root: program, tokens: tokens.filter((/** @type {Item} */ token) => typeof token.type !== "string"), comments };
  },
};

/** @type {(text: string, file: string) => Parsed} */
function parse(text, file) {
  try {
    return parsers[name](text, "module", file);
  } catch (error) {
    try {
      return parsers[name](text, "script", file);
    } catch {
      throw error;
    }
  }
}

/** @type {(value: any) => value is Item} */
const isNode = (value) => typeof value?.type === "string" && typeof value.start === "number";

function* items(/** @type {Parsed} */ { root, tokens, comments }) {
  for (const { type, start, end } of tokens) {
    if (type.label !== "eof") yield { token: type.label ?? type, start, end };
  }
  for (const { type, start, end } of comments) yield { token: type, start, end, trivia: true };
  /** A shorthand property has one node as both its key and its value. @type {Map<Item, number | undefined>} */
  const parents = new Map([[root, undefined]]);
  let id = 0;
  for (const [node, parent] of parents) {
    /** @type {Record<string, number[] | null>} */
    const children = {};
    for (const [key, value] of Object.entries(node)) {
      if (NOT_CHILDREN.has(key)) continue;
      if (isNode(value) || (value === null && key !== "value")) children[key] = value && [value.start, value.end];
      for (const child of [value].flat().filter(isNode)) if (!parents.has(child)) parents.set(child, id);
    }
    yield { node: node.type, id: id++, parent, start: node.start, end: node.end, children };
  }
}

console.log(JSON.stringify({ tape: 1, unit: "utf-16", parser: title }));
for (const line of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const { file, text } = JSON.parse(line);
  try {
    console.log([line, ...Array.from(items(parse(text, file)), (item) => JSON.stringify(item))].join("\n"));
  } catch (error) {
    console.error(`locbench: passed over ${JSON.stringify(file)}: ${title} can't parse it: ${error}`);
  }
}
