"""Every registered layout and line index compiles with Debian's default Clang, and without
exceptions."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
USE = """
#include "corpora/front_end/lexer.hpp"
#include "layouts/build.hpp"
#include "layouts/walk.hpp"
using namespace locbench;

template <class L>
void use(Source source) {
  if constexpr (LineIndex<L>) {
    const L index(source.text, source.encoding);
    index.offset(index.range({}).start);
    index.position({});
  } else {
    L store;
    HostFile<L> host;
    FileBuild<L> build(store, source, {}, host);
    build.token({});
    build.node({});
    build.finish();
    if constexpr (ChildrenLayout<L>) store.child(host[NodeId{}], NodeId{}, host, {});
    if constexpr (HasOffsets<L>) store.offsets(host[NodeId{}], NodeId{}, host);
    if constexpr (part::edit<L>) {
      FileEdit<L> parse(host);
      store.edit(parse, source, {});
    }
    if constexpr (Layout<L>) {
      Walk<L> walk(store, host);
      walk.locate(TokenId{});
      walk.locate(NodeId{});
      walk.hover({});
      store.locate(host[TokenId{}], TokenId{}, host);
    }
    drop_file(store, host);
  }
}
"""


@pytest.mark.parametrize("compiler", ["clang++-14", "g++"])
def test_every_subject_compiles(tmp_path, compiler, needs):
    needs(compiler)
    registry = (ROOT / "harness/studies/registry/layouts.cmake").read_text()
    types = re.findall(r'^subject\(\w+ \S+ (?:"(.*)"|(\w+))', registry, re.MULTILINE)
    assert len(types) == registry.count("\nsubject(")
    (tmp_path / "all.cpp").write_text(
        "".join(f'#include "{path}"\n' for path in sorted(ROOT.glob("layouts/**/*.hpp"))) + USE
        + "".join(f"template void use<{''.join(name)}>(Source);\n" for name in types))
    done = subprocess.run([compiler, "-std=c++20", "-fno-exceptions", "-fno-rtti", "-fsyntax-only",
                           f"-I{ROOT}", tmp_path / "all.cpp"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[:4000]
