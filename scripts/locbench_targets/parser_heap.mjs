// Holds a real parser's trees, for `locbench snapshot`: parser_heap.mjs PARSER MODE [COPIES]
// `on` and `off` set the parser's own switch for locations. `field` gives acorn's nodes one more.
// Chevrotain also takes `onlyOffset`.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const [name, mode, copies = "1"] = process.argv.slice(2);
const on = mode !== "off";

const javascript = () => readFileSync(require.resolve("acorn"), "utf8");
/** @type {(count: number, line: (number: number) => string) => string} */
const lines = (count, line) => Array.from({ length: count }, (_, number) => line(number)).join("\n");

function acorn() {
  const { Parser } = require("acorn");
  const withField = (/** @type {any} */ Base) =>
    class extends Base {
      finishNode(/** @type {any} */ node, /** @type {string} */ type) {
        node.flags = 0;
        return super.finishNode(node, type);
      }
    };
  return (mode === "field" ? Parser.extend(/** @type {any} */ (withField)) : Parser).parse(javascript(), {
    ecmaVersion: "latest",
    locations: on,
  });
}

/** Chevrotain is a toolkit, so the grammar is ours: JSON. */
async function chevrotain() {
  const { createToken, CstParser, Lexer } = await import("chevrotain");
  const patterns = { Open: /\{/, Close: /\}/, Left: /\[/, Right: /\]/, Comma: /,/, Colon: /:/, Text: /"[^"]*"/, Digits: /\d+/ };
  const kinds = Object.entries(patterns).map(([name, pattern]) => createToken({ name, pattern }));
  const [Open, Close, Left, Right, Comma, Colon, Text, Digits] = kinds;
  kinds.push(createToken({ name: "Space", pattern: /\s+/, group: Lexer.SKIPPED }));
  const tracking = mode === "onlyOffset" ? mode : "full";
  /** @type {any} */
  const json = new CstParser(kinds, { nodeLocationTracking: on ? tracking : "none" });
  /** @type {(open: unknown, part: string, close: unknown) => () => void} */
  const list = (open, part, close) => () => {
    json.CONSUME(open);
    json.MANY_SEP({ SEP: Comma, DEF: () => json.SUBRULE(json[part]) });
    json.CONSUME(close);
  };
  json.RULE("object", list(Open, "member", Close));
  json.RULE("array", list(Left, "value", Right));
  json.RULE("member", () => [json.CONSUME(Text), json.CONSUME(Colon), json.SUBRULE(json.value)]);
  json.RULE("value", () =>
    json.OR([
      ...[Text, Digits].map((kind) => ({ ALT: () => json.CONSUME(kind) })),
      ...["object", "array"].map((rule) => ({ ALT: () => json.SUBRULE(json[rule]) })),
    ]),
  );
  json.performSelfAnalysis();
  const text = `[${lines(1200, (n) => `{"id": ${n}, "tags": ["a", "b${n}"], "owner": {"name": "n${n}", "age": 7}},`)} 0]`;
  json.input = new Lexer(kinds, { positionTracking: tracking }).tokenize(text).tokens;
  return json.value();
}

/** A checked program, with its checker. */
function typescript() {
  const ts = require("typescript");
  const options = { noEmit: true, lib: ["lib.es2020.d.ts", "lib.webworker.d.ts"], types: [] };
  const program = ts.createProgram([require.resolve("typescript").replace(/js$/, "d.ts")], options);
  program.getSemanticDiagnostics();
  return program;
}

/** @type {Record<string, () => unknown>} */
const parsers = {
  acorn,
  espree: () => require("espree").parse(javascript(), { ecmaVersion: "latest", tokens: true, loc: on, range: on }),
  babel: () => require("@babel/parser").parse(javascript()),
  async parse5() {
    const row = (/** @type {number} */ n) => `<div class="a${n}" id=x${n}><p>text <b>${n}</b></p><br><a href="/${n}">link</a></div>`;
    return (await import("parse5")).parse(lines(2000, row), { sourceCodeLocationInfo: on });
  },
  graphql() {
    const part = (/** @type {number} */ n) =>
      `type T${n} { id: ID! name(first: Int = ${n}): [String!]! }\n# note\nquery Q${n}($a: Int) { a(b: $a) { c ...F } }`;
    return require("graphql/language/parser").parse(lines(1000, part), { noLocation: !on });
  },
  chevrotain,
  typescript,
  async mdast() {
    const part = (/** @type {number} */ n) =>
      `## Part ${n}\n\nSome *light* and **heavy** text, \`code\` and a [link](/${n}).\n\n- one\n- two ${n}\n\n> A quote\n`;
    const { fromMarkdown } = await import("mdast-util-from-markdown");
    return Array.from({ length: 30 }, () => fromMarkdown(lines(40, part)));
  },
  async glimmer() {
    const part = (/** @type {number} */ n) =>
      `<div class="a {{b}}" id="x${n}">{{#if this.c}}<Row @d={{e f g=${n}}} as |h|>text {{h.i}}</Row>{{else}}<br>{{/if}}</div>`;
    const { preprocess } = await import("@glimmer/syntax");
    return Array.from({ length: 30 }, () => preprocess(lines(20, part)));
  },
  yaml() {
    const part = (/** @type {number} */ n) => `job${n}:\n  name: build ${n} # note\n  tags: [a, b]\n  steps:\n    - run: make\n    - wait: ${n}`;
    return require("yaml").parseDocument(lines(1500, part));
  },
};

const trees = [];
while (trees.length < Number(copies)) trees.push(await parsers[name]());
