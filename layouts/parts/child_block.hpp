// A location's named children in one block of exactly their size, as in rbs since 3.5.
//
//   | length 16 | capacity 16 | required, a bit each 32 | name | range | name | range | ...
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <type_traits>

#include "layouts/records.hpp"

namespace locbench {

/// One pointer, which is null where there are no children.
template <class Name, class Bounds>
class ChildBlock {
 public:
  static constexpr size_t most_children = 32;

  struct Entry {
    Name name;
    Bounds range;
  };

  void assign(std::span<const NamedChild> children, auto bounds_of) {
    if (children.empty()) return;
    if (children.size() > most_children) refuse_input("a node has over 32 named children");
    const auto count = static_cast<uint16_t>(children.size());
    header_.reset(new (::operator new(sizeof(Header) + count * sizeof(Entry))) Header{0, count, 0});
    for (const NamedChild& child : children) {
      header_->required |= uint32_t{child.required} << header_->length;
      new (entries() + header_->length++) Entry{raw(child.name), bounds_of(child)};
    }
  }

  const Bounds* find(ChildName name) const {
    if (!header_) return nullptr;
    for (const Entry& entry : std::span(entries(), header_->length)) {
      if (entry.name == raw(name)) return &entry.range;
    }
    return nullptr;
  }

 private:
  struct Header {
    uint16_t length;
    uint16_t capacity;
    uint32_t required;
  };
  static_assert(sizeof(Header) == 8 && sizeof(Header) % alignof(Entry) == 0);
  static_assert(std::is_trivially_destructible_v<Entry>);

  struct Free {
    void operator()(Header* header) const { ::operator delete(header); }
  };

  Entry* entries() const { return reinterpret_cast<Entry*>(header_.get() + 1); }

  std::unique_ptr<Header, Free> header_;
};

}  // namespace locbench
