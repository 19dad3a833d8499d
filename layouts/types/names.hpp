// The two ways to keep the names in types.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "layouts/parts/hashed_ids.hpp"
#include "layouts/records.hpp"

namespace locbench {

/// Each node that has a name has a string of its own.
struct OwnNames {
  static constexpr bool interned = false;
  using Name = std::string;

  static Name add(std::string_view spelling) { return Name(spelling); }
  static std::string_view view(const Name& name) { return name; }
  static void seal() {}
};

/// Each spelling once, for all modules. None is ever freed.
///
///   name | index 32 | -> | end 32 | -> the spellings, one after another
class InternedNames {
 public:
  static constexpr bool interned = true;
  using Name = uint32_t;

  Name add(std::string_view spelling) {
    const auto hash_of = [&](Name name) { return std::hash<std::string_view>()(view(name)); };
    if (index_.empty()) {
      for (Name name = 0; name < ends_.size(); ++name) index_.add(name, hash_of);
    }
    return index_.find_or_add(
        std::hash<std::string_view>()(spelling), [&](Name name) { return view(name) == spelling; },
        [&] { return append(spelling); }, hash_of);
  }

  std::string_view view(Name name) const {
    const uint32_t start = name == 0 ? 0 : ends_[name - 1];
    return {letters_.data() + start, ends_[name] - start};
  }

  /// Frees the hash set, which the next `add` builds again.
  void seal() {
    index_ = {};
    letters_.shrink_to_fit();
    ends_.shrink_to_fit();
  }

 private:
  Name append(std::string_view spelling) {
    if (letters_.size() + spelling.size() >= std::numeric_limits<uint32_t>::max()) {
      refuse_input("the names take more than 4 GB");
    }
    letters_.insert(letters_.end(), spelling.begin(), spelling.end());
    ends_.push_back(letters_.size());
    return ends_.size() - 1;
  }

  std::vector<char> letters_;
  std::vector<uint32_t> ends_;
  HashedIds index_;
};

}  // namespace locbench
