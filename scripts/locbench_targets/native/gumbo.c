#include "gumbo.h"

#include "driver.h"

int main(int count, char** paths) {
  GumboOutput** trees = calloc((size_t)count, sizeof *trees);
  for (int at = 1; at < count; ++at) {
    size_t size = 0;
    // The tree points into the text.
    const char* text = read_file(paths[at], &size);
    trees[at] = gumbo_parse_with_options(&kGumboDefaultOptions, text, size);
  }
  print_heap(heap_in_use());
  for (int at = 1; at < count; ++at) gumbo_destroy_output(&kGumboDefaultOptions, trees[at]);
  free(trees);
}
