#include <vector>

#include <toml++/toml.h>

#include "driver.h"

int main(int count, char** paths) {
  std::vector<toml::table> trees;
  for (int at = 1; at < count; ++at) {
    size_t size = 0;
    char* text = read_file(paths[at], &size);
    trees.push_back(toml::parse(std::string_view(text, size), std::string_view(paths[at])));
    free(text);
  }
  print_heap(heap_in_use());
}
