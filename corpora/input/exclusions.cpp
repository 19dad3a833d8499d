#include "corpora/input/exclusions.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fnmatch.h>

#include "corpora/corpus.hpp"
#include "corpora/input/encoding.hpp"

namespace locbench {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_forms = 256;

/// `./build/` and `build/**` mean what `build` means.
std::string plain_glob(std::string_view glob) {
  while (glob.starts_with("./")) glob.remove_prefix(2);
  while (glob.ends_with('/') || glob.ends_with("/**"))
    glob.remove_suffix(glob.ends_with('/') ? 1 : 3);
  return std::string(glob);
}

/// For fnmatch, `**/` is one folder or more. So each is also left out, to stand for none.
std::vector<std::string> forms_of(const std::string& glob) {
  std::vector<std::string> forms{""};
  for (const fs::path& part : fs::path(plain_glob(glob))) {
    const std::vector<std::string> before = forms;
    for (std::string& form : forms) form = (form / part).native();
    if (part == "**") forms.insert(forms.end(), before.begin(), before.end());
    if (forms.size() > most_forms) {
      throw InputError(
          fmt::format("--exclude '{}' has `**` more than 8 times; shorten it", printable(glob)));
    }
  }
  return forms;
}

/// Without a slash at its end.
std::string whole_path(const fs::path& path) {
  std::error_code no_working_folder;
  std::string whole = fs::absolute(path, no_working_folder).lexically_normal();
  if (whole.ends_with('/')) whole.pop_back();
  return whole;
}

}  // namespace

Exclusions::Exclusions(const std::vector<std::string>& globs, const fs::path& root,
                       OnMatch on_match)
    : on_match_(std::move(on_match)) {
  const std::string prefix = whole_path(root) + '/';
  for (const std::string& given : globs) {
    Glob& glob = globs_.emplace_back(Glob{given, forms_of(given), forms_of(given)});
    for (const std::string& form : glob.for_names) {
      const std::string whole = whole_path(form);
      if (!root.empty() && whole.starts_with(prefix))
        glob.for_paths.push_back(whole.substr(prefix.size()));
    }
  }
}

bool Exclusions::matches(const fs::path& relative) const {
  const auto any_fits = [](const std::vector<std::string>& forms, const fs::path& path) {
    return std::ranges::any_of(forms, [&](const std::string& form) {
      return fnmatch(form.c_str(), path.c_str(), 0) == 0;
    });
  };
  bool found = false;
  for (const Glob& glob : globs_) {
    for (fs::path path = relative; path.has_relative_path(); path = path.parent_path()) {
      if (!any_fits(glob.for_paths, path) && !any_fits(glob.for_names, path.filename())) continue;
      found = true;
      on_match_(glob.given);
      break;
    }
  }
  return found;
}

}  // namespace locbench
