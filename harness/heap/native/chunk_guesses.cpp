// Types for the chunks that nothing points to, such as those that their arena could not reuse.
#include "harness/heap/native/typer.hpp"

namespace locbench::native {

bool Typer::chunk_may_hold(uint32_t block, TypeId type) {
  const std::string_view bytes(bytes_of(block), memory_.blocks[block].bytes);
  const std::vector<Plan::Slot>& slots = walker_.plan_of(type).slots;
  const uint64_t checked = slots.empty() ? bytes.size() : size_of(type);
  for (uint64_t at = 0; at + word <= checked; at += word) {
    const auto has_it = [&](const Plan::Slot& slot) {
      return at - slot.offset < size_of(slot.type);
    };
    if (memory_.block_at(number_in(&bytes[at])) != no_block && std::ranges::none_of(slots, has_it))
      return false;
  }
  if (!is_plain(type))
    return bytes.find_first_not_of('\0') != bytes.npos &&
           walker_.fit_of(type, bytes_of(block)).is_clean();
  return recording_.types[type].kind != Type::Kind::character || size_of(type) > 1 ||
         std::ranges::all_of(bytes, [](char byte) { return byte == '\0' || is_letter(byte); });
}

Contents Typer::by_chunks_of_its_size(uint32_t block, const Votes& votes) {
  const TypeId leader = leader_of(votes);
  std::vector<Contents> possible;
  for (const auto& [type, count] : votes) {
    Contents wanted = as_one(block, type);
    if (!wanted.is_known()) wanted = as_array(block, type);
    if (!wanted.is_known() || !chunk_may_hold(block, type)) continue;
    if (type == leader) return wanted;
    // A rare type must show itself by its pointers.
    if (leader == 0 || walker_.fit_of(type, bytes_of(block)).good > 0) possible.push_back(wanted);
  }
  return possible.size() == 1 ? possible[0] : Contents{};
}

/// A chunk's site is that of its page and says little, so its peers are the chunks of its size.
void Typer::guess_chunks() {
  std::map<std::pair<uint32_t, uint64_t>, Votes> votes;
  const auto key_of = [&](uint32_t block) {
    const Block& own = memory_.blocks[block];
    return std::pair<uint32_t, uint64_t>(recording_.sites[own.site].origin, own.bytes);
  };
  std::vector<uint32_t> wanted;
  for (uint32_t block = 0; block < found_.blocks.size(); ++block) {
    const Contents& contents = found_.blocks[block];
    if (!is_chunk(block) || contents.is_disputed) continue;
    if (contents.is_known()) {
      ++votes[key_of(block)][contents.type];
    } else {
      wanted.push_back(block);
    }
  }
  for (const uint32_t block : wanted) {
    const auto peers = votes.find(key_of(block));
    if (peers == votes.end() || found_.blocks[block].is_known() || found_.blocks[block].has_inner)
      continue;
    const Contents guess = by_chunks_of_its_size(block, peers->second);
    if (guess.is_known()) claim_whole(block, guess, Evidence::guess);
    follow();
  }
}

/// Numbers seldom have a whole word of printable ASCII.
void Typer::add_chunks_of_text() {
  for (uint32_t block = 0; block < found_.blocks.size(); ++block) {
    if (!is_chunk(block)) continue;
    const std::string_view bytes(bytes_of(block), memory_.blocks[block].bytes);
    if (found_.blocks[block].is_known() || found_.blocks[block].has_inner ||
        bytes.size() > UINT32_MAX || !chunk_may_hold(block, character_))
      continue;
    const auto is_printable = [](char byte) { return byte >= ' ' && byte <= '~'; };
    if (!std::ranges::search_n(bytes, word, true, {}, is_printable).empty())
      claim_whole(block, {character_, static_cast<uint32_t>(bytes.size()), Form::array},
                  Evidence::guess);
  }
}

}  // namespace locbench::native
