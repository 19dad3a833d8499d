#include "harness/results/output_file.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <set>
#include <sstream>
#include <system_error>

#include <fmt/format.h>
#include <regex.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "corpora/corpus.hpp"
#include "corpora/input/encoding.hpp"
#include "corpora/json/input_file.hpp"

namespace locbench {
namespace {

namespace fs = std::filesystem;

/// How a kind of output is known by its content, as any release wrote it.
struct Signature {
  std::string_view noun;
  /// A POSIX extended regular expression for the start of the file.
  const char* opening;
  std::string_view ending;
  /// It stands anywhere in the file. If it is also the ending, a file may have neither.
  std::string_view mark;
};

constexpr std::string_view tape_mark = R"(,"exported_by":"locbench")";

/// In the order of `Holds`.
constexpr auto signatures = std::to_array<Signature>(
    {{"a results file", "^[{]\"schema\": 1,\n \"context\": [{]", "]}\n", "\n \"measurements\": ["},
     {"a file of tables", "^\n== [^\n]*: [0-9,]+ files?, [0-9,]+ bytes, [0-9,]+ tokens, ",
      tables_ending, tables_ending},
     // An unsigned tape is known only by the exact first lines of one of locbench's own exporters.
     {"a tape",
      "^[^!-~]*[{][^\n]*,\"exported_by\":\"locbench\"[}]|"
      "^[{]\"tape\":1,\"unit\":\"utf-(16|32)\",\"parser\":\"(tree-sitter-[^\"]*|"
      "(typescript|brighterscript|acorn|espree|@babel/parser|rbs) [0-9][^\" ]*)\"[}]\n"
      "[{]\"file\":\"[^\n]*\",\"text\":\""},
     // The script that takes a snapshot is itself in the heap.
     {"a heap snapshot", "^[{]\"snapshot\":", "", "/locbench_probes/snapshot.cjs\""},
     // The whole of it, since people paste a summary into files of their own.
     {"a job summary",
      "^### locbench (check|compare): (passed|failed)\n\n[^\n]+\n(\nNote: [^\n]*\n)*"
      "(\n[|] Result [|] What [|] Figure [|]\n([|][^\n]*[|]\n)+)?(\n[0-9]+ more lines [^\n]*\n)?$"},
     {"a JUnit file", "^<[?]xml [^\n]*\n<testsuites>\n <testsuite name=\"locbench ",
      " </testsuite>\n</testsuites>\n"},
     {"a CSV file", "^study,corpus,subject,runtime,variant,metric,[a-z_,]*,reference_high\r\n",
      "\r\n"},
     {"a heaptrack trace", "^v [^\n]*\nX [^\n]* run "},
     {"a file of types", "^[\xA0-\xB7]etypes\001dform"},
     {"a recording", "^locbench heap recording\n"},
     {"a heap dump", "^JAVA PROFILE 1", "", "locbench:{\""}});

/// Not std::regex, which recurses on each character, and so overflows the stack on a long text.
bool matches(const char* pattern, const std::string& text) {
  regex_t compiled;
  if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0) throw std::logic_error(pattern);
  const bool found = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return found;
}

bool bears(const fs::path& path, const Signature& signature) try {
  // More than the longest job summary.
  constexpr size_t opening_bytes = size_t{1} << 20;
  // More than any ending or mark, which may lie across two blocks.
  constexpr size_t overlap = 64;
  InputFile file(path);
  std::string text;
  const auto read_on = [&] {
    const std::string_view block = file.next_block();
    text += block;
    return !block.empty();
  };
  while (text.size() < opening_bytes && read_on()) continue;
  if (!matches(signature.opening, text)) return false;
  if (signature.mark.empty() && signature.ending.empty()) return true;
  bool marked = false;
  do {
    marked = marked || text.find(signature.mark) != std::string::npos;
    text.erase(0, text.size() - std::min(text.size(), overlap));
  } while (read_on());
  const bool ends = text.ends_with(signature.ending);
  return signature.mark == signature.ending ? marked == ends : marked && ends;
} catch (const InputError&) {
  return false;
}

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

bool write_to(const fs::path& path, const Parts& content, bool packed) {
  const char* mode = packed ? "wb" : "wbT";
  const std::optional<int> descriptor = descriptor_named(path);
  if (descriptor && std::fflush(stdout) != 0) return false;
  gzFile out = descriptor ? gzdopen(dup(*descriptor), mode) : gzopen(path.c_str(), mode);
  if (out == nullptr) return false;
  gzbuffer(out, 1 << 18);
  const bool whole = std::ranges::all_of(content, [&](std::string_view part) {
    return gzfwrite(part.data(), 1, part.size(), out) == part.size();
  });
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

/// Equal for all spellings and links of one file, which need not exist yet. Empty for a device or a
/// pipe, which many may share.
std::string identity_of(const fs::path& path) {
  if (struct stat file{}; stat(path.c_str(), &file) == 0) {
    return S_ISREG(file.st_mode) ? fmt::format("{}:{}", file.st_dev, file.st_ino) : "";
  }
  std::error_code unknown;
  return fs::weakly_canonical(fs::absolute(path, unknown), unknown);
}

bool is_standard_output(const fs::path& path) { return descriptor_named(path) == STDOUT_FILENO; }

void put(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::runtime_error("can't write to standard output");
  }
}

}  // namespace

