"""Corpora, workloads and queries by the names that people know them by."""

CORPORA = {
    "cxx-headers": "C++ standard library",
    "python-stdlib": "Python standard library",
    "vox-generated": "Generated Vox bindings",
    "vulkan-structs": "One large Vulkan C++ header",
    "long-line": "One very long generated line",
    "types-generated": "Generated type declarations",
    "roku": "BrightScript libraries",
    "rxjs": "RxJS, in TypeScript",
    "typescript-js": "The TypeScript compiler, as one file",
    "typescript-dts": "TypeScript's .d.ts files",
    "jquery-min": "jQuery, minified",
    "pinyin-pro": "JavaScript with Chinese text",
    "cordova-java": "Cordova, in Java",
    "cordova-csharp": "Cordova, in C#",
    "react-tsx": "React components, in TypeScript",
    "shapes": "Items that a probe made up",
}

WORKLOADS = {
    "compile": "a batch compile",
    "sourcemap": "a compile with source maps",
    "editor": "an editor session",
}
QUERIES = {
    "ordered": "conversions to lines and columns in order",
    "random": "conversions to lines and columns at random",
    "offsets": "requests for byte offsets",
    "resolve": "lookups of a line and column",
    "contains": "containment tests",
    "hover": "hovers",
}


def corpus_label(name: str) -> str:
    return f"{CORPORA[name]} ({name})" if name in CORPORA else name
