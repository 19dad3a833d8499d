#include "harness/studies/retention/policy.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "corpora/corpus.hpp"
#include "harness/measure/option.hpp"

namespace locbench {
namespace {

/// Whether the word is `name` or `name=N`.
bool read_bound(std::string_view word, std::string_view name, std::optional<uint64_t>& bound) {
  if (word.substr(0, word.find('=')) != name) return false;
  bound = 0;
  if (word == name) return true;
  bound = whole_number(word.substr(name.size() + 1), uint64_t{1} << 52).value_or(0);
  if (*bound == 0) {
    throw InputError(fmt::format(
        "--policies '{}': the bound is a whole number from 1, as in {}=100", word, name));
  }
  return true;
}

void apply_switch(std::string_view word, Policy& policy) {
  if (read_bound(word, "bounded-entries", policy.entries)) return;
  if (read_bound(word, "bounded-bytes", policy.bytes)) return;
  bool known = word == "keep-all";
  for (const auto& [name, kept] : {std::pair{"asked-resolutions", &policy.all_resolutions},
                                   {"no-uses", &policy.symbol_uses},
                                   {"lazy-keys", &policy.eager_keys}}) {
    if (word != name && word != "lean") continue;
    *kept = false;
    known = true;
  }
  if (known) return;
  throw InputError(
      fmt::format("unknown policy '{}'; use keep-all, asked-resolutions, no-uses, lazy-keys, lean, "
                  "bounded-entries[=N] or bounded-bytes[=N], or join some with +",
                  word));
}

}  // namespace

std::vector<Policy> choose_policies(std::span<const std::string> words) {
  std::vector<Policy> policies(1);
  const auto add = [&](const std::string& name) {
    if (std::ranges::count(policies, name, &Policy::name) > 0) return;
    Policy& policy = policies.emplace_back(name);
    for (size_t start = 0, end = 0; start <= name.size(); start = end + 1) {
      end = std::min(name.find('+', start), name.size());
      apply_switch(std::string_view(name).substr(start, end - start), policy);
    }
  };
  if (words.empty() || std::ranges::count(words, "all") > 0) {
    for (const char* name : {"asked-resolutions", "no-uses", "lazy-keys", "bounded-entries",
                             "bounded-bytes", "lean"}) {
      add(name);
    }
  }
  for (const std::string& word : words) {
    if (word != "all") add(word);
  }
  return policies;
}

}  // namespace locbench
