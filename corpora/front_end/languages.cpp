#include "corpora/front_end/languages.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/corpus.hpp"
#include "corpora/front_end/description/description.hpp"

namespace locbench {
namespace {

constexpr size_t largest_description = size_t{1} << 20;

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(largest_description + 1, '\0');
  if (file) file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file.is_open() || file.bad()) {
    throw InputError(
        fmt::format("{}: {}; give the path of a language description or a language's name", path,
                    std::strerror(errno)));
  }
  if (!file.eof()) {
    throw InputError(
        fmt::format("{}: larger than 1 MiB, the limit for a language description", path));
  }
  text.resize(file.gcount());
  return text;
}

void set_trivia(Language& language, bool trivia) {
  language.trivia = trivia;
  if (language.without_markup) language.without_markup->trivia = trivia;
}

bool is_called(const Language& language, const std::string& name) {
  return language.name == name || std::ranges::count(language.aliases, name) != 0;
}

}  // namespace

Languages::Languages(bool trivia) : trivia_(trivia) {
  for (const std::string_view text : built_in_descriptions()) {
    set_trivia(languages_.emplace_back(read_description(text, "built-in language")), trivia);
  }
}

const Language& Languages::resolve(const std::string& name_or_json_path) {
  if (is_path(name_or_json_path)) {
    Language& read =
        languages_.emplace_back(read_description(read_file(name_or_json_path), name_or_json_path));
    set_trivia(read, trivia_);
    return read;
  }
  const std::string name = lower_case(name_or_json_path);
  const auto found = std::find_if(languages_.rbegin(), languages_.rend(),
                                  [&](const Language& known) { return is_called(known, name); });
  if (found != languages_.rend()) return *found;
  std::vector<std::string_view> names;
  for (const Language* language : all()) names.push_back(language->name);
  throw InputError(
      fmt::format("unknown language '{}': use one of {}, or the path of a .json description",
                  name_or_json_path, fmt::join(names, ", ")));
}

const Language* Languages::for_path(const std::filesystem::path& path) const {
  const std::string name = lower_case(path.filename().string());
  const auto ends_name = [&](const std::string& extension) {
    return name.size() > extension.size() && name.ends_with(extension);
  };
  const auto found = std::find_if(
      languages_.rbegin(), languages_.rend(),
      [&](const Language& known) { return std::ranges::any_of(known.extensions, ends_name); });
  return found == languages_.rend() ? nullptr : &*found;
}

std::vector<const Language*> Languages::all() const {
  std::vector<const Language*> listed;
  for (const Language& language : languages_) {
    std::erase_if(listed, [&](const Language* earlier) { return earlier->name == language.name; });
    listed.push_back(&language);
  }
  return listed;
}

}  // namespace locbench
