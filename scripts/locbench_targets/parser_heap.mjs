// Holds a real parser's trees, for `locbench snapshot`: parser_heap.mjs PARSER on|off|field [COPIES]
// `on` and `off` set the parser's own switch for locations. `field` gives acorn's nodes one more.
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
};

const trees = [];
while (trees.length < Number(copies)) trees.push(await parsers[name]());
