// BrighterScript's tokens and tree as a tape. Input: a {"file", "text"} line for each file.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import bs from "brighterscript";

/** Its ranges are lines and columns. One without a range is synthetic. */
function place(/** @type {{location?: bs.Location}} */ item) {
  const range = item.location?.range;
  return range && { start: [range.start.line, range.start.character], end: [range.end.line, range.end.character] };
}

/** A line end is a token, and then the next token's trivia too. */
function* tokens(/** @type {bs.Token[]} */ all) {
  for (const token of all) {
    for (const trivia of token.leadingTrivia ?? []) {
      if (trivia && trivia.kind !== bs.TokenKind.Newline) yield { token: trivia.kind, ...place(trivia), trivia: true };
    }
    yield { token: token.kind, ...place(token) };
  }
}

/** The tokens that a node holds by name are its named children. */
function nodes(/** @type {bs.AstNode & {tokens?: Record<string, bs.Token | undefined>}} */ root) {
  const ids = new Map([[root, 0]]);
  root.walk((node) => void ids.set(node, ids.get(node) ?? ids.size), { walkMode: bs.WalkMode.visitAllRecursive });
  return Array.from(ids, ([node, id]) => {
    const parts = Object.entries(node.tokens ?? {}).map(([name, token]) => {
      const range = token && place(token);
      return [name, range ? [range.start, range.end] : null];
    });
    const type = node.kind === bs.AstNodeKind.TypeExpression || undefined;
    return { node: node.kind, id, parent: node.parent && ids.get(node.parent), ...place(node), children: Object.fromEntries(parts), type };
  });
}

const { version } = createRequire(import.meta.url)("brighterscript/package.json");
console.log(JSON.stringify({ tape: 1, unit: "utf-16", parser: `brighterscript ${version}` }));
for (const line of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const { file, text } = JSON.parse(line);
  const lexed = bs.Lexer.scan(text.replace(/^\uFEFF/, "")).tokens;
  const mode = /\.bs$/i.test(file) ? bs.ParseMode.BrighterScript : bs.ParseMode.BrightScript;
  const items = [...tokens(lexed), ...nodes(bs.Parser.parse(lexed, { mode }).ast)];
  console.log([line, ...items.map((item) => JSON.stringify(item))].join("\n"));
}