void Outputs::File::refuse(std::string_view cause, std::string_view remedy) const {
  throw InputError(
      fmt::format("{}: {}; give {} {}", printable(path.native()), cause, option, remedy));
}

void Outputs::File::check_writable() const {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::is_directory(status)) refuse("is a folder", "the name of a file");
  // `access` lets root write anything, so the mode is asked too.
  constexpr auto anyone = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  if (fs::exists(status) &&
      ((status.permissions() & anyone) == fs::perms::none || access(path.c_str(), W_OK) != 0)) {
    refuse("is read-only", "another file, or change its mode");
  }
  const fs::path folder = fs::absolute(path).parent_path() / ".";
  if (!fs::is_other(status) && !descriptor_named(path) && access(folder.c_str(), W_OK) != 0) {
    refuse(fmt::format("can't write there ({})", std::strerror(errno)),
           "a file in a folder that exists and is yours");
  }
}

void Outputs::add(std::string_view option, const std::optional<std::string>& path, Holds holds) {
  if (!path) return;
  if (path->empty()) throw InputError(fmt::format("{}: the name is empty; give a file", option));
  const File file{option, *path == "-" ? "/dev/stdout" : *path, holds};
  if (!is_standard_output(file.path)) {
    file.check_writable();
  } else if (has_standard_output()) {
    file.refuse("is named twice", "a file of its own");
  }
  protect(file.path);
  if (const std::string identity = identity_of(file.path); !identity.empty())
    named_[identity] = file;
  for (const std::string& input : inputs_) protect(input);
  const Signature& signature = signatures.at(static_cast<size_t>(holds));
  if (std::error_code ignored; !force_ && !descriptor_named(file.path) &&
                               fs::is_regular_file(file.path, ignored) &&
                               !fs::is_empty(file.path, ignored) && !bears(file.path, signature)) {
    file.refuse(
        fmt::format("is not {} as locbench writes it, and would be overwritten", signature.noun),
        "another name, or add --force");
  }
  files_.push_back(file);
}

void Outputs::add_folder(std::string_view option, const fs::path& folder, const std::string& names,
                         Holds holds) {
  const File place{option, folder, holds};
  protect(folder);
  if (folder == "-") place.refuse("standard output can't hold many files", "a folder");
  std::error_code ignored;
  // Through a folder that isn't made yet, `new/..` leads to files that exist.
  const fs::path whole = fs::weakly_canonical(fs::absolute(folder), ignored);
  fs::path nearest = whole;
  while (!fs::exists(nearest, ignored) && nearest.has_relative_path())
    nearest = nearest.parent_path();
  if (access((nearest / ".").c_str(), W_OK) != 0) {
    place.refuse(fmt::format("can't write there ({})", std::strerror(errno)), "another folder");
  }
  // The files that are there, and those that the other outputs will put there.
  std::set<fs::path> paths;
  for (const File& other : files_) {
    paths.insert(fs::weakly_canonical(fs::absolute(other.path), ignored));
  }
  constexpr int deepest = 2;
  constexpr auto walk = fs::directory_options::follow_directory_symlink |
                        fs::directory_options::skip_permission_denied;
  for (fs::recursive_directory_iterator at(whole, walk, ignored); at != end(at); ++at) {
    if (at.depth() == deepest) at.disable_recursion_pending();
    paths.insert(at->path());
  }
  for (const fs::path& path : paths) {
    if (matches(("^" + names + "$").c_str(), path.lexically_relative(whole)))
      add(option, path, holds);
  }
}

void Outputs::protect(const fs::path& input) const {
  if (const auto same = named_.find(identity_of(input)); same != named_.end()) {
    same->second.refuse(fmt::format("is the same file as {}, which this command also uses",
                                    printable(input.native())),
                        "a file of its own");
  }
}

bool Outputs::has_standard_output() const {
  return std::ranges::any_of(files_, is_standard_output, &File::path);
}

void Outputs::write(Holds holds, const Parts& content) const {
  const auto file = std::ranges::find(files_, holds, &File::holds);
  if (file == files_.end()) return;
  // It has the memory of the user's program.
  const bool is_private =
      holds == Holds::recording || holds == Holds::snapshot || holds == Holds::dump;
  if (!is_standard_output(file->path)) return write_whole(file->path, content, is_private);
  for (const std::string_view part : content) put(part);
}

void Outputs::print(std::string_view text) const {
  has_standard_output() ? fmt::print(stderr, "{}", text) : put(text);
}

std::string signed_tape(std::string tape) {
  const size_t header_end = tape.rfind('}', tape.find('\n', tape.find('{')));
  if (tape.find("\"exported_by\"") > header_end) tape.insert(header_end, tape_mark);
  return tape;
}

void write_whole(const fs::path& path, const Parts& content, bool is_private) {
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
  const bool replaces = stat(target.c_str(), &earlier) == 0 && !is_private;
  const mode_t mask = umask(S_IRWXG | S_IRWXO);
  if (!is_private) umask(mask);
  std::remove(draft.c_str());
  const bool is_written = write_to(draft, content, packed);
  umask(mask);
  if (!is_written || (replaces && chmod(draft.c_str(), earlier.st_mode) != 0) ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    std::remove(draft.c_str());
    throw std::system_error(cause, std::generic_category(), failure);
  }
}

}  // namespace locbench
