#include "harness/heap/source_text.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

namespace locbench {

TextCounts count_text_files(const std::set<std::string_view>& paths) {
  namespace fs = std::filesystem;
  TextCounts counts;
  std::string text;
  for (const std::string_view path : paths) {
    const auto is_under = [&](std::string_view folder) { return path.starts_with(folder); };
    constexpr auto settings = std::to_array({"/proc/", "/sys/", "/etc/", "/usr/lib/locale/",
                                             "/usr/share/locale/", "/usr/share/zoneinfo/"});
    std::error_code error;
    if (is_under("pipe:") || is_under("socket:") || fs::is_fifo(path, error)) ++counts.gone_files;
    if (!path.starts_with('/') || std::ranges::any_of(settings, is_under)) continue;
    counts.gone_files += fs::exists(path, error) || path.starts_with("/dev/") ? 0 : 1;
    if (!fs::is_regular_file(path, error)) continue;
    constexpr size_t sample = 4096;
    std::ifstream file{fs::path(path), std::ios::binary};
    const auto read_up_to = [&](size_t bytes) {
      const size_t had = text.size();
      text.resize(std::max(bytes, had));
      text.resize(had +
                  file.read(&text[had], static_cast<std::streamsize>(text.size() - had)).gcount());
    };
    text.clear();
    read_up_to(sample);
    if (text.empty() || text.find('\0') != text.npos) continue;
    if (const uint64_t size = fs::file_size(path, error); !error) read_up_to(size);
    counts.add(text);
  }
  return counts;
}

}  // namespace locbench
