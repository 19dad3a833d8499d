#include "corpora/input/digest.hpp"

#include <fmt/format.h>
#include <xxhash.h>

namespace locbench {

std::string xxh3_hex(std::string_view bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

Xxh3::Xxh3() : state_(XXH3_createState(), XXH3_freeState) { XXH3_64bits_reset(state_.get()); }

void Xxh3::add(std::string_view bytes) {
  XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
}

std::string Xxh3::hex() const { return fmt::format("{:016x}", XXH3_64bits_digest(state_.get())); }

std::string Fnv1a::hex() const { return fmt::format("{:016x}", hash_); }

}  // namespace locbench
