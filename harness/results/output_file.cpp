#include "harness/results/output_file.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>
#include <system_error>

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "corpora/front_end/languages.hpp"
#include "corpora/input/encoding.hpp"
#include "corpora/input/load.hpp"
#include "corpora/json/input_file.hpp"

namespace locbench {
namespace {

namespace fs = std::filesystem;

constexpr auto other_source_extensions = std::to_array<std::string_view>(
    {".rb",  ".vue",   ".svelte", ".astro", ".php", ".pl",  ".lua", ".sh",   ".kt",
     ".kts", ".scala", ".swift",  ".m",     ".mm",  ".zig", ".nim", ".dart", ".hs",
     ".ml",  ".mli",   ".elm",    ".ex",    ".exs", ".erl", ".clj", ".jl",   ".r",
     ".sql", ".css",   ".scss",   ".s",     ".asm", ".cu",  ".y",   ".l",    ".cmake"});

/// The open descriptor that a name such as /dev/stdout stands for. A file may lie behind it, with
/// earlier output that must stay.
std::optional<int> descriptor_named(const fs::path& path) {
  if (path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  if (path.parent_path() != "/dev/fd" && path.parent_path() != "/proc/self/fd") return std::nullopt;
  int descriptor = -1;
  std::istringstream(path.filename().native()) >> descriptor;
  return fs::exists(path) ? std::optional(descriptor) : std::nullopt;
}

bool write_to(const fs::path& path, std::string_view content, bool packed) {
  const char* mode = packed ? "wb" : "wbT";
  const std::optional<int> descriptor = descriptor_named(path);
  if (descriptor && std::fflush(stdout) != 0) return false;
  gzFile out = descriptor ? gzdopen(dup(*descriptor), mode) : gzopen(path.c_str(), mode);
  if (out == nullptr) return false;
  const bool whole = gzfwrite(content.data(), 1, content.size(), out) == content.size();
  return gzclose(out) == Z_OK && whole;
}

/// Holds signals back while it lives, so that an interrupt leaves no draft behind.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

bool starts_as_results(const fs::path& path) {
  constexpr std::string_view opening = "{\"schema\": ";
  std::string start(opening.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == opening;
}

/// What a file of this name is to a user, if it is anything that a command reads.
std::string_view input_kind(const fs::path& name, OutputFile::Holds holds) {
  if (has_tape_name(name.native())) return holds == OutputFile::Holds::tape ? "" : "a tape";
  if (without_gz(name).extension() == ".heapsnapshot") {
    return holds == OutputFile::Holds::snapshot ? "" : "a heap snapshot";
  }
  return Languages().for_path(name) != nullptr ? "a source file" : "";
}

}  // namespace

OutputFile::OutputFile(std::string_view option, std::optional<std::string> path, Holds holds)
    : option_(option), path_(std::move(path)) {
  if (!path_) return;
  if (path_->empty()) throw InputError(fmt::format("{}: the name is empty; give a file", option));
  check_writable();
  std::error_code ignored;
  has_other_content_ = fs::is_regular_file(*path_, ignored) && !fs::is_empty(*path_, ignored) &&
                       !(holds == Holds::results && starts_as_results(*path_));
  if (!has_other_content_) return;
  for (const fs::path& name : {fs::path(*path_), fs::canonical(*path_, ignored)}) {
    if (const std::string_view kind = input_kind(name, holds); !kind.empty()) {
      refuse(fmt::format("is {}, and would be overwritten", kind), "the name of another file");
    }
  }
  // These are source too, in languages that locbench can't read.
  const std::string ending = fs::path(*path_).extension();
  if (std::ranges::count(other_source_extensions, ending) > 0) {
    refuse("is a source file, and would be overwritten", "the name of another file");
  }
}

void OutputFile::refuse(std::string_view cause, std::string_view remedy) const {
  throw InputError(fmt::format("{}: {}; give {} {}", printable(*path_), cause, option_, remedy));
}

void OutputFile::check_writable() const {
  std::error_code ignored;
  const fs::file_status status = fs::status(*path_, ignored);
  if (fs::is_directory(status)) refuse("is a folder", "the name of a file");
  // `access` lets root write anything, so the mode is asked too.
  constexpr auto anyone = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  if (fs::exists(status) &&
      ((status.permissions() & anyone) == fs::perms::none || access(path_->c_str(), W_OK) != 0)) {
    refuse("is read-only", "another file, or change its mode");
  }
  const fs::path folder = fs::absolute(*path_).parent_path() / ".";
  if (!fs::is_other(status) && !descriptor_named(*path_) && access(folder.c_str(), W_OK) != 0) {
    refuse(fmt::format("can't write there ({})", std::strerror(errno)),
           "a file in a folder that exists and is yours");
  }
}

void OutputFile::protect(const fs::path& other) const {
  std::error_code unknown;
  if (!path_ || other.empty() || fs::is_other(*path_, unknown)) return;
  // Two outputs may name one file that doesn't exist yet.
  const auto whole = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path), unknown);
  };
  if (fs::exists(*path_, unknown) ? fs::equivalent(*path_, other, unknown)
                                  : !whole(other).empty() && whole(*path_) == whole(other)) {
    refuse(fmt::format("is named twice, also as {}", printable(other.native())),
           "a file of its own");
  }
}

void OutputFile::protect_source(const fs::path& source) const {
  if (path_ && has_other_content_ && source.has_extension() &&
      fs::path(*path_).extension() == source.extension()) {
    refuse("is a source file, and would be overwritten", "the name of another file");
  }
  if (std::error_code unknown; path_ && fs::exists(*path_, unknown)) protect(source);
}

void OutputFile::write(std::string_view content) const {
  if (path_) write_whole(*path_, content);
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
  const bool packed = path.extension() == ".gz";
  // A device, a pipe or an open descriptor is written, never replaced.
  if (fs::is_other(path) || descriptor_named(path)) {
    if (!write_to(path, content, packed))
      throw std::system_error(errno, std::generic_category(), failure);
    return;
  }
  const SignalsBlocked blocked;
  const fs::path target = fs::weakly_canonical(path);
  const fs::path draft = target.parent_path() / fmt::format(".locbench-{}", getpid());
  struct stat earlier{};
  const bool replaces = stat(target.c_str(), &earlier) == 0;
  if (!write_to(draft, content, packed) ||
      (replaces && chmod(draft.c_str(), earlier.st_mode) != 0) ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    std::remove(draft.c_str());
    throw std::system_error(cause, std::generic_category(), failure);
  }
}

}  // namespace locbench
