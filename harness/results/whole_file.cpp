#include "harness/results/whole_file.hpp"

#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>

#include <fmt/format.h>
#include <unistd.h>

#include "corpora/corpus.hpp"

namespace locbench {
namespace {

namespace fs = std::filesystem;

bool write_to(const fs::path& path, std::string_view content) {
  std::ofstream out(path, std::ios::binary);
  out << content;
  out.close();
  return out.good();
}

/// Holds signals back while it lives, so that an interrupt leaves no draft behind.
class Undisturbed {
 public:
  Undisturbed() {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before_);
  }
  Undisturbed(const Undisturbed&) = delete;
  Undisturbed& operator=(const Undisturbed&) = delete;
  ~Undisturbed() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

void check_writable(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    throw InputError(fmt::format("{}: is a folder; give -o the name of a file", path.string()));
  }
  const fs::path folder = fs::absolute(path).parent_path() / ".";
  if (access((fs::is_other(path, ignored) ? path : folder).c_str(), W_OK) != 0) {
    throw InputError(
        fmt::format("{}: can't write there ({}); give -o a file in a folder that "
                    "exists and is yours",
                    path.string(), std::strerror(errno)));
  }
}

void check_folder_writable(const fs::path& folder) {
  std::error_code ignored;
  fs::path nearest = fs::absolute(folder);
  while (!fs::exists(nearest, ignored) && nearest.has_relative_path())
    nearest = nearest.parent_path();
  if (access((nearest / ".").c_str(), W_OK) != 0) {
    throw InputError(fmt::format("{}: can't write there ({}); name another folder", folder.string(),
                                 std::strerror(errno)));
  }
}

void write_whole(const fs::path& path, std::string_view content) {
  const std::string failure = path.string() + ": can't write";
  // A device or a pipe is written, never replaced.
  if (fs::is_other(path)) {
    if (!write_to(path, content)) throw std::system_error(errno, std::generic_category(), failure);
    return;
  }
  const Undisturbed undisturbed;
  const fs::path target = fs::weakly_canonical(path);
  const fs::path draft = target.parent_path() / fmt::format(".locbench-{}", getpid());
  if (!write_to(draft, content) || std::rename(draft.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    std::remove(draft.c_str());
    throw std::system_error(cause, std::generic_category(), failure);
  }
}

}  // namespace locbench
