#include "driver.h"
#include "parser.h"

int main(int words, char** list) {
  if (words != 2) return 2;
  using namespace jsonnet::internal;
  Allocator nodes;
  size_t size = 0;
  for (char* text; (text = next_text(list[1], &size)) != NULL;) {
    Tokens tokens = jsonnet_lex(path, text);
    jsonnet_parse(&nodes, tokens);
    free(text);
  }
  print_heap(heap_in_use());
}
