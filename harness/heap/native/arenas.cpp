// An arena keeps the objects that nothing points to any more. They look like those that are
// reached.
#include <utility>

#include "harness/heap/native/typer.hpp"

namespace locbench::native {
namespace {

constexpr uint64_t largest_sought = 1024;
constexpr size_t most_sought = 12;
constexpr uint64_t fewest_examples = 32;

enum Look : uint8_t { zero = 1, heap_pointer = 2, small_number = 4, anything_else = 8 };

/// What the words of a type's objects hold, after the word before them, which may be a header.
struct Signature {
  TypeId type = 0;
  uint64_t examples = 0;
  std::vector<uint8_t> looks;
  /// 0 where objects differ.
  std::vector<uint64_t> constants;

  bool has_constant() const { return std::ranges::count(constants, 0U) < std::ssize(constants); }
  /// Few other bytes would pass for one.
  bool is_telling() const {
    return examples >= fewest_examples &&
           (has_constant() || std::count_if(looks.begin() + 1, looks.end(),
                                            [](uint8_t look) { return (look & zero) == 0; }) >= 2);
  }
};

Look look_of(const Memory& memory, uint64_t value) {
  return value == 0                           ? zero
         : value <= UINT32_MAX >> 12          ? small_number
         : memory.block_at(value) != no_block ? heap_pointer
                                              : anything_else;
}

/// The letters that a word starts with. Nothing if it can be neither text nor a header before text.
std::optional<size_t> letters_in(const Memory& memory, const char* bytes) {
  const Look look = look_of(memory, number_in(bytes));
  const std::string_view start(bytes, strnlen(bytes, word));
  if (look == heap_pointer) return std::nullopt;
  if (look == zero || look == small_number) return 0;
  // Two small numbers, or a round fraction, have a few letters among zeros.
  if (start.size() < 3 && std::count_if(bytes, bytes + word, is_letter) < 5) return std::nullopt;
  return std::ranges::all_of(start, is_letter) ? std::optional(start.size()) : std::nullopt;
}

}  // namespace

/// Calls `visit` with each stretch of an arena that no object has. The last one stops at its last
/// byte that isn't zero.
void Typer::for_gaps(const auto& visit) {
  for (uint32_t block = 0; block < found_.blocks.size(); ++block) {
    const Block& own = memory_.blocks[block];
    if (!found_.blocks[block].has_inner || !found_.blocks[block].is_open ||
        own.bytes < largest_sought)
      continue;
    const uint64_t start = memory_.place_of(own.address);
    const uint64_t used = std::string_view(bytes_of(block), own.bytes).find_last_not_of('\0') + 1;
    for (uint64_t from = 0, to = 0; from < used; from = to) {
      while (from < used && is_covered(start + from))
        from += covered_.get()[(start + from) / 64] == UINT64_MAX ? 64 - (start + from) % 64 : 1;
      for (to = from; to < used && !is_covered(start + to);) ++to;
      if (to > from) visit(block, own.address + from, own.address + to, to == used);
    }
  }
}

bool Typer::add_lost_objects() {
  const uint64_t before = claims_;
  std::map<TypeId, Signature> by_type;
  for (const InnerObjects& one : found_.inner) {
    const uint64_t size = size_of(one.type);
    const Block& own = memory_.blocks[memory_.block_at(one.address)];
    if (one.count != 1 || size > largest_sought || one.address % word != 0 ||
        one.address < own.address + word || own.bytes < largest_sought ||
        recording_.types[one.type].kind != Type::Kind::record || walker_.has_vptr(one.type)) {
      continue;
    }
    Signature& signature = by_type[one.type];
    if (signature.examples++ == 0)
      signature = {one.type, 1, std::vector<uint8_t>(1 + size / word),
                   std::vector<uint64_t>(1 + size / word)};
    const char* bytes = memory_.bytes_at(one.address - word);
    for (size_t at = 0; at < signature.looks.size(); ++at) {
      const uint64_t value = number_in(bytes + at * word);
      signature.looks[at] |= look_of(memory_, value);
      if (signature.examples == 1 || value != signature.constants[at])
        signature.constants[at] = signature.examples == 1 ? value : 0;
    }
  }
  std::vector<Signature> sought;
  for (auto& [type, signature] : by_type) {
    if (signature.is_telling()) sought.push_back(std::move(signature));
  }
  std::ranges::stable_sort(sought, std::greater(), &Signature::examples);
  sought.resize(std::min(sought.size(), most_sought));
  // The larger first, since a smaller type may look like its start.
  std::ranges::stable_sort(sought, std::greater(),
                           [&](const Signature& one) { return size_of(one.type); });
  if (sought.empty()) return false;
  const auto matches = [&](const Signature& signature, const char* bytes) {
    for (size_t at = 0; at < signature.looks.size(); ++at) {
      const uint64_t value = number_in(bytes + at * word - word);
      if (signature.constants[at] != 0
              ? value != signature.constants[at]
              : at > 0 && (signature.looks[at] & look_of(memory_, value)) == 0)
        return false;
    }
    return true;
  };
  for_gaps([&](uint32_t block, uint64_t from, uint64_t to, bool is_last) {
    const Block& own = memory_.blocks[block];
    for (uint64_t at = std::max<uint64_t>(rounded_up(from, word), own.address + word); at < to;
         at += word) {
      for (const Signature& signature : sought) {
        // Without a constant to show where it starts, it must follow another object.
        if (at + size_of(signature.type) > (is_last ? own.end() : to) ||
            (!signature.has_constant() && at - from >= 2 * word) ||
            !matches(signature, memory_.bytes_at(at))) {
          continue;
        }
        const uint64_t had = claims_;
        claim_inner(block, {at, signature.type, 1}, Evidence::guess);
        if (claims_ == had) continue;
        from = at + size_of(signature.type);
        at = rounded_up(from, word) - word;
        break;
      }
    }
  });
  follow();
  return claims_ != before;
}

/// A string's spare room, and the strings that it has outgrown.
void Typer::add_lost_text() {
  for_gaps([&](uint32_t /*block*/, uint64_t from, uint64_t to, bool /*is_last*/) {
    uint64_t letters = 0;
    const auto end_run = [&](uint64_t end) {
      if (std::exchange(letters, 0) >= word && end - from <= UINT32_MAX)
        found_.inner.push_back({from, character_, static_cast<uint32_t>(end - from)});
    };
    for (uint64_t at = rounded_up(from, word); at + word <= to; at += word) {
      const std::optional<size_t> more = letters_in(memory_, memory_.bytes_at(at));
      letters += more.value_or(0);
      if (more) continue;
      end_run(at);
      from = at + word;
    }
    end_run(to);
  });
}

}  // namespace locbench::native
