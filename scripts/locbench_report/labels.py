"""Runtimes, corpora and workloads by the names that people know them by."""

ALLOCATORS = {"glibc": "C, C++, Rust (glibc's malloc)", "jemalloc": "C, C++, Rust (jemalloc)"}
MANAGED_RUNTIMES = {
    "v8": "Node.js",
    "v8-compressed": "VS Code, Electron, Chromium",
    "cruby": "Ruby up to 3.1",
    "cruby-3.2": "Ruby 3.2 and later",
    "jvm": "Java, Kotlin, Scala (heap under 32 GB)",
    "jvm-uncompressed": "Java, Kotlin, Scala (heap of 32 GB or more)",
    "jvm-compact": "Java, Kotlin, Scala (compact headers, JDK 24 and later)",
}
V8_RUNTIMES = ("v8", "v8-compressed")
RUNTIMES = ALLOCATORS | MANAGED_RUNTIMES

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

# The first is the default.
WORKLOADS = {
    "compile": "a batch compile",
    "sourcemap": "a compile with source maps",
    "editor": "an editor session",
}


def runtime_label(name: str) -> str:
    return RUNTIMES.get(name, name)


def corpus_label(name: str) -> str:
    return f"{CORPORA[name]} ({name})" if name in CORPORA else name
