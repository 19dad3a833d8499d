#include "harness/heap/native/walker.hpp"

#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/corpus.hpp"
#include "harness/heap/field_names.hpp"

namespace locbench::native {
namespace {

using Container = TypeFacts::Container;
using Kind = Type::Kind;

constexpr size_t most_places_of_a_type = 1 << 14;
constexpr size_t most_places = 1 << 24;
constexpr uint32_t deepest_overlay = 3;
constexpr size_t most_members = 64;
/// An array of plain numbers that is so long may be an arena's page.
constexpr uint64_t least_open_bytes = 256;

/// The field that counts what a pointer points to: `count` beside the only pointer, or `n_args` or
/// `args_len` beside `args`.
const HeapField* length_beside(const std::vector<Type>& types, const Type& holder,
                               const HeapField& pointer) {
  const auto pointers = std::ranges::count_if(holder.fields, [&](const HeapField& field) {
    return types[field.type].kind == Kind::pointer && types[field.type].element != 0;
  });
  const auto letters = [](std::string_view name) {
    std::vector<std::string> words = words_of(name);
    if (words.size() > 1 && (words[0] == "m" || words[0] == "my")) words.erase(words.begin());
    return fmt::format("{}", fmt::join(words, ""));
  };
  const std::string own = letters(pointer.name);
  // Where a record has both, `size` is the capacity.
  for (const std::string count : {"len", "length", "count", "used", "num", "n", "size"}) {
    for (const HeapField& field : holder.fields) {
      if (types[field.type].kind != Kind::number || field.bits != 0 ||
          types[field.type].bytes > word)
        continue;
      const std::string name = letters(field.name);
      if (name == count + own || name == own + count ||
          (name == count && pointers == 1 && holder.fields.size() <= 5))
        return &field;
    }
  }
  return nullptr;
}

}  // namespace

Tail find_tail(const std::vector<Type>& types, TypeId id) {
  const Type& type = types[id];
  if (type.kind != Kind::record || type.fields.empty()) return {};
  const HeapField& last =
      *std::ranges::max_element(type.fields.rbegin(), type.fields.rend(), {}, &HeapField::offset);
  const Type& own = types[last.type];
  if (own.kind == Kind::array && own.bytes <= types[own.element].bytes &&
      types[own.element].bytes > 0)
    return {own.element, last.offset};
  const Tail inner = find_tail(types, last.type);
  return {inner.element, last.offset + inner.offset};
}

Walker::Walker(const Recording& recording, std::vector<Place>& places)
    : recording_(recording),
      types_(recording.types),
      places_(places),
      whole_plans_(types_.size()),
      tails_(types_.size()) {}

Plan& Walker::plan_of(TypeId type) {
  if (whole_plans_[type] == nullptr) whole_plans_[type] = &new_plan(type, {0, 0, type}, type, 0);
  return *whole_plans_[type];
}

Plan& Walker::new_plan(TypeId type, Place place, TypeId node, uint32_t overlays) {
  if (places_.size() > most_places)
    throw InputError(fmt::format(
        "the heap's types have over {} fields in all, which is the most that locbench reads",
        most_places));
  Plan& plan =
      plans_.emplace_back(Plan{type, {}, static_cast<uint32_t>(places_.size()), 0, overlays});
  add_slots(plan, place, 0, node);
  plan.end_place = places_.size();
  return plan;
}

void Walker::add_slots(Plan& plan, Place own, uint64_t offset, TypeId node) {
  const Type& type = types_[own.type];
  const TypeFacts& facts = recording_.facts[own.type];
  const auto place = static_cast<uint32_t>(places_.size());
  const bool is_plain = type.is_library && !type.is_composite() && type.kind != Kind::pointer;
  if (!is_plain || place == plan.first_place) places_.push_back(own);
  const auto add = [&](Slot::Kind kind, uint64_t bytes, size_t inner = 0) {
    if (bytes <= type.bytes)
      plan.slots.push_back({kind, 0, own.type, place, node, offset, 0, std::vector<Plan*>(inner)});
  };
  if (facts.container == Container::nodes) node = facts.content;
  if (facts.container != Container::none && facts.container != Container::nodes) {
    add(Slot::Kind::container, facts.container == Container::short_string
                                   ? 3 * word
                                   : std::ranges::max(facts.offsets) + word);
  } else if (type.kind == Kind::pointer) {
    // A container's links point to a base of its nodes.
    const bool is_link = node != 0 && types_[type.element].kind == Kind::record &&
                         types_[node].is_library && types_[type.element].is_library &&
                         types_[type.element].name.find("_node") != std::string::npos &&
                         starts_with(node, type.element);
    node = is_link ? node : type.element;
    add(Slot::Kind::pointer, word);
  } else if (type.kind == Kind::boolean) {
    add(Slot::Kind::flag, 1);
  } else if (type.kind == Kind::array && types_[type.element].bytes > 0) {
    const Type& element = types_[type.element];
    if (element.is_composite() || element.kind == Kind::pointer || !element.is_library) {
      add(Slot::Kind::repeat, 0, 1);
    } else {
      add(Slot::Kind::open, least_open_bytes);
    }
  } else if (type.kind == Kind::variant) {
    add(Slot::Kind::variant, facts.tag_offset + facts.tag_bytes, type.fields.size());
  } else if (type.kind == Kind::overlay && plan.overlays < deepest_overlay) {
    add(Slot::Kind::overlay, 0, std::min(type.fields.size(), most_members));
    // Such as `union { max_align_t align; char bytes[4096]; }`.
    if (std::ranges::any_of(type.fields, [&](const HeapField& one) {
          return types_[one.type].kind == Kind::array &&
                 types_[types_[one.type].element].kind == Kind::character;
        })) {
      add(Slot::Kind::open, 4 * least_open_bytes);
    }
  } else if (type.kind == Kind::record) {
    add_fields(plan, place, offset, node);
  }
}

void Walker::add_fields(Plan& plan, uint32_t place, uint64_t offset, TypeId node) {
  const TypeId id = places_[place].type;
  const Type& type = types_[id];
  const auto fits = [&](const HeapField& field) {
    return field.offset + types_[field.type].bytes <= type.bytes;
  };
  for (uint32_t at = 0;
       at < type.fields.size() && places_.size() - plan.first_place < most_places_of_a_type; ++at) {
    const HeapField& field = type.fields[at];
    const Type& own = types_[field.type];
    if (field.bits != 0 || own.bytes == 0 || !fits(field) ||
        (own.kind == Kind::record && own.fields.empty() && own.bytes == 1))
      continue;
    const size_t had = plan.slots.size();
    add_slots(plan, {place, at, field.type}, offset + field.offset, node);
    if (own.kind == Kind::overlay && plan.slots.size() > had) {
      if (const HeapField* tag = tag_of(types_, type); tag != nullptr && fits(*tag)) {
        plan.slots[had].length_offset = offset + tag->offset;
        plan.slots[had].length_bytes = types_[tag->type].bytes;
      }
    }
    if (own.kind != Kind::pointer || plan.slots.size() == had) continue;
    Slot& slot = plan.slots.back();
    if (field.name.starts_with("_vptr")) {
      slot.kind = Slot::Kind::vptr;
    } else if (const HeapField* length = type.is_library || own.element == id
                                             ? nullptr
                                             : length_beside(types_, type, field);
               length != nullptr && fits(*length)) {
      slot.length_offset = offset + length->offset;
      slot.length_bytes = types_[length->type].bytes;
    }
  }
}

Plan& Walker::inner_plan(const Plan& outer, Slot& slot, uint32_t field) {
  if (slot.inner[field] != nullptr) return *slot.inner[field];
  const Type& type = types_[slot.type];
  TypeId own = slot.kind == Slot::Kind::repeat ? type.element : type.fields[field].type;
  if (slot.kind != Slot::Kind::repeat &&
      (types_[own].bytes > type.bytes || type.fields[field].bits != 0))
    own = 0;
  const uint32_t overlays =
      outer.overlays + (slot.kind == Slot::Kind::overlay && slot.inner.size() > 2 ? 1 : 0);
  return *(slot.inner[field] = &new_plan(own, {slot.place, field, own}, slot.node, overlays));
}

Tail Walker::tail_of(TypeId type) const {
  if (!tails_[type]) tails_[type] = find_tail(types_, type);
  return *tails_[type];
}

TypeId Walker::class_at(uint64_t first_word) const {
  const auto& vtables = recording_.vtables;
  if (vtables.empty() || first_word < vtables.front().first || first_word > vtables.back().first)
    return 0;
  const auto found = std::ranges::lower_bound(vtables, std::pair(first_word, TypeId{0}));
  return found->first == first_word ? found->second : 0;
}

bool Walker::has_vptr(TypeId type) {
  const std::vector<Slot>& slots = plan_of(type).slots;
  if (slots.empty() || slots[0].kind != Slot::Kind::vptr || slots[0].offset != 0) return false;
  // Not if that is a member's.
  for (uint32_t at = places_[slots[0].place].parent; at != 0 && places_[at].parent != 0;
       at = places_[at].parent) {
    if (!types_[places_[places_[at].parent].type].fields[places_[at].field].is_base) return false;
  }
  return true;
}

bool Walker::starts_with(TypeId outer, TypeId inner) const {
  // Of the fields at the start, only the largest can be more than empty.
  while (outer != inner && outer != 0) {
    const Type& type = types_[outer];
    outer = type.kind == Kind::array ? type.element : 0;
    for (const HeapField& field : type.fields) {
      if (field.offset == 0 && field.type == inner) return true;
      if (field.offset == 0 && types_[field.type].bytes > types_[outer].bytes) outer = field.type;
    }
  }
  return outer == inner;
}

std::optional<Reference> Walker::content_of(const Slot& slot, const char* bytes) const {
  const TypeFacts& facts = recording_.facts[slot.type];
  const uint64_t first = number_in(bytes + facts.offsets[0]);
  const uint64_t second = number_in(bytes + facts.offsets[1]);
  const uint64_t each = std::max<uint64_t>(types_[facts.content].bytes, 1);
  Reference content{first, facts.content, slot.place, Reference::Extent::counted, second};
  if (facts.container == Container::pointers) {
    const uint64_t limit = number_in(bytes + facts.offsets[2]);
    if (first > second || second > limit || (limit - first) % each != 0) return std::nullopt;
    content.length = (second - first) / each;
    content.capacity = (limit - first) / each;
  } else if (facts.container == Container::short_string) {
    const bool is_long = (first & 1) != 0;
    content.address = is_long ? number_in(bytes + 2 * word) : 0;
    content.length = is_long ? number_in(bytes + word) : (first & 0xFF) / 2;
    if (!is_long && (content.length + 1) * each > 3 * word) return std::nullopt;
  } else if (facts.container == Container::buckets) {
    if (!std::has_single_bit(second + 1)) return std::nullopt;
    content = {second != 0 ? first : 0,    facts.content, slot.place,
               Reference::Extent::buckets, second + 1,    second + 1};
  } else if (facts.container == Container::dynamic) {
    content = {first, class_at(second), slot.place};
  }
  if (content.length > largest_heap / each || content.capacity > largest_heap / each)
    return std::nullopt;
  // Rust's empty containers point to a small number.
  if (content.length == 0 && content.address <= 0xFFFF) content.address = 0;
  if (content.address == 0 && content.length > 0 && facts.container == Container::counted)
    return std::nullopt;
  return content;
}

Plan* Walker::case_of(const Plan& outer, Slot& slot, const char* bytes) {
  const TypeFacts& facts = recording_.facts[slot.type];
  const uint64_t tag = number_in(bytes + facts.tag_offset, facts.tag_bytes);
  const std::vector<HeapField>& cases = types_[slot.type].fields;
  const auto is_tagged = [&](const HeapField& one) { return !one.is_default && one.tag == tag; };
  auto selected = tag < cases.size() && is_tagged(cases[tag])
                      ? cases.begin() + static_cast<ptrdiff_t>(tag)
                      : std::ranges::find_if(cases, is_tagged);
  if (selected == cases.end()) selected = std::ranges::find(cases, true, &HeapField::is_default);
  return selected != cases.end() ? &inner_plan(outer, slot, selected - cases.begin()) : nullptr;
}

uint64_t Walker::best_members(const Plan& outer, Slot& slot, const char* holder, bool learns) {
  constexpr size_t most_tags = 1024;
  const char* bytes = holder + slot.offset;
  const uint64_t tag = number_in(holder + slot.length_offset, slot.length_bytes);
  for (const auto& [kind, field] : recording_.facts[slot.type].derived) {
    if (kind == tag && slot.length_bytes > 0 && field < slot.inner.size() &&
        fit_of(inner_plan(outer, slot, field), bytes).is_likely())
      return uint64_t{1} << field;
  }
  std::vector<int64_t>* earlier = nullptr;
  if (slot.length_bytes > 0 && (slot.fits.size() < most_tags || slot.fits.contains(tag)))
    earlier = &slot.fits.try_emplace(tag, slot.inner.size()).first->second;
  uint64_t best = 0;
  int64_t most = INT64_MIN;
  for (uint32_t field = 0; field < slot.inner.size(); ++field) {
    Plan& member = inner_plan(outer, slot, field);
    if (types_[member.type].bytes == 0) continue;
    const Fit fit = slot.inner.size() == 1 ? Fit{} : fit_of(member, bytes);
    const int64_t own = fit.is_likely() ? fit.good - fit.bad : -4 * fit.bad;
    const int64_t score = own + (earlier != nullptr ? (*earlier)[field] : 0);
    if (earlier != nullptr && learns) (*earlier)[field] = score;
    if (!fit.is_likely() || score < most) continue;
    // Where none has a pointer to show, the first will do.
    if (score > most) best = 0;
    if (best == 0 || fit.good > 0) best |= uint64_t{1} << field;
    most = score;
  }
  return best;
}

/// For a pointer to where an object of its type could start. A size and a site may agree with it.
int Walker::score_of_start(const Reference& reference, const Block& block) const {
  const Type& type = types_[reference.type];
  if (type.kind == Kind::character) {
    const std::string_view text(recording_.memory.bytes_at(reference.address),
                                std::min(word, block.end() - reference.address));
    const std::string_view start = text.substr(0, text.find('\0'));
    const bool is_text =
        std::ranges::all_of(
            start, [](unsigned char byte) { return byte >= ' ' || std::isspace(byte) != 0; }) &&
        (text.size() < word || start.size() > 6 || !is_mapped(number_in(text.data(), text.size())));
    return !is_text ? 0 : start.empty() ? 1 : 2;
  }
  if (reference.address != block.address) return 1;
  const std::vector<Site::Candidate>& named = recording_.sites[block.site].candidates;
  const int by_site = !named.empty() && named[0].type == reference.type ? 2 : 0;
  if (block.bytes == type.bytes * std::max<uint64_t>(reference.capacity, 1) ||
      tail_of(reference.type).element != 0)
    return 3 + by_site;
  return (reference.extent == Reference::Extent::counted ? 2 : 1) + by_site;
}

bool Walker::is_mapped(uint64_t address) const {
  const auto& space = recording_.address_space;
  const auto after = std::ranges::upper_bound(space, std::pair(address, UINT64_MAX));
  return after != space.begin() && address <= after[-1].second;
}

void Walker::add_fit(const Reference& reference, Fit& fit) const {
  const Memory& memory = recording_.memory;
  const Type& type = types_[reference.type];
  const uint32_t at = memory.block_at(reference.address);
  if (at == no_block) {
    fit.bad += is_mapped(reference.address) ? 0 : 1;
    return;
  }
  const Block& block = memory.blocks[at];
  const bool is_counted = reference.extent == Reference::Extent::counted;
  const uint64_t least = type.bytes * (is_counted ? reference.length : 1);
  if (reference.extent == Reference::Extent::buckets || type.bytes == 0) {
    ++fit.good;
  } else if ((reference.address % type.align != 0 && reference.address != block.address) ||
             least > block.end() - reference.address) {
    // The lowest bits of a pointer may be a tag, and a union may be allocated for one member.
    fit.bad += reference.address - block.address < type.align &&
                       (is_counted || type.kind != Kind::overlay) && least > block.bytes
                   ? 1
                   : 0;
  } else {
    fit.good += score_of_start(reference, block);
  }
}

Fit Walker::fit_of(Plan& plan, const char* bytes) {
  struct Judge : Visitor {
    void reference(const Reference& one) { walker->add_fit(one, fit); }
    void judge(bool is_good) { ++(is_good ? fit.good : fit.bad); }

    const Walker* walker = nullptr;
    Fit fit;
  } judge{{}, this};
  walk(plan, bytes, judge);
  return judge.fit;
}

}  // namespace locbench::native
