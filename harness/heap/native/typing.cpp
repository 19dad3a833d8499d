// The passes that give types, from the strongest evidence to the weakest.
#include <cstdlib>

#include "harness/heap/native/typer.hpp"

namespace locbench::native {

Typer::Typer(const Recording& recording, Walker& walker)
    : recording_(recording),
      memory_(recording.memory),
      walker_(walker),
      found_{std::vector<Contents>(memory_.blocks.size())},
      // Its pages take memory only where there are arenas.
      covered_(static_cast<uint64_t*>(std::calloc(memory_.stored().size() / 64 + 2, 8)), std::free),
      derived_(recording.types.size()) {
  if (!covered_) throw std::bad_alloc();
  const std::vector<Type>& types = recording.types;
  for (TypeId id = 1; id < types.size(); ++id) {
    if (types[id].kind == Type::Kind::character && types[id].bytes == 1 && character_ == 0)
      character_ = id;
    for (TypeId base = id; !types[id].is_library;) {
      const auto first = std::ranges::find_if(types[base].fields, [&](const HeapField& field) {
        return field.is_base && field.offset == 0 && !types[field.type].fields.empty();
      });
      if (first == types[base].fields.end()) break;
      derived_[base = first->type].push_back(id);
    }
  }
}

void Typer::follow() {
  while (!pending_.empty()) {
    const auto [block, inner] = pending_.back();
    pending_.pop_back();
    if (block != no_block)
      walk_block(recording_, walker_, memory_.blocks[block], Contents(found_.blocks[block]), *this);
    if (block != no_block || is_plain(inner.type)) continue;
    for (uint64_t at = 0; at < inner.count; ++at)
      walker_.walk(walker_.plan_of(inner.type),
                   memory_.bytes_at(inner.address) + at * size_of(inner.type), *this);
  }
}

/// A local may be one that is not yet set, or no longer in use.
void Typer::add_variables() {
  struct Local : Visitor {
    void reference(const Reference& one) const { typer->claim(one, Evidence::guess); }
    Typer* typer = nullptr;
  } local{{}, this};
  for (const bool globals : {true, false}) {
    for (const Variable& variable : recording_.variables) {
      if (variable.is_global != globals) continue;
      Plan& plan = walker_.plan_of(variable.type);
      if (const uint32_t block = memory_.block_at(variable.address);
          variable.bytes.empty() && block != no_block) {
        const bool is_pool =
            std::ranges::count(plan.slots, Plan::Slot::Kind::open, &Plan::Slot::kind) > 0;
        InnerObjects objects{variable.address, variable.type, 1};
        // Only the pages that were used are recorded.
        if (const Type& type = recording_.types[variable.type];
            type.kind == Type::Kind::array && !is_pool && size_of(type.element) > 0) {
          const uint64_t bytes =
              std::min(type.bytes, memory_.blocks[block].end() - variable.address);
          objects = {variable.address, type.element,
                     static_cast<uint32_t>(elements_in_use(type.element,
                                                           memory_.bytes_at(variable.address),
                                                           bytes / size_of(type.element)))};
        }
        if (!is_pool) claim_inner(block, objects, Evidence::pointer);
      } else if (variable.bytes.size() >= size_of(variable.type)) {
        globals ? walker_.walk(plan, variable.bytes.data(), *this)
                : walker_.walk(plan, variable.bytes.data(), local);
      }
      follow();
    }
  }
}

void Typer::add_vtables_within() {
  for (uint32_t block = 0; block < memory_.blocks.size() && !recording_.vtables.empty(); ++block) {
    const Block& own = memory_.blocks[block];
    const uint64_t start = memory_.place_of(own.address);
    const char* bytes = bytes_of(block);
    for (uint64_t at = -own.address % 8; at + 8 <= own.bytes && found_.blocks[block].is_open;
         at += 8) {
      if (walker_.class_at(number_in(bytes + at)) == 0 || is_covered(start + at)) continue;
      claim({own.address + at}, Evidence::vtable);
      follow();
    }
  }
}

Typing Typer::run() && {
  for (uint32_t block = 0; block < memory_.blocks.size(); ++block) {
    const TypeId type =
        memory_.blocks[block].bytes >= 8 ? walker_.class_at(number_in(bytes_of(block))) : 0;
    if (type == 0 || size_of(type) != memory_.blocks[block].bytes || !walker_.has_vptr(type))
      continue;
    claim_whole(block, {type, 1, Form::array}, Evidence::vtable);
    follow();
  }
  add_variables();
  // A block's own object says more than the members with vtables in it.
  guess_by_sites(false);
  add_vtables_within();
  constexpr int most_rounds = 4;
  for (int round = 0; round < most_rounds; ++round) {
    const uint64_t before = claims_;
    while (settle_waiting()) continue;
    if (!guess_by_sites(false)) guess_by_sites(true);
    guess_chunks();
    if (claims_ == before) break;
  }
  guess_by_sites(true);
  while (settle_waiting()) continue;
  if (add_lost_objects()) {
    while (settle_waiting()) continue;
  }
  add_text();
  sort_inner();
  return std::move(found_);
}

Typing give_types(const Recording& recording, Walker& walker) {
  return Typer(recording, walker).run();
}

}  // namespace locbench::native
