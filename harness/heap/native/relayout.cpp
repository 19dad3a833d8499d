#include "harness/heap/native/relayout.hpp"

#include <numeric>

#include "harness/heap/members.hpp"

namespace locbench::native {
namespace {

TypeSize extent_of(const PlainData& data) {
  return {data.bytes, data.align, data.bytes, {data.is_pointer ? 1U : 0U, 0, data.bytes}};
}

/// rustc's order for the fields of a struct. It groups them by alignment, and moves the largest
/// niche towards the start or the end. After a tag, the groups rise instead.
TypeSize reordered(const std::vector<TypeSize>& fields, uint64_t tag_bytes, bool niche_at_end,
                   std::vector<uint64_t>* offsets = nullptr) {
  uint64_t widest = 1;
  uint64_t most_values = 0;
  for (const TypeSize& field : fields) {
    widest = std::max(widest, field.align);
    most_values = std::max(most_values, field.niche.values);
  }
  const auto group = [&](const TypeSize& field) -> int64_t {
    const int by_size = std::countr_zero(std::max(field.align, field.bytes));
    if (most_values == 0) return by_size;
    if (!niche_at_end) return std::min(by_size, std::countr_zero(widest));
    return field.niche.values == most_values ? std::countr_zero(field.align) : by_size;
  };
  std::vector<size_t> order(fields.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t at) {
    const TypeSize& field = fields[at];
    const auto [values, offset, bytes] = field.niche;
    if (tag_bytes > 0) return std::tuple(group(field), values, uint64_t{0});
    if (niche_at_end)
      return std::tuple(-group(field), values, values > 0 ? ~(field.bytes - bytes - offset) : 0);
    return std::tuple(-group(field), ~values, offset);
  });
  TypeSize whole{.align = widest, .used = tag_bytes};
  for (const size_t at : order) {
    const TypeSize& field = fields[at];
    const uint64_t offset = rounded_up(whole.used, field.align);
    if (offsets != nullptr) offsets->at(at) = offset;
    if (field.niche.values > whole.niche.values ||
        (niche_at_end && field.niche.values == most_values))
      whole.niche = {field.niche.values, offset + field.niche.offset, field.niche.bytes};
    whole.used = offset + field.bytes;
  }
  whole.bytes = rounded_up(whole.used, widest);
  return whole;
}

/// With the niche at whichever end leaves more room beside it.
TypeSize as_struct(const std::vector<TypeSize>& fields) {
  const TypeSize first = reordered(fields, 0, false);
  const uint64_t after = first.bytes - first.niche.offset - first.niche.bytes;
  if (first.niche.values == 0 || first.niche.offset == 0 || after == 0) return first;
  const TypeSize other = reordered(fields, 0, true);
  return other.bytes == first.bytes && other.niche.offset > std::max(first.niche.offset, after)
             ? other
             : first;
}

/// The other cases lie before or after the niche of the largest.
std::optional<TypeSize> with_niche(const std::vector<std::vector<TypeSize>>& cases,
                                   bool may_overlap) {
  std::vector<TypeSize> all;
  std::ranges::transform(cases, std::back_inserter(all), as_struct);
  const size_t largest =
      all.rend() - std::ranges::max_element(all.rbegin(), all.rend(), {}, &TypeSize::bytes) - 1;
  TypeSize whole = all[largest];
  const uint64_t tags = all.size() - (largest == 0 || largest + 1 == all.size() ? 1 : 0);
  if (all.size() == 1) return whole;
  if (whole.niche.values < tags) return std::nullopt;
  whole.align = std::ranges::max(all, {}, &TypeSize::align).align;
  whole.used = whole.bytes = rounded_up(whole.bytes, whole.align);
  whole.niche.values -= tags;
  for (size_t at = 0; at < all.size(); ++at) {
    const TypeSize& one = all[at];
    if (at == largest || one.bytes == 0) continue;
    if (!may_overlap ||
        (one.bytes > whole.niche.offset &&
         rounded_up(whole.niche.offset + whole.niche.bytes, one.align) + one.bytes > whole.bytes)) {
      return std::nullopt;
    }
  }
  return whole;
}

/// The tag grows to fill the room before the fields.
TypeSize with_tag(const std::vector<std::vector<TypeSize>>& cases) {
  const uint64_t least = cases.size() > 256 ? 2 : 1;
  TypeSize whole{least, least};
  uint64_t tag_bytes = UINT64_MAX;
  for (const std::vector<TypeSize>& fields : cases) {
    const TypeSize one = reordered(fields, least, false);
    whole.bytes = std::max(whole.bytes, one.bytes);
    whole.align = std::max(whole.align, one.align);
    for (const TypeSize& field : fields)
      tag_bytes = field.bytes > 0 ? std::min(tag_bytes, field.align) : tag_bytes;
  }
  tag_bytes = tag_bytes > 8 ? least : std::max(tag_bytes, least);
  whole.used = whole.bytes = rounded_up(whole.bytes, whole.align);
  whole.niche = {(tag_bytes == 8 ? 0 : uint64_t{1} << 8 * tag_bytes) - cases.size(), 0, tag_bytes};
  whole.tag_bytes = tag_bytes;
  return whole;
}

}  // namespace

