// A recording's file, in version 2: the mark, the version, a header of LEB128 numbers and counted
// strings in the order of `members`, the number of threads (which version 1 lacks), the blocks, the
// stored memory, and the CRC-32 of all that.
#include "harness/heap/native/recording.hpp"

#include <bit>

#include <fmt/format.h>
#include <zlib.h>

#include "corpora/corpus.hpp"
#include "harness/heap/field_names.hpp"

namespace locbench::native {
namespace {

constexpr uint64_t format_version = 2;
constexpr uint64_t largest_type = uint64_t{1} << 36;

struct Damaged : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// clang-format off
auto members(HeapField& f) { return std::tie(f.name, f.type, f.align, f.offset, f.tag, f.is_default, f.is_base, f.first_bit, f.bits); }
auto members(Type& t) { return std::tie(t.name, t.kind, t.align, t.bytes, t.element, t.fields, t.aliases, t.is_library); }
auto members(TypeFacts& t) { return std::tie(t.container, t.content, t.offsets[0], t.offsets[1], t.offsets[2], t.can_grow, t.is_string, t.is_reordered, t.overlaps_cases, t.lends_tail, t.spare_values, t.tag_offset, t.tag_bytes, t.derived); }
auto members(Site::Candidate& c) { return std::tie(c.type, c.may_be_array, c.is_requested); }
auto members(Site& s) { return std::tie(s.name, s.origin, s.candidates, s.is_mapping); }
auto members(Variable& v) { return std::tie(v.name, v.type, v.is_global, v.address, v.bytes); }
auto members(TextCounts& t) { return std::tie(t.files, t.bytes, t.lines, t.gone_files); }
auto members(Recording& r) { return std::tie(r.program, r.moment, r.status, r.is_child, r.peak_bytes, r.text, r.types, r.facts, r.sites, r.variables, r.vtables, r.address_space); }
// clang-format on
template <class First, class Second>
auto members(std::pair<First, Second>& pair) {
  return std::tie(pair.first, pair.second);
}

template <class T>
void put(std::string& out, T& value) {
  if constexpr (std::is_scalar_v<T>) {
    auto number = static_cast<uint64_t>(value);
    for (; number >= 0x80; number >>= 7) out += static_cast<char>(number | 0x80);
    out += static_cast<char>(number);
  } else if constexpr (requires { value.size(); }) {
    size_t size = value.size();
    put(out, size);
    if constexpr (std::is_same_v<T, std::string>) {
      out += value;
    } else {
      for (auto& element : value) put(out, element);
    }
  } else {
    std::apply([&](auto&... parts) { (put(out, parts), ...); }, members(value));
  }
}

uint32_t checksum_after(uint32_t earlier, std::string_view bytes) {
  if (bytes.empty()) return earlier;
  return crc32_z(earlier, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// No count that it reads makes it allocate much more than the file has given.
class Reader {
 public:
  explicit Reader(std::streambuf& file) : file_(file) {}

  void read(std::span<char> bytes) {
    if (file_.sgetn(bytes.data(), std::ssize(bytes)) != std::ssize(bytes))
      throw Damaged("it is cut short");
    checksum = checksum_after(checksum, {bytes.data(), bytes.size()});
  }

  template <class Items>
  void read_many(Items& items, uint64_t count) {
    constexpr uint64_t step = 1 << 16;
    for (uint64_t had = 0; had < count; had += step) {
      const uint64_t more = std::min(count - had, step);
      items.resize(had + more);
      read({reinterpret_cast<char*>(&items[had]), more * sizeof items[0]});
    }
  }

  uint64_t number() {
    uint64_t number = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      char byte = 0;
      read({&byte, 1});
      number |= static_cast<uint64_t>(byte & 0x7F) << shift;
      if ((byte & 0x80) == 0) return number;
    }
    throw Damaged("a number is too long");
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      value = static_cast<T>(number());
    } else if constexpr (std::is_same_v<T, std::string>) {
      read_many(value, number());
    } else if constexpr (requires { value.size(); }) {
      value.clear();
      for (uint64_t left = number(); left > 0; --left) get(value.emplace_back());
    } else {
      std::apply([&](auto&... parts) { (get(parts), ...); }, members(value));
    }
  }

  uint32_t checksum = 0;

 private:
  std::streambuf& file_;
};

void require(bool holds, const char* otherwise) {
  if (!holds) throw Damaged(otherwise);
}

/// How deeply it embeds other types. `depths` has 0 for those that are not yet known.
size_t depth_of(const Recording& recording, TypeId id, size_t above, std::vector<size_t>& depths) {
  require(above + depths[id] <= deepest_type, "its types nest too deeply");
  if (depths[id] != 0) return depths[id];
  const Type& type = recording.types[id];
  size_t below =
      type.kind == Type::Kind::array ? depth_of(recording, type.element, above + 1, depths) : 0;
  for (const HeapField& field : type.fields)
    below = std::max(below, depth_of(recording, field.type, above + 1, depths));
  return depths[id] = below + 1;
}

void check_types(const Recording& recording) {
  const std::vector<Type>& types = recording.types;
  const auto known = [&](TypeId id) -> const Type& {
    require(id < types.size(), "it refers to a type that it lacks");
    return types[id];
  };
  require(!types.empty() && types[0].bytes == 0 && types[0].fields.empty() &&
              recording.facts.size() == types.size(),
          "its list of types is wrong");
  for (TypeId id = 0; id < types.size(); ++id) {
    const Type& type = types[id];
    const TypeFacts& facts = recording.facts[id];
    require(type.kind <= Type::Kind::variant && std::has_single_bit(type.align) &&
                type.bytes <= largest_type && facts.container <= TypeFacts::Container::dynamic &&
                facts.tag_bytes <= sizeof(uint64_t) && facts.tag_offset <= largest_type &&
                std::ranges::max(facts.offsets) <= largest_type,
            "a type is impossible");
    known(type.element);
    known(facts.content);
    for (const auto& [kind, derived] : facts.derived)
      known(type.kind == Type::Kind::overlay ? 0 : derived);
    for (const HeapField& field : type.fields) {
      known(field.type);
      require(field.offset <= type.bytes && (field.align == 0 || std::has_single_bit(field.align)),
              "a field lies outside its type");
    }
  }
  std::vector<size_t> depths(types.size());
  for (TypeId id = 0; id < types.size(); ++id) depth_of(recording, id, 0, depths);
  for (const Site& site : recording.sites) {
    require(site.origin < recording.sites.size(), "it refers to a site that it lacks");
    for (const Site::Candidate& candidate : site.candidates) known(candidate.type);
  }
  for (const Variable& variable : recording.variables) known(variable.type);
  for (const auto& [address, type] : recording.vtables) known(type);
  require(
      std::ranges::is_sorted(recording.vtables) && std::ranges::is_sorted(recording.address_space),
      "its addresses are out of order");
}

std::vector<Block> read_blocks(Reader& reader, const Recording& recording) {
  const uint64_t count = reader.number();
  require(count <= most_blocks, "it has more blocks than locbench reads");
  std::vector<Block> blocks;
  reader.read_many(blocks, count);
  blocks.shrink_to_fit();
  uint64_t free_from = 1;
  for (const Block& block : blocks) {
    require(block.address >= free_from && block.address < uint64_t{1} << 56 &&
                block.site < recording.sites.size(),
            "a block is impossible");
    free_from = std::max(block.end(), block.address + 1);
  }
  return blocks;
}

}  // namespace

const HeapField* tag_of(const std::vector<Type>& types, const Type& holder) {
  const auto rank = [&](const HeapField& field) {
    const Type& own = types[field.type];
    const bool is_enum = own.kind == Type::Kind::enumeration;
    if (field.bits != 0 || own.bytes > word ||
        !(is_enum || own.kind == Type::Kind::number || own.kind == Type::Kind::character))
      return 0;
    return (FieldName(field.name).names_kind ? 2 : 0) + (is_enum ? 1 : 0);
  };
  const auto best = std::ranges::max_element(holder.fields, {}, rank);
  return best != holder.fields.end() && rank(*best) > 0 ? &*best : nullptr;
}

std::vector<std::string_view> parts_of(Recording& recording, std::string& header) {
  const std::vector<Block>& blocks = recording.memory.blocks;
  header = std::string(recording_mark);
  for (uint64_t number : {format_version, uint64_t{recording.allocator == Runtime::jemalloc}})
    put(header, number);
  put(header, recording);
  put(header, recording.threads);
  size_t count = blocks.size();
  put(header, count);
  const size_t header_bytes = header.size();
  // The checksum follows the header here, and ends the file.
  header += std::string(sizeof(uint32_t), 0);
  std::vector<std::string_view> parts{
      {header.data(), header_bytes},
      {reinterpret_cast<const char*>(blocks.data()), std::span(blocks).size_bytes()},
      {recording.memory.stored().data(), recording.memory.stored().size()}};
  uint32_t checksum = 0;
  for (const std::string_view part : parts) checksum = checksum_after(checksum, part);
  std::memcpy(&header[header_bytes], &checksum, sizeof checksum);
  parts.emplace_back(&header[header_bytes], sizeof checksum);
  return parts;
}

Recording read_recording(std::streambuf& file, const std::string& name, uint64_t most_bytes) try {
  Reader reader(file);
  std::string mark;
  reader.read_many(mark, recording_mark.size());
  require(mark == recording_mark, "it doesn't start as a recording does");
  const uint64_t version = reader.number();
  if (version == 0 || version > format_version) {
    throw InputError(
        fmt::format("{}: this recording is of version {}, and this locbench reads up to version "
                    "{}; use a later one",
                    name, version, format_version));
  }
  Recording recording{.allocator = reader.number() != 0 ? Runtime::jemalloc : Runtime::glibc};
  reader.get(recording);
  if (version >= 2) reader.get(recording.threads);
  check_types(recording);
  std::vector<Block> blocks = read_blocks(reader, recording);
  require(stored_bytes_of(blocks) <= most_bytes, "its blocks are larger than the file");
  recording.memory = Memory(std::move(blocks));
  reader.read(recording.memory.stored());
  recording.checksum = reader.checksum;
  std::array<char, sizeof(uint32_t)> stored{};
  reader.read(stored);
  require(recording.checksum == std::bit_cast<uint32_t>(stored) &&
              file.sgetc() == std::streambuf::traits_type::eof(),
          "its bytes are not those that were written");
  return recording;
} catch (const Damaged& damaged) {
  throw InputError(fmt::format(
      "{}: the recording is damaged: {}; copy it again as a binary file, or record again", name,
      damaged.what()));
}

}  // namespace locbench::native
