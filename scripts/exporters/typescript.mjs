// TypeScript's tokens and tree as a tape. Input: a {"file", "text"} line for each file.
import { readFileSync } from "node:fs";
import { loadParser } from "./parser_package.mjs";

/** @import ts from "typescript" */
const parser = loadParser(["typescript"], (module) => module.createSourceFile);
/** @type {typeof import("typescript")} */
const api = parser.module;

const NAMED = ["name", "type", "body", "initializer", "expression", "left", "right", "operatorToken"];
// The enum also has aliases, such as FirstToken, which come after a kind's own name.
const KINDS = new Map(Object.entries(api.SyntaxKind).reverse().map(([name, kind]) => [kind, name]));

/** @param {ts.SourceFile} source */
function* tokens(source) {
  /** @type {ts.Node[]} */
  const pending = [source];
  for (let node; (node = pending.pop()); ) {
    if (api.isToken(node)) {
      const type = ("type" in node.parent && node.parent.type === node) || undefined;
      yield { token: KINDS.get(node.kind), start: node.getStart(source), end: node.end, type };
    } else if (!api.isJSDoc(node)) {
      for (const child of [...node.getChildren(source)].reverse()) pending.push(child);
    }
  }
}

/** @param {ts.SourceFile} source */
function* nodes(source) {
  /** @type {(node: ts.Node) => number[]} */
  const range = (node) => [node.getStart(source), node.end];
  /** @type {[ts.Node, number?][]} */
  const found = [[source]];
  for (const [id, [node, parent]] of found.entries()) {
    const [start, end] = range(node);
    const parts = Object.entries(node).filter(([name]) => NAMED.includes(name));
    const children = Object.fromEntries(parts.map(([name, part]) => [name, part ? range(part) : null]));
    const type = (api.isTypeNode(node) && !api.isPartOfTypeNode(node.parent)) || undefined;
    yield { node: KINDS.get(node.kind), id, parent, start, end, children, type };
    // A name or a keyword is one object, and is on the tape as a token already.
    api.forEachChild(node, (child) => void (api.isToken(child) || found.push([child, id])));
  }
}

console.log(JSON.stringify({ tape: 1, unit: "utf-16", parser: parser.title }));
for (const line of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const { file, text } = JSON.parse(line);
  const source = api.createSourceFile(file, text, api.ScriptTarget.Latest, true);
  console.log([line, ...[...tokens(source), ...nodes(source)].map((item) => JSON.stringify(item))].join("\n"));
}
