// A parser to try `locbench heap` on. It reads words and brackets, and knows nothing of locbench.
#include <cctype>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

struct Location {
  std::string file;
  int line, column, end_line, end_column;
};

struct Node {
  bool is_list = false;
  Location location;
  std::string word;
  std::vector<std::unique_ptr<Node>> children;
};

std::unique_ptr<Node> parse(const std::string& path) {
  auto root = std::make_unique<Node>();
  std::vector<Node*> open{root.get()};
  std::ifstream file(path);
  int line = 0;
  for (std::string text; std::getline(file, text); ++line) {
    for (int at = 0, end = 0; at < static_cast<int>(text.size()); at = end) {
      const char first = text[end++];
      const auto is_letter = [&](int place) {
        return std::isalnum(static_cast<unsigned char>(text[place])) != 0;
      };
      while (is_letter(at) && is_letter(end)) ++end;
      if ((first == ')' || first == '}') && open.size() > 1) open.pop_back();
      if (first == ' ' || first == ')' || first == '}') continue;
      const bool is_list = first == '(' || first == '{';
      open.back()->children.push_back(std::make_unique<Node>(
          Node{is_list, {path, line, at, line, end}, text.substr(at, end - at), {}}));
      if (is_list) open.push_back(open.back()->children.back().get());
    }
  }
  return root;
}

int main(int count, char** paths) {
  std::vector<std::unique_ptr<Node>> trees;
  for (int at = 1; at < count; ++at) trees.push_back(parse(paths[at]));
}
