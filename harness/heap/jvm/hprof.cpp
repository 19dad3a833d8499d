#include "harness/heap/jvm/hprof.hpp"

#include <array>

#include <fmt/format.h>

#include "corpora/corpus.hpp"

namespace locbench::jvm {
namespace {

constexpr uint64_t id_bytes = 8;
constexpr uint64_t serial_bytes = 4;

enum Tag : uint8_t {
  string = 0x01,
  load_class = 0x02,
  heap = 0x0C,
  segment = 0x1C,
  heap_end = 0x2C
};
enum SegmentTag : uint8_t { class_dump = 0x20, instance_dump, object_array_dump, basic_array_dump };

/// What a root has after its object's id, or nothing if the tag is no root's.
std::optional<uint64_t> root_bytes(uint64_t tag) {
  constexpr auto by_tag = std::to_array<uint8_t>({0, 8, 8, 8, 4, 0, 4, 0, 8});
  if (tag == 0xFF) return 0;
  return tag > 0 && tag < by_tag.size() ? std::optional(by_tag.at(tag)) : std::nullopt;
}

void check_size(const InputFile& file, uint64_t size) {
  if (size <= largest_dump) return;
  throw InputError(fmt::format(
      "{}: larger than {} GiB, which is the most that locbench reads; dump a run on less source",
      file.name(), largest_dump >> 30));
}

}  // namespace

Hprof::Hprof(InputFile& file) : file_(file) {
  file.rewind();
  const std::string version(take(hprof_mark.size() + sizeof "1.0.2"));
  check_size(file, file.size().value_or(0));
  if (!version.starts_with(hprof_mark)) throw damage("it is no heap dump");
  if (number(4) != id_bytes || version.find("1.0.3") != version.npos) {
    throw InputError(
        fmt::format("{}: this dump is from Android or a 32-bit JVM, and locbench knows only the "
                    "objects of 64-bit HotSpot; run the program there",
                    file.name()));
  }
  skip(sizeof(uint64_t));
}

Damage Hprof::damage(std::string_view cause) const {
  return Damage(fmt::format("at byte {}: {}", place_, cause));
}

bool Hprof::fill() {
  if (block_.empty()) block_ = file_.next_block();
  check_size(file_, place_ + block_.size());
  return !block_.empty();
}

std::string_view Hprof::take_across_blocks(uint64_t bytes) {
  for (joined_.clear(); joined_.size() < bytes;) {
    if (!fill()) throw damage("it is cut short");
    joined_ += take(std::min(bytes - joined_.size(), block_.size()));
  }
  return joined_;
}

void Hprof::skip(uint64_t bytes) {
  while (bytes > block_.size()) {
    bytes -= take(block_.size()).size();
    if (!fill()) throw damage("it is cut short");
  }
  take(bytes);
}

Basic Hprof::basic() {
  const auto type = static_cast<Basic>(number(1));
  if (type != Basic::object && (type < Basic::boolean || type > Basic::int64))
    throw damage("a field or an array has an unknown type");
  return type;
}

void Hprof::read_class() {
  class_ = {number(id_bytes), {number(id_bytes), number(id_bytes), number(id_bytes)}};
  // Two reserved ids, and the size of an instance in the file.
  skip(2 * id_bytes + 4);
  for (uint64_t constants = number(2); constants > 0; --constants) {
    skip(2);
    skip(dumped_bytes(basic()));
  }
  for (uint64_t left = number(2); left > 0; --left) {
    DumpedField& field = class_.statics.emplace_back(DumpedField{number(id_bytes), basic()});
    field.value = number(dumped_bytes(field.type));
  }
  for (uint64_t left = number(2); left > 0; --left)
    class_.fields.push_back({number(id_bytes), basic()});
}

void Hprof::read_in_segment(Record& record) {
  const uint64_t tag = number(1);
  record = {Record::Kind::root, number(id_bytes)};
  if (tag >= class_dump && tag <= basic_array_dump) skip(serial_bytes);
  if (tag == instance_dump) {
    record.kind = Record::Kind::instance;
    record.other = number(id_bytes);
    unread_ = number(4);
  } else if (tag == class_dump) {
    record.kind = Record::Kind::class_object;
    read_class();
  } else if (tag == object_array_dump || tag == basic_array_dump) {
    const bool of_objects = tag == object_array_dump;
    record.kind = of_objects ? Record::Kind::object_array : Record::Kind::basic_array;
    record.length = number(4);
    record.other = of_objects ? number(id_bytes) : 0;
    record.element = of_objects ? Basic::object : basic();
    unread_ = record.length * dumped_bytes(record.element);
  } else if (const auto rest = root_bytes(tag)) {
    unread_ = *rest;
  } else {
    throw damage(fmt::format("the heap has a record of the unknown kind {}", tag));
  }
  if (place_ + unread_ > segment_end_) throw damage("a record is longer than its part of the heap");
}

bool Hprof::next(Record& record) {
  for (skip(std::exchange(unread_, 0)); place_ >= segment_end_;) {
    if (!fill()) {
      if (has_whole_heap_) return false;
      throw damage("it is cut short");
    }
    const uint64_t tag = number(1);
    // The time since the dump began.
    skip(4);
    const uint64_t length = number(4);
    if (tag == string && length >= id_bytes) {
      record = {Record::Kind::string, number(id_bytes)};
      unread_ = length - id_bytes;
      return true;
    }
    if (tag == load_class && length == 2 * (serial_bytes + id_bytes)) {
      skip(serial_bytes);
      record = {Record::Kind::class_name, number(id_bytes)};
      skip(serial_bytes);
      record.other = number(id_bytes);
      return true;
    }
    const bool is_heap = tag == heap || tag == segment;
    if (is_heap && has_whole_heap_) throw damage("it has more than one heap");
    has_whole_heap_ |= tag == heap || (tag == heap_end && has_heap_);
    has_heap_ |= is_heap;
    segment_end_ = place_ + length;
    if (!is_heap) skip(length);
  }
  read_in_segment(record);
  return true;
}

}  // namespace locbench::jvm
