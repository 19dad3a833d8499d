// The records of an .hprof file, as HotSpot writes them. The JDK's heapDumper.cpp has the format.
#pragma once

#include <cstring>
#include <stdexcept>
#include <utility>
#include <vector>

#include <endian.h>

#include "corpora/json/input_file.hpp"

namespace locbench::jvm {

inline constexpr std::string_view hprof_mark = "JAVA PROFILE ";
/// Unpacked.
inline constexpr uint64_t largest_dump = uint64_t{256} << 30;

/// The file is no whole dump.
struct Damage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The format's own numbers.
enum class Basic : uint8_t {
  object = 2,
  boolean = 4,
  character,
  float32,
  float64,
  int8,
  int16,
  int32,
  int64
};

/// In the file, where a reference has 8 bytes.
constexpr uint32_t dumped_bytes(Basic type) {
  return type == Basic::object ? 8 : 1 << (static_cast<uint32_t>(type) % 4);
}

inline uint64_t big_endian(std::string_view bytes) {
  uint64_t value = 0;
  if (bytes.size() == sizeof value) {
    std::memcpy(&value, bytes.data(), sizeof value);
    return be64toh(value);
  }
  for (const unsigned char byte : bytes) value = value << 8 | byte;
  return value;
}

struct DumpedField {
  /// The id of a string.
  uint64_t name = 0;
  Basic type = Basic::object;
  /// Only of a static field.
  uint64_t value = 0;
};

struct DumpedClass {
  uint64_t base = 0;
  /// Its loader, signers and protection domain.
  std::vector<uint64_t> references;
  std::vector<DumpedField> statics;
  /// Its own, in the order of their values in an instance. Those of its base follow there.
  std::vector<DumpedField> fields;
};

struct Record {
  /// The last four are objects of the heap.
  enum class Kind : uint8_t {
    string,
    class_name,
    root,
    class_object,
    instance,
    object_array,
    basic_array
  };

  bool is_object() const { return kind >= Kind::class_object; }

  Kind kind = Kind::string;
  uint64_t id = 0;
  /// The class of an instance or of an array of objects, or the string that names a class.
  uint64_t other = 0;
  Basic element = Basic::object;
  /// Of an array.
  uint64_t length = 0;
};

/// All its functions throw Damage or InputError.
class Hprof {
 public:
  /// Starts at the file's beginning.
  explicit Hprof(InputFile& file);

  /// False at the end. It passes over whatever the last record has left unread.
  bool next(Record& record);
  /// Of the bytes of a string, of an instance's fields or of an array's elements.
  uint64_t unread() const { return unread_; }
  /// The next of those bytes. They last until the next call.
  std::string_view read(uint64_t bytes) {
    if (bytes > unread_) throw damage("an object has fewer bytes than its class has fields");
    unread_ -= bytes;
    return take(bytes);
  }
  /// Of the last `class_object`.
  DumpedClass& last_class() { return class_; }

  Damage damage(std::string_view cause) const;

 private:
  std::string_view take(uint64_t bytes) {
    if (bytes > block_.size()) return take_across_blocks(bytes);
    place_ += bytes;
    return std::exchange(block_, block_.substr(bytes)).substr(0, bytes);
  }
  uint64_t number(uint64_t bytes) { return big_endian(take(bytes)); }
  std::string_view take_across_blocks(uint64_t bytes);
  void skip(uint64_t bytes);
  bool fill();
  Basic basic();
  void read_class();
  void read_in_segment(Record& record);

  InputFile& file_;
  std::string_view block_;
  std::string joined_;
  uint64_t place_ = 0;
  uint64_t unread_ = 0;
  uint64_t segment_end_ = 0;
  bool has_whole_heap_ = false;
  bool has_heap_ = false;
  DumpedClass class_;
};

}  // namespace locbench::jvm
