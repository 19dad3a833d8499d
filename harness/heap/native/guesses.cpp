// Types for the blocks that no vtable and no exact pointer gives one.
#include <utility>

#include "harness/heap/native/typer.hpp"

namespace locbench::native {

TypeId Typer::leader_of(const Votes& votes) {
  uint64_t all = 0;
  for (const auto& [type, count] : votes) all += count;
  for (const auto& [type, count] : votes) {
    if (10 * count >= 9 * all) return type;
  }
  return 0;
}

/// Such as a count of references. Any bytes would pass for an array of it.
bool Typer::may_be_a_header(TypeId type) {
  return recording_.types[type].kind == Type::Kind::record &&
         recording_.types[type].fields.size() == 1 && walker_.plan_of(type).slots.empty();
}

/// A type that the block's frames name, and that has `header` as its first member, or 0.
TypeId Typer::named_around(uint32_t block, TypeId header) const {
  for (const Site::Candidate& candidate : recording_.sites[memory_.blocks[block].site].candidates) {
    if (candidate.type != header && recording_.types[header].kind == Type::Kind::record &&
        walker_.starts_with(candidate.type, header))
      return candidate.type;
  }
  return 0;
}

/// Blocks that are larger than their pointers' type, and the members of unions that tie.
bool Typer::settle_waiting() {
  const uint64_t before = claims_;
  for (const Reference& one : std::exchange(short_, {})) {
    const uint32_t block = memory_.block_at(one.address);
    if (found_.blocks[block].is_known()) continue;
    Contents wanted;
    if (!derived_[one.type].empty() && !walker_.has_vptr(one.type)) {
      wanted =
          as_one(block, derived_at(one.type, bytes_of(block), memory_.blocks[block].bytes, true));
    } else if (const TypeId outer = named_around(block, one.type)) {
      wanted = as_one(block, outer);
    } else if (const Contents& old = found_.blocks[block];
               !old.is_mixed && (!old.has_inner || old.type == one.type) &&
               !may_be_a_header(one.type)) {
      wanted = as_array(block, one.type);
    }
    if (wanted.is_known()) claim_whole(block, wanted, Evidence::guess);
    follow();
  }
  if (claims_ != before) return true;
  std::vector<Reference> waiting = std::exchange(doubtful_, {});
  std::erase_if(waiting, [&](const Reference& one) {
    const uint32_t block = memory_.block_at(one.address);
    return block == no_block || !found_.blocks[block].is_open ||
           size_of(one.type) > memory_.blocks[block].end() - one.address ||
           !walker_.fit_of(one.type, memory_.bytes_at(one.address)).is_clean();
  });
  std::ranges::stable_sort(waiting, {}, &Reference::address);
  for (size_t first = 0, end = 0; first < waiting.size(); first = end) {
    // The type that fits better than all others, if there is one.
    std::pair<int64_t, const Reference*> best{-1, nullptr};
    for (; end < waiting.size() && waiting[end].address == waiting[first].address; ++end) {
      const Reference& one = waiting[end];
      const int64_t good = walker_.fit_of(one.type, memory_.bytes_at(one.address)).good;
      if (good == best.first && best.second != nullptr &&
          !walker_.starts_with(best.second->type, one.type))
        best.second = nullptr;
      if (good > best.first) best = {good, &one};
    }
    if (best.second != nullptr) claim(*best.second, Evidence::guess);
    follow();
  }
  return claims_ != before;
}

Contents Typer::by_peers(uint32_t block, const Votes& votes, bool arrays) {
  const TypeId leader = leader_of(votes);
  Contents found;
  for (const auto& [type, count] : votes) {
    if (leader != 0 && type != leader) continue;
    const Contents wanted = arrays ? as_array(block, type) : as_one(block, type);
    if (!wanted.is_known() || (is_plain(type) && !is_text(block))) continue;
    // Where its peers differ, its own bytes must rule out all but one.
    const Fit fit = walker_.fit_of(type, bytes_of(block));
    if (leader != 0 ? !fit.is_likely() && fit.bad > 1 : !fit.is_clean()) continue;
    if (found.is_known()) return {};
    found = wanted;
  }
  return found;
}

Contents Typer::by_frames(uint32_t block, bool arrays) {
  const Contents& old = found_.blocks[block];
  const Site& site = recording_.sites[memory_.blocks[block].site];
  Contents best;
  int64_t most = -1;
  for (const Site::Candidate& candidate : site.candidates) {
    if (arrays && (!candidate.may_be_array ||
                   (old.has_inner && (old.is_mixed || old.type != candidate.type))))
      continue;
    if (!arrays && old.has_inner && !old.is_mixed && size_of(old.type) > size_of(candidate.type))
      continue;
    const Contents wanted =
        arrays ? as_array(block, candidate.type) : as_one(block, candidate.type);
    if (!wanted.is_known() ||
        (is_plain(candidate.type) && !candidate.is_requested && !is_text(block)))
      continue;
    const Fit fit = walker_.fit_of(candidate.type, bytes_of(block));
    if (candidate.is_requested && fit.is_likely()) return wanted;
    // Any bytes can be read as a long array of some type that is named nearby.
    const bool is_shown =
        fit.good > 0 || is_plain(candidate.type) || (!arrays && wanted.form == Form::array);
    if (!fit.is_likely() || !is_shown || fit.good - fit.bad <= most) continue;
    best = wanted;
    most = fit.good - fit.bad;
  }
  return best;
}

bool Typer::guess_by_sites(bool arrays) {
  const uint64_t before = claims_;
  const std::vector<Site>& sites = recording_.sites;
  const auto is_wanted = [&](uint32_t block) {
    const Contents& contents = found_.blocks[block];
    return !is_chunk(block) &&
           (contents.is_disputed ||
            (!contents.is_known() && !sites[memory_.blocks[block].site].is_mapping));
  };
  std::vector<uint32_t> wanted;
  std::vector<bool> has_wanted(sites.size());
  for (uint32_t block = 0; block < found_.blocks.size(); ++block) {
    if (!is_wanted(block)) continue;
    wanted.push_back(block);
    has_wanted[sites[memory_.blocks[block].site].origin] = true;
  }
  // By site or by origin, and for single objects by size too.
  std::map<std::tuple<bool, uint32_t, uint64_t>, Votes> votes;
  const auto key_of = [&](uint32_t block, bool by_origin, bool has_tail) {
    const Block& own = memory_.blocks[block];
    return std::tuple<bool, uint32_t, uint64_t>(by_origin,
                                                by_origin ? sites[own.site].origin : own.site,
                                                arrays || has_tail ? 0 : own.bytes);
  };
  for (uint32_t block = 0; block < found_.blocks.size() && !wanted.empty(); ++block) {
    const Contents& contents = found_.blocks[block];
    if (!has_wanted[sites[memory_.blocks[block].site].origin] || !contents.is_known() ||
        contents.is_disputed)
      continue;
    const bool has_tail = contents.form == Form::with_tail;
    if (arrays ? has_tail : !has_tail && size_of(contents.type) != memory_.blocks[block].bytes)
      continue;
    for (const bool by_origin : {false, true})
      ++votes[key_of(block, by_origin, has_tail)][contents.type];
  }
  for (const uint32_t block : wanted) {
    Contents& old = found_.blocks[block];
    if (!is_wanted(block)) continue;
    const Votes* peers = nullptr;
    for (const auto& key : {key_of(block, false, false), key_of(block, true, false),
                            key_of(block, false, true), key_of(block, true, true)}) {
      if (const auto known = votes.find(key); peers == nullptr && known != votes.end())
        peers = &known->second;
    }
    const bool is_arena =
        old.has_inner && (old.is_mixed || (peers != nullptr && !peers->contains(old.type)));
    Contents guess = peers != nullptr && !(arrays && is_arena && !is_plain(peers->begin()->first))
                         ? by_peers(block, *peers, arrays)
                         : Contents{};
    if (!guess.is_known() && (peers == nullptr || arrays || leader_of(*peers) != 0))
      guess = by_frames(block, arrays);
    if (!guess.is_known()) continue;
    if (old.is_disputed) old = {};
    claim_whole(block, guess, Evidence::guess);
    follow();
  }
  return claims_ != before;
}

/// Past a string's end, a block may still have the pointers of its last user.
bool Typer::is_text(uint32_t block) const {
  const uint64_t size = memory_.blocks[block].bytes;
  const char* bytes = bytes_of(block);
  if (found_.blocks[block].has_inner) return false;
  const uint64_t end = strnlen(bytes, std::min<uint64_t>(size, 8)) == 8 ? 0
                       : size <= 64 ? std::min<uint64_t>(size, 8)
                                    : size;
  for (uint64_t at = 0; at + 8 <= end; at += 8) {
    if (memory_.block_at(number_in(bytes + at)) != no_block) return false;
  }
  return true;
}

void Typer::add_text() {
  for (InnerObjects text : std::exchange(texts_, {})) {
    const uint32_t block = memory_.block_at(text.address);
    const uint64_t place = memory_.place_of(text.address);
    if (!found_.blocks[block].has_inner || !found_.blocks[block].is_open) continue;
    const uint64_t each = size_of(text.type);
    const uint64_t room = memory_.blocks[block].end() - text.address;
    const char* bytes = memory_.bytes_at(text.address);
    uint64_t size = 0;
    // It ends with a zero, or at the next object.
    while (size < room && !is_covered(place + size) &&
           (size == 0 || size < text.count * each || bytes[size - 1] != '\0')) {
      ++size;
      if (size == text.count * each && (size == room || bytes[size] != '\0')) break;
    }
    if (each == 0 || size < each || size / each > UINT32_MAX) continue;
    text.count = size / each;
    cover(place, text.count * each);
    found_.inner.push_back(text);
  }
  if (character_ != 0) add_lost_text();
  for (uint32_t block = 0; block < found_.blocks.size() && character_ != 0; ++block) {
    const Contents& contents = found_.blocks[block];
    if (!contents.is_known() && contents.may_be_text && memory_.blocks[block].bytes <= UINT32_MAX &&
        is_text(block))
      claim_whole(block,
                  {character_, static_cast<uint32_t>(memory_.blocks[block].bytes), Form::array},
                  Evidence::guess);
  }
  if (character_ != 0) add_chunks_of_text();
  guess_chunks();
  guess_by_sites(true);
  for (Contents& contents : found_.blocks) {
    if (contents.is_disputed) contents = {.is_open = false};
  }
}

void Typer::sort_inner() {
  std::vector<InnerObjects>& inner = found_.inner;
  const auto bytes_in = [&](const InnerObjects& objects) {
    return objects.count * size_of(objects.type);
  };
  std::ranges::sort(inner, [&](const InnerObjects& a, const InnerObjects& b) {
    return a.address != b.address ? a.address < b.address
                                  : std::pair(bytes_in(a), a.type) > std::pair(bytes_in(b), b.type);
  });
  uint64_t free_from = 0;
  std::erase_if(inner, [&](const InnerObjects& objects) {
    const Contents& contents = found_.blocks[memory_.block_at(objects.address)];
    if (objects.address < free_from || !contents.is_open || !contents.has_inner) return true;
    free_from = objects.address + bytes_in(objects);
    return false;
  });
  for (Contents& contents : found_.blocks) contents.has_inner = false;
  for (const InnerObjects& objects : inner)
    found_.blocks[memory_.block_at(objects.address)].has_inner = true;
}

}  // namespace locbench::native
