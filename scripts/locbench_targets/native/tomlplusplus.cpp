#include <vector>

#include <toml++/toml.h>

#include "driver.h"

int main(int words, char** list) {
  if (words != 2) return 2;
  std::vector<toml::table> trees;
  size_t size = 0;
  for (char* text; (text = next_text(list[1], &size)) != NULL;) {
    trees.push_back(toml::parse(std::string_view(text, size), std::string_view(path)));
    free(text);
  }
  print_heap(heap_in_use());
}
