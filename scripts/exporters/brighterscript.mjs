// BrighterScript's tokens and tree as a tape. Input: a {"file", "text"} line for each file.
import { readFileSync } from "node:fs";
import { loadParser } from "./parser_package.mjs";

/** @import * as bs from "brighterscript" */
const parser = loadParser(["brighterscript"], (module) => module.Lexer && module.WalkMode);
/** @type {typeof import("brighterscript")} */
const api = parser.module;

/** Its ranges are lines and columns. One without a range is synthetic. Version 0 has no `location`. */
function place(/** @type {{location?: bs.Location, range?: bs.Range}} */ item) {
  const range = item.location?.range ?? item.range;
  return range && { start: [range.start.line, range.start.character], end: [range.end.line, range.end.character] };
}

/** A line end is a token, and then the next token's trivia too. */
function* tokens(/** @type {bs.Token[]} */ all) {
  for (const token of all) {
    for (const trivia of token.leadingTrivia ?? []) {
      if (trivia && trivia.kind !== api.TokenKind.Newline) yield { token: trivia.kind, ...place(trivia), trivia: true };
    }
    const own = place(token);
    // It ends a line end one column past the line, which would mean before it.
    if (own && token.kind === api.TokenKind.Newline) own.end = [own.start[0] + 1, 0];
    yield { token: token.kind, ...own };
  }
}

/** @typedef {bs.AstNode & {tokens?: Record<string, bs.Token | undefined>, annotations?: bs.AnnotationExpression[]}} Node */

/** Each node with its parent. A walk passes over annotations. */
function parentsOf(/** @type {Node} */ root) {
  /** @type {Map<Node, Node | undefined>} */
  const parents = new Map([[root, undefined]]);
  const walk = (/** @type {Node} */ from) =>
    from.walk((node, parent) => void parents.set(node, parent), { walkMode: api.WalkMode.visitAllRecursive });
  walk(root);
  for (const node of parents.keys()) {
    for (const annotation of node.annotations ?? []) {
      if (annotation.call) {
        walk(annotation.call);
        parents.set(annotation.call, annotation);
      }
      parents.set(annotation, node);
    }
  }
  return parents;
}

/** The tokens that a node holds by name are its named children. */
function nodes(/** @type {Node} */ root) {
  const parents = parentsOf(root);
  const ids = new Map(Array.from(parents.keys(), (node, id) => [node, id]));
  return Array.from(parents, ([node, parent], id) => {
    const parts = Object.entries(node.tokens ?? {}).map(([name, token]) => {
      const range = token && place(token);
      return [name, range ? [range.start, range.end] : null];
    });
    const kind = node.kind ?? node.constructor.name;
    const type = kind === "TypeExpression" || undefined;
    return { node: kind, id, parent: parent && ids.get(parent), ...place(node), children: Object.fromEntries(parts), type };
  });
}

console.log(JSON.stringify({ tape: 1, unit: "utf-16", parser: parser.title }));
for (const line of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const { file, text } = JSON.parse(line);
  const lexed = api.Lexer.scan(text.replace(/^\uFEFF/, "")).tokens;
  const mode = /\.bs$/i.test(file) ? api.ParseMode.BrighterScript : api.ParseMode.BrightScript;
  const items = [...tokens(lexed), ...nodes(api.Parser.parse(lexed, { mode }).ast)];
  console.log([line, ...items.map((item) => JSON.stringify(item))].join("\n"));
}
