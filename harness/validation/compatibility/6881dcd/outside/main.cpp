// A line index and a layout in a program of your own, which brings its own lexer and parser.
#include <cstdio>

#include "layouts/build.hpp"
#include "layouts/indexes/rank.hpp"
#include "layouts/spans/succinct.hpp"

using namespace locbench;

int main() {
  const Uri uri = "a.txt";
  const std::string_view text = "café\néx";

  const Rank index(text, Encoding::utf16);
  const Position position = index.position(Offset{8});
  std::printf("offset 8 is at %u:%u\n", raw(position.line), raw(position.column));

  Succinct store;
  HostFile<Succinct> host;
  FileBuild<Succinct> build(store, {&uri, text}, {.tokens = 2, .nodes = 1}, host);
  build.token({.span = {Offset{0}, Offset{5}}});
  build.token({.span = {Offset{6}, Offset{9}}});
  build.node({.span = {Offset{0}, Offset{9}}, .tokens = {TokenId{0}, TokenId{2}}});
  build.finish();

  const auto [start, end] = store.locate(host[host.root()], host.root(), host).range;
  std::printf("the node is at %u:%u-%u:%u\n", raw(start.line), raw(start.column), raw(end.line),
              raw(end.column));
}
