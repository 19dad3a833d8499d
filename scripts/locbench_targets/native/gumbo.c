#include "gumbo.h"

#include "driver.h"

int main(int words, char** list) {
  if (words != 2) return 2;
  static GumboOutput* trees[most_files];
  int count = 0;
  size_t size = 0;
  // The tree points into the text.
  for (char* text; (text = next_text(list[1], &size)) != NULL;) {
    trees[count++] = gumbo_parse_with_options(&kGumboDefaultOptions, text, size);
  }
  print_heap(heap_in_use());
  for (int at = 0; at < count; ++at) gumbo_destroy_output(&kGumboDefaultOptions, trees[at]);
}
