"""The changes that `locbench heap` advises, as edits to the sources of the pinned parsers."""

from dataclasses import dataclass

# A file of the package, a regular expression, and what each match becomes.
Edit = tuple[str, str, str]


@dataclass(frozen=True)
class Change:
    # As parser_heap.mjs knows it.
    parser: str
    package: str
    words: str
    # The row of the unchanged parser's heap that predicts the saving: its subject, and its property
    # if it has one.
    prediction: tuple[str, ...]
    edits: list[Edit]
    options: tuple[str, ...] = ()
    mode: str = "on"


CST = "lib/src/parse/parser/traits/tree_builder.js"
BUNDLE = "dist/es/index.js"

VAR_HEAD = """
class VarHead {
  #name;
  constructor(name, loc) { this.type = 'VarHead'; this.#name = name; this.loc = loc; }
  get name() { return this.#name; }
  set name(value) { this.#name = value; }
  get original() { return this.#name; }
  set original(value) { this.#name = value; }
}
"""

LOC_ON_DEMAND = r"""
  var lineStarts = [0];
  function positionAt(offset) {
    var line = lineStarts.findLastIndex((start) => start <= offset);
    return new Position(line + 1, offset - lineStarts[line]);
  }
  Object.defineProperty(Node.prototype, "loc", {
    get() { return {start: positionAt(this.start), end: positionAt(this.end)}; }
  });
"""

SHARE_WITH_CHILDREN = """
function shareWithChildren(node) {
  for (const child of node.children ?? []) {
    shareWithChildren(child);
    for (const side of ["start", "end"]) {
      if (child.position[side].offset === node.position[side].offset)
        node.position[side] = child.position[side];
    }
  }
}
"""

CHEAP_WINS = [
    Change("chevrotain", "chevrotain", "-1 for `NaN`",
           ("boxed-numbers", "startOffset, startLine, startColumn, endOffset, endLine, endColumn"),
           [(file, r"\bNaN\b", "-1") for file in (CST, "lib/src/parse/parser/parser.js")]),
    Change("chevrotain", "chevrotain", "`location` in the node's literal",
           ("late-fields", "location"),
           [(CST, r"name: fullRuleName,\s+children: .*,", r"\g<0> location: undefined,")]),
    Change("typescript", "typescript", "`resolvedType` in the constructor of `NodeLinks`",
           ("late-fields", "resolvedType"),
           [("lib/typescript.js", r"function NodeLinks\(\) \{\n.*",
             r"\g<0>\n  this.resolvedType = undefined;")]),
    Change("chevrotain", "chevrotain", "`{}` for a node's `children`",
           ("dictionary-mode", "children"),
           [(CST, r"children: Object\.create\(null\)", "children: {}")]),
    Change("glimmer", "@glimmer/syntax", "A class for `VarHead`",
           ("dictionary-mode", "loc, name, original, type"),
           [(BUNDLE, r"let _name = '';\s+const node = \{\s+type: 'VarHead'[\s\S]*?return node;",
             "return new VarHead(name, loc);"),
            (BUNDLE, r"(?=class Builders \{)", VAR_HEAD)]),
    Change("acorn", "acorn", "A getter for `loc`, with a table of lines",
           ("repeated-positions", "loc"),
           [("dist/acorn.js", r"\{ this\.loc = new SourceLocation\(parser, loc\); \}", "{}"),
            ("dist/acorn.js", r"\{ node\.loc\.end = loc; \}", "{}"),
            ("dist/acorn.js", r"this\.lineStart = this\.pos\b", r"lineStarts.push(\g<0>)"),
            ("dist/acorn.js", r"(?=  // Start an AST node, attaching)", LOC_ON_DEMAND)]),
    Change("mdast", "mdast-util-from-markdown", "Nodes share their children's positions",
           ("equal-positions", "end, start"),
           [("lib/index.js", r"\n    return tree;", r"\n    shareWithChildren(tree);\g<0>"),
            ("lib/index.js", r"\Z", SHARE_WITH_CHILDREN)]),
]

# Glimmer's parser reads the locations of its own nodes, so they lie in a map until it is done.
LOCATIONS_ASIDE = """
const locations = new Map();
Object.defineProperty(Object.prototype, "loc", {
  get() { return locations.get(this); },
  set(loc) { locations.set(this, loc); },
});
function located(node, loc) {
  locations.set(node, loc);
  return node;
}
"""
# A builder's literal of a node, up to the brace that is indented as its first line is.
NODE_LITERAL = (r"(?m)^( +)(return|const node =) (\{\n\1  type\b(?:.*\n\1 )*?) loc,?"
                r"((?:\n\1 .*)*\n\1\});")

MDAST_OFFSETS = [
    ("lib/index.js", r"(\w+)\.position = \{\s+start: point\(token\.start\),[^}]*\};",
     r"\1.pos = token.start.offset; \1.end = 0; \1.source = source;"),
    ("lib/index.js", r"\.position\.end = point\(token\.end\)", ".end = token.end.offset"),
    ("lib/index.js", r"tree\.position = \{[\s\S]*?\n    \};",
     "tree.pos = 0; tree.end = events.at(-2)[1].end.offset; tree.source = source;"),
    ("lib/index.js", r"(?=\n  return compile;)", "\n  const source = {uri: '', lineStarts: []};"),
    ("lib/index.js", r"\n    return tree;", r"""
    for (const [step, token] of events) {
      if (step === "exit" && token.type.startsWith("lineEnding"))
        source.lineStarts.push(token.end.offset);
    }
    source.lineStarts = Uint32Array.from(source.lineStarts);\g<0>"""),
    ("lib/index.js", r"(?m)position: undefined$", "pos: 0, end: 0, source: undefined"),
]

RANGE_AS_OFFSETS = r"""\g<0>
    get range() { return [this.pos, this.end, this.end]; }
    set range([pos, end]) { this.pos = pos; this.end = end; }"""

LOCATION_CHANGES = [
    Change("glimmer", "@glimmer/syntax", "No node has a `loc`", ("without",),
           [(BUNDLE, NODE_LITERAL, r"\1\2 located(\3\4, loc);"),
            (BUNDLE, r"(?=class Printer \{)", LOCATIONS_ASIDE),
            (BUNDLE, r"(?m)^  return template;", r"  locations.clear();\n\g<0>")],
           ("--without", "loc")),
    Change("mdast", "mdast-util-from-markdown", "`pos`, `end` and `source` for `position`",
           ("pos-end-source",), MDAST_OFFSETS),
    Change("yaml", "yaml", "`pos` and `end` for `range`, without its third offset",
           ("offset-pair",), [("dist/nodes/Node.js", r"class NodeBase \{", RANGE_AS_OFFSETS)]),
    Change("chevrotain", "chevrotain", "Two offsets for `location`, which is set late",
           ("offset-pair",),
           [(CST, r"cstNode\.location = \{[^}]*?startOffset: (this\.LA_FAST.*),[^}]*\};",
             r"cstNode.startOffset = \1; cstNode.endOffset = undefined;"),
            (CST, r"const loc = ruleCstNode\.location;", "const loc = ruleCstNode;"),
            ("lib/src/scan/lexer_public.js", r"(?<=startOffset,)(?=\s+tokenTypeIdx,\n)",
             " endOffset: startOffset + image.length - 1,")],
           mode="onlyOffset"),
]
