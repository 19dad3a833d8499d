#include "harness/heap/v8/cheap_wins.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace locbench {

void WinSum::add(const Type& type, int64_t objects, int64_t bytes) {
  if (commonest_ == nullptr || objects > of_commonest_) {
    commonest_ = &type;
    of_commonest_ = objects;
  }
  objects_ += objects;
  bytes_ += bytes;
}

CheapWin WinSum::win(std::string_view kind, std::string property) const {
  return {kind, std::move(property), commonest_ != nullptr ? commonest_->name : "", objects_,
          bytes_};
}

std::string some_of(std::span<const std::string> names, std::string_view between) {
  return fmt::format("{}{}",
                     fmt::join(names.first(std::min(names.size(), most_listed_names)), between),
                     names.size() > most_listed_names ? ", ..." : "");
}

int64_t numbers_in(const Snapshot& heap, uint32_t array) {
  constexpr int64_t header_slots = 2;
  constexpr int64_t room_after_a_push = 17;
  const uint32_t elements = heap.is(array, Type::Kind::array) ? heap.follow(array, "elements") : 0;
  const int64_t room = heap.bytes_of(elements) / heap.slot_bytes - header_slots;
  return elements != 0 && room > 0 && room < room_after_a_push ? room : 0;
}

}  // namespace locbench
