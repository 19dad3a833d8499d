#include "harness/heap/managed/journal.hpp"

#include <algorithm>
#include <fstream>
#include <span>
#include <sstream>

#include "corpora/input/encoding.hpp"

namespace locbench {

Journal::Journal(const std::filesystem::path& folder) {
  using agent::Verb;
  std::ifstream file(folder / agent::journal_name);
  // A record without its end is still being written.
  for (std::string record; std::getline(file, record, '\0') && !file.eof();) {
    std::istringstream fields(record);
    char letter = 0;
    uint32_t number = 0;
    uint64_t first = 0;
    uint64_t second = 0;
    std::string text;
    std::getline((fields >> letter >> number >> first >> second).ignore(), text, '\0');
    const auto is_first = [&](const HeapCopy& copy) { return copy.number == first; };
    switch (const auto verb = static_cast<Verb>(letter)) {
      case Verb::started:
        heaps[number] = {utf8_name(text), first != 0};
        break;
      case Verb::ranged:
        heaps[number].lowest_bytes = first;
        heaps[number].highest_bytes = second;
        break;
      case Verb::kept:
        heaps[number].copies.push_back({static_cast<uint32_t>(first),
                                        static_cast<agent::Occasion>(text.at(0)), second,
                                        std::stoi(text.substr(1)), files.size()});
        break;
      case Verb::dropped:
        std::erase_if(heaps[number].copies, is_first);
        break;
      case Verb::outgrown:
        for (HeapCopy& copy : heaps[number].copies) copy.is_outgrown |= is_first(copy);
        break;
      case Verb::fell:
        for (HeapCopy& copy : heaps[number].copies) copy.fall = is_first(copy) ? second : copy.fall;
        break;
      case Verb::written:
        for (HeapCopy& copy : heaps[number].copies)
          copy.process = is_first(copy) ? 0 : copy.process;
        break;
      case Verb::ended:
        heaps[number].has_ended = true;
        heaps[number].allocated_bytes = first;
        break;
      case Verb::threw:
        heaps[number].has_thrown = true;
        break;
      case Verb::spawned:
        ++spawned_workers;
        break;
      case Verb::failed:
        failure = text;
        break;
      case Verb::opened:
      case Verb::loaded:
        files.push_back({text, verb == Verb::loaded});
        break;
    }
  }
}

TextCounts Journal::input_before(const HeapCopy& copy, std::string_view settings_file) const {
  // A compiler may be given its own source, which it then opens more often than it loads it.
  std::map<std::string_view, int64_t> reads;
  std::vector<std::string> code_folders;
  std::error_code ignored;
  for (const File& file : std::span(files).first(copy.files)) {
    if (file.path.ends_with('/'))
      code_folders.push_back(canonical(std::filesystem::path(file.path), ignored) / "");
    if (std::filesystem::path(file.path).filename() == settings_file) continue;
    reads[file.path] += file.is_code ? -1 : 1;
  }
  std::set<std::string_view> paths;
  for (const auto& read : reads) {
    const auto holds_it = [&](const std::string& folder) {
      return !folder.empty() && read.first.starts_with(folder);
    };
    if (read.second > 0 && std::ranges::none_of(code_folders, holds_it)) paths.insert(read.first);
  }
  return count_text_files(paths);
}

}  // namespace locbench
