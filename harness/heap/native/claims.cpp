// What one pointer says of the bytes that it leads to, and whether that outweighs what is known.
#include "harness/heap/native/typer.hpp"

namespace locbench::native {
namespace {

using Extent = Reference::Extent;

/// A smaller block is no arena, unless pointers show that it is.
constexpr uint64_t least_arena = 256;

}  // namespace

bool Typer::is_plain(TypeId type) const {
  const Type& own = recording_.types[type];
  return own.kind != Type::Kind::pointer && !own.is_composite() && own.is_library;
}

void Typer::cover(uint64_t place, uint64_t bytes) {
  for (const uint64_t end = place + bytes; place < end;) {
    const uint64_t bits = std::min(64 - place % 64, end - place);
    covered_.get()[place / 64] |= (bits == 64 ? UINT64_MAX : (uint64_t{1} << bits) - 1)
                                  << place % 64;
    place += bits;
  }
}

uint64_t Typer::elements_that_fit(TypeId type, const char* bytes, uint64_t most) {
  if (walker_.plan_of(type).slots.empty()) return most;
  uint64_t count = 0;
  while (count < most && walker_.fit_of(type, bytes + count * size_of(type)).is_likely()) ++count;
  return count;
}

uint64_t Typer::elements_in_use(TypeId type, const char* bytes, uint64_t most) {
  if (is_plain(type)) return most;
  const uint64_t each = size_of(type);
  const uint64_t count = elements_that_fit(type, bytes, most);
  const size_t last = std::string_view(bytes, count * each).find_last_not_of('\0');
  return last != std::string_view::npos ? last / each + 1 : std::min<uint64_t>(count, 1);
}

Contents Typer::as_one(uint32_t block, TypeId type) {
  const uint64_t bytes = memory_.blocks[block].bytes;
  const Tail tail = walker_.tail_of(type);
  if (capacity_of(recording_, memory_.blocks[block], type) == 1 &&
      (tail.element == 0 || bytes == size_of(type)))
    return {type, 1, Form::array};
  if (tail.element == 0 || bytes < size_of(type)) return {};
  const uint64_t each = size_of(tail.element);
  const uint64_t first = tail.offset + (tail.offset + each <= size_of(type) ? each : 0);
  const uint64_t most = std::min<uint64_t>((bytes - std::min(bytes, first)) / each, UINT32_MAX);
  const uint64_t used =
      most > 0 ? elements_that_fit(tail.element, bytes_of(block) + first, most) : 0;
  // In an arena, other objects follow it.
  if (bytes > least_page && 2 * used < most &&
      !std::string_view(bytes_of(block) + first + used * each, each).starts_with('\0'))
    return {};
  return {type, static_cast<uint32_t>(used), Form::with_tail};
}

Contents Typer::as_array(uint32_t block, TypeId type) {
  const uint64_t bytes = memory_.blocks[block].bytes;
  const uint64_t each = size_of(type);
  if (const uint64_t buckets = std::bit_floor(bytes / (each + 1));
      recording_.facts[type].is_reordered && buckets >= 4 && buckets <= UINT32_MAX &&
      bytes == HashTable{buckets, each}.bytes()) {
    return {type, static_cast<uint32_t>(buckets), Form::buckets};
  }
  const uint64_t capacity = capacity_of(recording_, memory_.blocks[block], type);
  if (capacity == 0 || capacity > UINT32_MAX) return {};
  const uint64_t used = elements_in_use(type, bytes_of(block), capacity);
  const bool rest_is_blank =
      std::string_view(bytes_of(block), bytes).find_first_not_of('\0', used * each) ==
      std::string_view::npos;
  if (used == 0 || (2 * used < capacity && bytes > least_arena && !rest_is_blank)) return {};
  return {type, static_cast<uint32_t>(used), Form::array};
}

bool Typer::outweighs(uint32_t block, const Contents& wanted, Evidence evidence) {
  Contents& old = found_.blocks[block];
  if (!old.is_known()) return true;
  if (old.type == wanted.type && old.form == wanted.form) {
    const bool knows_better =
        evidence > old.evidence && (wanted.used != old.used || wanted.head != old.head);
    if (!knows_better) old.evidence = std::max(old.evidence, evidence);
    return knows_better;
  }
  if (is_plain(old.type) != is_plain(wanted.type))
    return is_plain(old.type) && evidence >= old.evidence;
  if (walker_.starts_with(old.type, wanted.type)) return false;
  if (walker_.starts_with(wanted.type, old.type)) return true;
  if (evidence != old.evidence) return evidence > old.evidence;
  if (evidence != Evidence::pointer || !recording_.types[old.type].is_composite() ||
      !recording_.types[wanted.type].is_composite() || wanted.used == 0 || old.used == 0) {
    return false;
  }
  const bool old_fits = walker_.fit_of(old.type, bytes_of(block) + old.head).is_clean();
  const bool new_fits = walker_.fit_of(wanted.type, bytes_of(block) + wanted.head).is_clean();
  old.is_disputed |= old_fits == new_fits;
  return new_fits && !old_fits;
}

void Typer::claim_whole(uint32_t block, Contents wanted, Evidence evidence) {
  if (!outweighs(block, wanted, evidence)) return;
  Contents& contents = found_.blocks[block];
  std::tie(contents.type, contents.used, contents.form, contents.head, contents.evidence) =
      std::tie(wanted.type, wanted.used, wanted.form, wanted.head, evidence);
  ++claims_;
  pending_.push_back({block});
  const uint64_t bytes = memory_.blocks[block].bytes;
  contents.is_open = is_plain(wanted.type) && bytes >= least_arena;
  if (contents.is_open || bytes < least_arena ||
      (wanted.form == Form::array && bytes != size_of(wanted.type)))
    return;
  // Of a page, only the header is taken.
  const uint64_t start = memory_.place_of(memory_.blocks[block].address);
  const Tail tail = wanted.form == Form::with_tail ? walker_.tail_of(wanted.type) : Tail{};
  uint64_t from = 0;
  // An earlier pointer to one of its own members doesn't make it an arena.
  const bool had_inner = contents.has_inner;
  contents.has_inner = false;
  const auto leave_open = [&](uint64_t offset, uint64_t end) {
    for (uint64_t at = offset; had_inner && !contents.has_inner && at < end; ++at)
      contents.has_inner = is_covered(start + at);
    if (offset > from) cover(start + from, offset - from);
    from = std::max(from, end);
    contents.is_open = true;
  };
  for (const Plan::Slot& slot : walker_.plan_of(wanted.type).slots) {
    if (slot.kind == Plan::Slot::Kind::open && wanted.form != Form::buckets)
      leave_open(slot.offset, slot.offset + size_of(slot.type));
  }
  if (tail.element != 0 && is_plain(tail.element)) leave_open(std::min(tail.offset, bytes), bytes);
  if (contents.is_open) leave_open(bytes, bytes);
}

void Typer::claim_inner(uint32_t block, InnerObjects objects, Evidence evidence) {
  Contents& contents = found_.blocks[block];
  const Block& own = memory_.blocks[block];
  const uint64_t each = size_of(objects.type);
  const uint64_t bytes = objects.count * each;
  if (!contents.is_open || bytes == 0 || bytes > own.end() - objects.address) return;
  const uint64_t place = memory_.place_of(objects.address);
  if (is_covered(place) && is_covered(place + bytes - 1)) return;
  for (const uint64_t at : {uint64_t{0}, bytes - each}) {
    const Fit fit = walker_.fit_of(objects.type, memory_.bytes_at(objects.address) + at);
    if (evidence == Evidence::guess ? !fit.is_clean() : !fit.is_likely() && fit.bad > 1) return;
    if (objects.count == 1) break;
  }
  cover(place, bytes);
  if (!contents.is_known()) {
    contents.is_mixed |= (contents.has_inner && contents.type != objects.type) ||
                         (objects.address - own.address) % each != 0;
    contents.type = objects.type;
  }
  contents.has_inner = true;
  ++claims_;
  found_.inner.push_back(objects);
  pending_.push_back({no_block, objects});
}

/// By its tag, or else the class that fits better than all others. The base itself without one.
TypeId Typer::derived_at(TypeId base, const char* bytes, uint64_t room, bool fills_the_room) {
  const auto has_room = [&](TypeId type) {
    return fills_the_room ? size_of(type) == room : size_of(type) <= room;
  };
  TypeId tagged = base;
  while (recording_.facts[tagged].tag_bytes == 0 && !recording_.types[tagged].fields.empty() &&
         recording_.types[tagged].fields[0].is_base) {
    tagged = recording_.types[tagged].fields[0].type;
  }
  if (const TypeFacts& facts = recording_.facts[tagged];
      facts.tag_offset + facts.tag_bytes <= room) {
    const uint64_t tag = number_in(bytes + facts.tag_offset, facts.tag_bytes);
    for (const auto& [kind, type] : facts.derived) {
      if (recording_.types[tagged].kind == Type::Kind::record && kind == tag && has_room(type) &&
          walker_.starts_with(type, base))
        return type;
    }
  }
  const auto rank = [&](TypeId type) {
    const Fit fit = walker_.fit_of(type, bytes);
    return std::pair(fit.is_clean() ? fit.good : -1, -static_cast<int64_t>(size_of(type)));
  };
  TypeId best = base;
  auto most = fills_the_room ? std::pair<int64_t, int64_t>(-1, 0) : rank(base);
  for (const TypeId type : derived_[base]) {
    if (!has_room(type)) continue;
    const auto own = rank(type);
    if (own > most) best = type;
    // Where the size doesn't tell two classes apart either, neither is known.
    if (own == most && fills_the_room) best = base;
    most = std::max(most, own);
  }
  return best;
}

void Typer::claim_one(uint32_t block, const Reference& one, Evidence evidence) {
  const Block& own = memory_.blocks[block];
  const Contents& old = found_.blocks[block];
  const uint64_t offset = one.address - own.address;
  const uint64_t room = own.end() - one.address;
  TypeId type = one.type;
  if (!old.is_open && (offset != 0 || old.type == type) && old.evidence >= evidence) return;
  if (offset == 0) {
    const Contents whole = as_one(block, type);
    if (whole.is_known() &&
        (evidence > Evidence::guess || walker_.fit_of(type, bytes_of(block)).is_clean()))
      return claim_whole(block, whole, evidence);
    if (!old.is_known() && size_of(type) < room) short_.push_back(one);
  } else if (offset <= 16 && offset >= 8 && room % size_of(type) == 0 &&
             room / size_of(type) <= UINT32_MAX &&
             number_in(memory_.bytes_at(one.address - 8)) == room / size_of(type)) {
    return claim_whole(block,
                       {type, static_cast<uint32_t>(room / size_of(type)), Form::array, evidence,
                        static_cast<uint8_t>(offset)},
                       evidence);
  }
  // A lone number or pointer in a block is no object of its own.
  if (size_of(type) > room || !old.is_open || is_plain(type)) return;
  // Nor is a struct around one, which a stale pointer would find in any bytes.
  if (offset != 0 && size_of(type) <= word && may_be_a_header(type)) return;
  if (!derived_[type].empty() && own.bytes >= least_page && !walker_.has_vptr(type))
    type = derived_at(type, memory_.bytes_at(one.address), room, false);
  claim_inner(block, {one.address, type, 1}, evidence);
}

/// The first array in an arena's page starts there too.
bool Typer::fills_its_block(const Reference& one, uint32_t block, uint64_t capacity) {
  const bool is_small = memory_.blocks[block].bytes < least_page;
  if (one.extent == Extent::counted)
    return one.capacity != 0 ? one.capacity == capacity
                             : is_small || one.length >= capacity / 8 || one.length == 0;
  if (one.extent != Extent::hinted || recording_.types[one.type].kind == Type::Kind::character ||
      !(is_small || one.length >= capacity / 4))
    return false;
  return one.length == 0
             ? capacity > 1
             : walker_.fit_of(one.type, bytes_of(block) + (one.length - 1) * size_of(one.type))
                   .is_likely();
}

void Typer::claim(Reference one, Evidence evidence) {
  const uint32_t block = memory_.block_at(one.address);
  if (block == no_block) return;
  const Block& own = memory_.blocks[block];
  const Type* type = &recording_.types[one.type];
  const bool is_one = one.extent == Extent::one || one.extent == Extent::hinted;
  if (is_one && own.end() - one.address >= 8 && (type->bytes == 0 || walker_.has_vptr(one.type))) {
    // Without a vtable that says so, it points to a further base or to what has been destroyed.
    one.type = walker_.class_at(number_in(memory_.bytes_at(one.address)));
    if (one.type == 0 || !walker_.has_vptr(one.type)) return;
    type = &recording_.types[one.type];
    evidence = Evidence::vtable;
  }
  if (type->bytes == 0 || one.length > UINT32_MAX) one = {one.address, one.type};
  if (type->bytes == 0) return;
  if (one.address - own.address < type->align && one.extent == Extent::one)
    one.address = own.address;
  const bool is_first = one.address == own.address;
  // An arena may align its chunks less than their types ask for.
  if (one.address % type->align != 0 && !is_first) return;
  const auto length = static_cast<uint32_t>(one.length);
  const uint64_t capacity = capacity_of(recording_, own, one.type);
  if (one.extent == Extent::buckets) {
    const HashTable table{one.length, type->bytes};
    if (one.address == own.address + table.control_offset() && own.bytes == table.bytes())
      claim_whole(block, {one.type, length, Form::buckets}, evidence);
  } else if (is_first && length <= capacity && capacity > 0 &&
             fills_its_block(one, block, capacity)) {
    claim_whole(block, {one.type, length, Form::array}, evidence);
  } else if (type->kind == Type::Kind::character) {
    Contents& contents = found_.blocks[block];
    contents.may_be_text = true;
    if (contents.is_open && own.bytes >= least_arena)
      texts_.push_back({one.address, one.type, one.extent == Extent::one ? 0 : length});
  } else if (one.extent != Extent::one && length != 1) {
    if (is_first && !found_.blocks[block].is_known()) short_.push_back(one);
    claim_inner(block, {one.address, one.type, length}, evidence);
  } else {
    claim_one(block, one, evidence);
  }
}

void Typer::reference(const Reference& one) {
  // A pointer to characters types nothing until all else is known.
  if (!one.is_doubtful ||
      (recording_.types[one.type].kind == Type::Kind::character && one.extent != Extent::counted))
    return claim(one, Evidence::pointer);
  const uint32_t block = memory_.block_at(one.address);
  const auto is_same = [&](const Reference& other) {
    return other.address == one.address && other.type == one.type;
  };
  constexpr size_t recent = 16;
  if (block != no_block && found_.blocks[block].is_open &&
      std::ranges::none_of(doubtful_ | std::views::reverse | std::views::take(recent), is_same))
    doubtful_.push_back(one);
}

}  // namespace locbench::native
