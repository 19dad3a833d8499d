// Progress on standard error: a bar on a terminal, and elsewhere a line for each step, or
// if it is brief for each corpus.
#pragma once

#include <cstdio>
#include <string>

#include <fmt/format.h>
#include <unistd.h>

namespace locbench {

class Progress {
 public:
  explicit Progress(bool brief = false) : brief_(brief) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// `share` of the whole run is done.
  void show(std::string_view corpus, std::string_view detail, double share) {
    constexpr int width = 20;
    const std::string step = brief_ && !terminal_ ? fmt::format("measuring {}", corpus)
                                                  : fmt::format("{}: {}", corpus, detail);
    if (terminal_) {
      const std::string done(static_cast<size_t>(share * width), '#');
      fmt::print(stderr, "\r\x1b[K[{:<{}}] {:3.0f}% {:.50}", done, width, 100 * share, step);
    } else if (step != step_) {
      fmt::print(stderr, "[{:3.0f}%] {}\n", 100 * share, step);
    }
    step_ = step;
  }

  /// Makes room for other output.
  void clear() const {
    if (terminal_) std::fputs("\r\x1b[K", stderr);
  }

 private:
  bool brief_;
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  std::string step_;
};

}  // namespace locbench
