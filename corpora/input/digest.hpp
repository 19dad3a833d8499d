// Digests that are the same on every machine and with every standard library.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace locbench {

/// xxHash's XXH3, in 16 hexadecimal digits. Use it for any new digest.
std::string xxh3_hex(std::string_view bytes);

/// The same, of bytes that come in parts.
class Xxh3 {
 public:
  Xxh3();
  void add(std::string_view bytes);
  std::string hex() const;

 private:
  std::shared_ptr<XXH3_state_s> state_;
};

/// Stored results hold the digests of corpora and of editor scripts in FNV-1a, so those keep it.
class Fnv1a {
 public:
  void add(uint64_t value) { hash_ = (hash_ ^ value) * 0x100000001B3; }
  void add(std::string_view bytes) {
    for (const char byte : bytes) add(static_cast<uint8_t>(byte));
  }
  std::string hex() const;

 private:
  uint64_t hash_ = 0xCBF29CE484222325;
};

}  // namespace locbench
