// A digest that is the same on every machine and with every standard library.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/format.h>

namespace locbench {

/// Stored results hold it, and `compare` matches corpora by it, so it can never change.
class Fnv1a {
 public:
  void add(uint64_t value) { hash_ = (hash_ ^ value) * 0x100000001B3; }
  void add(std::string_view bytes) {
    for (const char byte : bytes) add(static_cast<uint8_t>(byte));
  }
  std::string hex() const { return fmt::format("{:016x}", hash_); }

 private:
  uint64_t hash_ = 0xCBF29CE484222325;
};

}  // namespace locbench