Relayout::Relayout(const Recording& recording)
    : recording_(recording), known_(recording.types.size()) {}

Relayout::Relayout(Relayout& before, const Change& change)
    : recording_(before.recording_),
      before_(&before),
      change_(&change),
      known_(before.known_.size()) {}

const Edit* Relayout::edit_of(TypeId type) const {
  if (change_ == nullptr) return nullptr;
  const auto edit = change_->types.find(type);
  return edit != change_->types.end() ? &edit->second : nullptr;
}

Relayout::Members Relayout::members_of(TypeId id) {
  const std::vector<HeapField>& fields = recording_.types[id].fields;
  const Edit none;
  const Edit& edit = edit_of(id) != nullptr ? *edit_of(id) : none;
  Members members;
  for (uint32_t turn = 0; turn < fields.size(); ++turn) {
    const uint32_t at = edit.order.empty() ? turn : edit.order[turn];
    for (const Edit::Swap& swap : edit.swaps) {
      if (swap.data.bytes > 0 && at == std::ranges::min(swap.fields))
        members.push_back({extent_of(swap.data)});
    }
    const Type& own = recording_.types[fields[at].type];
    // A field whose type is removed goes with it.
    if (edit.removes(at) || (of(fields[at].type).bytes == 0 && own.bytes > 0)) continue;
    members.push_back({of(fields[at].type), &fields[at]});
    members.back().extent.align = std::max<uint64_t>(members.back().extent.align, fields[at].align);
  }
  return members;
}

bool Relayout::hides_vptr(TypeId id) const {
  const Type& type = recording_.types[id];
  return !type.fields.empty() && !recording_.facts[id].is_reordered &&
         type.align >= sizeof(void*) &&
         std::ranges::min_element(type.fields, {}, &HeapField::offset)->offset == sizeof(void*);
}

TypeSize Relayout::in_order(TypeId id, Members& members) {
  const Type& type = recording_.types[id];
  uint32_t natural = 1;
  for (const HeapField& field : type.fields)
    natural = std::max({natural, field.align, recording_.types[field.type].align});
  const uint64_t packing = type.align < natural ? type.align : UINT64_MAX;
  TypeSize whole{.align = type.align > natural ? type.align : 1};
  if (hides_vptr(id))
    whole = {.align = std::max(whole.align, sizeof(void*)), .used = sizeof(void*)};
  uint64_t bit = 8 * whole.used;
  for (auto& [extent, field, start, bytes] : members) {
    const uint64_t align = std::min(extent.align, packing);
    whole.align = std::max(whole.align, align);
    if (type.kind != Type::Kind::record) bit = 0;
    if (field != nullptr && field->bits > 0) {
      if (packing == UINT64_MAX && bit % (8 * align) + field->bits > 8 * extent.bytes)
        bit = rounded_up(bit, 8 * align);
      start = bit / 8;
      bit += field->bits;
    } else {
      // So does a member that is marked `[[no_unique_address]]`.
      const bool shares_its_tail =
          field != nullptr &&
          (field->is_base ||
           (field != &type.fields.back() &&
            field[1].offset < field->offset + recording_.types[field->type].bytes &&
            type.kind == Type::Kind::record));
      const bool lends =
          shares_its_tail && (extent.used == 0 || recording_.facts[field->type].lends_tail);
      if (lends && extent.used == 0) continue;
      const uint64_t offset = rounded_up(rounded_up(bit, 8) / 8, align);
      if (extent.niche.values > whole.niche.values && recording_.facts[id].is_reordered &&
          type.kind == Type::Kind::record)
        whole.niche = {extent.niche.values, offset + extent.niche.offset, extent.niche.bytes};
      start = offset;
      bit = 8 * (offset + (lends ? extent.used : extent.bytes));
    }
    bytes = rounded_up(bit, 8) / 8 - start;
    whole.used = std::max<uint64_t>(whole.used, rounded_up(bit, 8) / 8);
  }
  if (const uint64_t tag_bytes = recording_.facts[id].tag_bytes;
      type.kind == Type::Kind::variant && tag_bytes > 0)
    whole.used = rounded_up(rounded_up(whole.used, whole.align), tag_bytes) + tag_bytes;
  whole.bytes = rounded_up(whole.used, whole.align);
  // In C++, each object has an address of its own. An anonymous one goes with its last member.
  if (whole.bytes == 0 && type.bytes > 0 && (!is_anonymous(type) || type.fields.empty()) &&
      !recording_.facts[id].is_reordered)
    whole.bytes = 1;
  return whole;
}

