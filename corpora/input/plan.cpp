#include "corpora/input/plan.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "corpora/front_end/languages.hpp"
#include "corpora/input/encoding.hpp"

namespace locbench {
namespace {

namespace fs = std::filesystem;

using Identity = std::pair<dev_t, ino_t>;

Identity identity_of(const struct stat& status) { return {status.st_dev, status.st_ino}; }

/// Links wait until all that is no link has been seen, so that a file goes by its own name.
class Walk {
 public:
  Walk(fs::path root, const LanguageOf& language_of, const LoadOptions& options)
      : root_(std::move(root)),
        language_of_(language_of),
        options_(options),
        exclusions_(options.exclude, root_, options.on_excluded) {
    // A link to a folder above the root is a loop too, and would bring in the root's neighbours.
    std::error_code error;
    fs::path above;
    for (const auto& part : fs::canonical(root_, error)) {
      struct stat status{};
      above /= part;
      if (stat(above.c_str(), &status) == 0) seen_.insert(identity_of(status));
    }
  }

  Plan run() && {
    if (const auto error = enter({})) {
      throw InputError(fmt::format("{}: can't list the folder: {}; check its permissions",
                                   printable(root_.native()), error.message()));
    }
    while (!entries_.empty() || !links_.empty()) {
      auto& queue = entries_.empty() ? links_ : entries_;
      visit(queue.front());
      queue.pop_front();
    }
    std::ranges::sort(plan_.files, {},
                      [](const auto& file) -> auto& { return file.path.native(); });
    plan_.is_folder = true;
    return std::move(plan_);
  }

 private:
  std::error_code enter(const fs::path& folder) {
    std::error_code error;
    std::vector<fs::directory_entry> listed;
    for (fs::directory_iterator entry(root_ / folder, error), end; !error && entry != end;
         entry.increment(error)) {
      listed.push_back(*entry);
    }
    std::sort(listed.begin(), listed.end());
    // A submodule, or another checkout within this one, has rules of its own.
    if (std::error_code none;
        options_.ignored_under && (folder.empty() || fs::exists(root_ / folder / ".git", none))) {
      for (const fs::path& path : options_.ignored_under(root_ / folder))
        ignored_.insert(folder / path);
    }
    for (const auto& entry : listed) {
      std::error_code vanished;
      (entry.is_symlink(vanished) ? links_ : entries_).push_back(folder / entry.path().filename());
    }
    return error;
  }

  void visit(const fs::path& relative) {
    struct stat status{};
    const bool found = stat((root_ / relative).c_str(), &status) == 0;
    const bool is_folder = found && S_ISDIR(status.st_mode);
    std::string_view reason = "unreadable";
    if (exclusions_.matches(relative)) {
      reason = "excluded";
    } else if (ignored_.contains(relative)) {
      reason = "ignored by git";
    } else if (found) {
      reason = is_folder ? take_folder(relative, status) : take_file(relative, status);
    }
    if (!reason.empty())
      ++(is_folder ? plan_.passed_over.folders : plan_.passed_over.files)[reason];
  }

  /// Returns the reason for passing it over, if there is one. So does take_file.
  std::string_view take_folder(const fs::path& relative, const struct stat& status) {
    if (relative.filename() == ".git") return "named .git";
    if (relative.filename() == "node_modules") return "named node_modules";
    if (!seen_.insert(identity_of(status)).second) return "reached again by a link";
    return enter(relative) ? "unreadable" : "";
  }

  std::string_view take_file(const fs::path& relative, const struct stat& status) {
    if (!S_ISREG(status.st_mode)) return "special";
    const Language* language = language_of_(relative);
    if (language == nullptr) return "of no known language";
    fs::path path = root_ / relative;
    if (access(path.c_str(), R_OK) != 0) return "unreadable";
    if (const std::string_view reason = not_source(path); !reason.empty()) return reason;
    if (!seen_.insert(identity_of(status)).second) return "reached again by a link";
    plan_.files.push_back({.uri = utf8_name(relative.native()),
                           .language = language,
                           .size = static_cast<uint64_t>(status.st_size),
                           .path = std::move(path)});
    return {};
  }

  fs::path root_;
  const LanguageOf& language_of_;
  const LoadOptions& options_;
  Exclusions exclusions_;
  std::set<fs::path> ignored_;
  std::deque<fs::path> entries_;
  std::deque<fs::path> links_;
  std::set<Identity> seen_;
  Plan plan_;
};

std::string tally(const std::map<std::string_view, uint64_t>& counts, std::string_view noun) {
  uint64_t total = 0;
  std::vector<std::string> reasons;
  for (const auto& [reason, count] : counts) {
    total += count;
    reasons.push_back(fmt::format("{} {}", count, reason));
  }
  if (total == 0) return {};
  return fmt::format("{} {}{} ({})", total, noun, total == 1 ? "" : "s", fmt::join(reasons, ", "));
}

}  // namespace

std::string PassedOver::summary() const {
  const char* joint = files.empty() || folders.empty() ? "" : " and ";
  return tally(files, "file") + joint + tally(folders, "folder");
}

LanguageOf only(const Language& language, bool extensionless) {
  return [&language, extensionless](const fs::path& path) {
    const bool bare = path.filename().native().find('.') == std::string::npos;
    const bool own = std::ranges::any_of(language.extensions, [&](const std::string& extension) {
      return strcasecmp(extension.c_str(), path.extension().c_str()) == 0;
    });
    return own || (extensionless && bare) ? &language : nullptr;
  };
}

Plan plan_folder(const fs::path& root, const LanguageOf& language_of, const LoadOptions& options) {
  return Walk(root, language_of, options).run();
}

PlannedFile plan_file(const fs::path& path, const Language* language) {
  const auto refuse = [&](std::string_view cause) {
    return InputError(fmt::format("{}: {}", printable(path.native()), cause));
  };
  std::error_code error;
  const auto status = fs::status(path, error);
  if (error) throw refuse(error.message() + "; check the path");
  if (!fs::is_regular_file(status)) throw refuse("not a regular file; name a file of source text");
  const uint64_t size = fs::file_size(path, error);
  if (error) throw refuse(error.message() + "; check the path");
  check_offsets(path.native(), size + 1);
  return {
      .uri = utf8_name(path.filename().native()), .language = language, .size = size, .path = path};
}

void check_offsets(std::string_view corpus, uint64_t offsets) {
  if (offsets <= max_corpus_offsets) return;
  throw InputError(
      fmt::format("{}: too large for 32-bit offsets, which hold 4 GiB of source; measure a part of "
                  "it, or leave some out with --exclude",
                  printable(corpus)));
}

}  // namespace locbench
