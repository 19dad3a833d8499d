#include "driver.h"
#include "parser.h"

int main(int count, char** paths) {
  using namespace jsonnet::internal;
  Allocator nodes;
  for (int at = 1; at < count; ++at) {
    size_t size = 0;
    char* text = read_file(paths[at], &size);
    Tokens tokens = jsonnet_lex(paths[at], text);
    jsonnet_parse(&nodes, tokens);
    free(text);
  }
  print_heap(heap_in_use());
}