TypeSize Relayout::as_enum(TypeId id, bool keeps_order) {
  const std::vector<HeapField>& fields = recording_.types[id].fields;
  const Edit* edit = edit_of(id);
  std::vector<std::vector<TypeSize>> cases;
  for (uint32_t at = 0; at < fields.size(); ++at) {
    std::vector<TypeSize>& own = cases.emplace_back();
    const Edit* of_case = edit_of(fields[at].type);
    if (of_case != nullptr && of_case->whole) {
      own.push_back(extent_of(*of_case->whole));
    } else if (edit == nullptr || !edit->removes(at)) {
      for (const Member& member : members_of(fields[at].type)) own.push_back(member.extent);
    } else {
      for (const Edit::Swap& swap : edit->swaps) {
        if (std::ranges::min(swap.fields) == at) own.push_back(extent_of(swap.data));
      }
    }
  }
  if (cases.empty()) return {};
  const TypeSize tagged = with_tag(cases);
  const std::optional<TypeSize> hidden =
      keeps_order ? std::nullopt : with_niche(cases, recording_.facts[id].overlaps_cases);
  const auto rank = [](const TypeSize& one) { return std::pair(one.bytes, ~one.niche.values); };
  return hidden && (cases.size() == 1 || rank(*hidden) < rank(tagged)) ? *hidden : tagged;
}

uint64_t Relayout::bytes_of_case(TypeId variant, uint32_t field) {
  const TypeId own = recording_.types[variant].fields[field].type;
  return recording_.facts[variant].is_reordered ? model(own, false).bytes : of(own).bytes;
}

Relayout::Members Relayout::placed_members(TypeId id, uint64_t tag_bytes) {
  Members members = members_of(id);
  if (known(id).keeps_order && tag_bytes == 0) return in_order(id, members), members;
  std::vector<TypeSize> fields;
  for (const Member& member : members) fields.push_back(member.extent);
  std::vector<uint64_t> offsets(fields.size());
  const bool niche_at_end =
      tag_bytes == 0 && as_struct(fields).niche.offset != reordered(fields, 0, false).niche.offset;
  reordered(fields, tag_bytes, niche_at_end, &offsets);
  for (size_t at = 0; at < members.size(); ++at)
    std::tie(members[at].offset, members[at].bytes) = std::pair(offsets[at], fields[at].bytes);
  return members;
}

TypeSize Relayout::model(TypeId id, bool keeps_order) {
  const Type& type = recording_.types[id];
  const TypeFacts& facts = recording_.facts[id];
  if (type.kind == Type::Kind::array) {
    const uint64_t count = type.bytes / std::max<uint64_t>(recording_.types[type.element].bytes, 1);
    const TypeSize& each = of(type.element);
    return {count * each.bytes, each.align, count * each.bytes,
            count > 0 ? each.niche : TypeSize::Niche{}};
  }
  TypeSize extent{type.bytes, type.align, type.bytes};
  if (type.kind == Type::Kind::variant && facts.is_reordered) {
    extent = as_enum(id, keeps_order);
  } else if (type.kind == Type::Kind::record && !keeps_order) {
    std::vector<TypeSize> fields;
    for (const Member& member : members_of(id)) fields.push_back(member.extent);
    extent = as_struct(fields);
  } else if (type.is_composite() && (!type.fields.empty() || type.bytes <= 1)) {
    Members members = members_of(id);
    extent = in_order(id, members);
  }
  if (facts.spare_values > 0)
    extent.niche = {facts.spare_values, 0, std::min<uint64_t>(type.bytes, 8)};
  return extent;
}

const Relayout::Known& Relayout::known(TypeId id) {
  if (known_[id].is_known) return known_[id];
  const Type& type = recording_.types[id];
  Known own{true};
  if (before_ == nullptr) {
    own.keeps_order = !recording_.facts[id].is_reordered ||
                      (model(id, false).bytes != type.bytes && model(id, true).bytes == type.bytes);
    own.extent = model(id, own.keeps_order);
    own.modelled_bytes = own.extent.bytes;
    own.extent.bytes = type.bytes;
    own.extent.align = type.align;
    return known_[id] = own;
  }
  own = before_->known(id);
  const Edit* edit = edit_of(id);
  own.is_changed =
      edit != nullptr || (type.kind == Type::Kind::array && known(type.element).is_changed) ||
      std::ranges::any_of(type.fields,
                          [&](const HeapField& field) { return known(field.type).is_changed; });
  if (edit != nullptr && edit->whole) {
    own.extent = extent_of(*edit->whole);
  } else if (own.is_changed) {
    own.extent = model(id, own.keeps_order);
    own.extent.bytes =
        std::max(type.bytes + own.extent.bytes, own.modelled_bytes) - own.modelled_bytes;
  }
  return known_[id] = own;
}

}  // namespace locbench::native
