// The state of giving types. typing.cpp has the passes, and the other files have their rules.
#pragma once

#include <cctype>
#include <map>

#include "harness/heap/native/typing.hpp"

namespace locbench::native {

/// UTF-8 has no byte 0xFF, and negative numbers have many.
inline bool is_letter(unsigned char byte) {
  return (byte >= ' ' && byte != 0xFF) || std::isspace(byte) != 0;
}

class Typer : public Visitor {
 public:
  static constexpr bool takes_all_members = true;

  Typer(const Recording& recording, Walker& walker);

  Typing run() &&;
  void reference(const Reference& one);

 private:
  using Evidence = Contents::Evidence;
  using Form = Contents::Form;
  /// By type, how many blocks have it.
  using Votes = std::map<TypeId, uint64_t>;

  /// A block, or else inner objects, whose pointers are yet to be followed.
  struct Pending {
    uint32_t block;
    InnerObjects inner;
  };

  uint64_t size_of(TypeId type) const { return recording_.types[type].bytes; }
  const char* bytes_of(uint32_t block) const {
    return memory_.bytes_at(memory_.blocks[block].address);
  }
  bool is_chunk(uint32_t block) const {
    return recording_.sites[memory_.blocks[block].site].has_chunks();
  }
  bool is_covered(uint64_t place) const {
    return (covered_.get()[place / 64] >> place % 64 & 1) != 0;
  }

  void follow();
  void add_variables();
  void add_vtables_within();

  // claims.cpp has these.
  /// Numbers or characters, which any bytes could be.
  bool is_plain(TypeId type) const;
  /// From the first on.
  uint64_t elements_that_fit(TypeId type, const char* bytes, uint64_t most);
  /// Without the blank ones at their end.
  uint64_t elements_in_use(TypeId type, const char* bytes, uint64_t most);
  /// One object, perhaps with a trailing array. Unknown if the block's size doesn't allow that.
  Contents as_one(uint32_t block, TypeId type);
  Contents as_array(uint32_t block, TypeId type);

  void claim(Reference one, Evidence evidence);
  bool fills_its_block(const Reference& one, uint32_t block, uint64_t capacity);
  void claim_one(uint32_t block, const Reference& one, Evidence evidence);
  void claim_whole(uint32_t block, Contents wanted, Evidence evidence);
  bool outweighs(uint32_t block, const Contents& wanted, Evidence evidence);
  void claim_inner(uint32_t block, InnerObjects objects, Evidence evidence);
  TypeId derived_at(TypeId base, const char* bytes, uint64_t room, bool fills_the_room);
  void cover(uint64_t place, uint64_t bytes);

  // guesses.cpp has these.
  /// The type that nine in ten have, or 0.
  static TypeId leader_of(const Votes& votes);
  bool may_be_a_header(TypeId type);
  TypeId named_around(uint32_t block, TypeId header) const;
  bool settle_waiting();
  bool guess_by_sites(bool arrays);
  Contents by_peers(uint32_t block, const Votes& votes, bool arrays);
  Contents by_frames(uint32_t block, bool arrays);
  bool is_text(uint32_t block) const;
  void add_text();
  void sort_inner();

  // arenas.cpp has these.
  void for_gaps(const auto& visit);
  bool add_lost_objects();
  void add_lost_text();

  // chunk_guesses.cpp has these.
  /// No pointer lies where the type has numbers. A record isn't blank, and text has only letters.
  /// The chunk has room for one.
  bool chunk_may_hold(uint32_t block, TypeId type);
  Contents by_chunks_of_its_size(uint32_t block, const Votes& votes);
  void guess_chunks();
  void add_chunks_of_text();

  const Recording& recording_;
  const Memory& memory_;
  Walker& walker_;
  Typing found_;
  std::vector<Pending> pending_;
  /// A bit for each stored byte that an inner object, or a page's header, has.
  std::unique_ptr<uint64_t, void (*)(void*)> covered_;
  /// Pointers to the start of a block that is larger than their type.
  std::vector<Reference> short_;
  std::vector<Reference> doubtful_;
  /// Pointers to characters that may lie in an arena.
  std::vector<InnerObjects> texts_;
  TypeId character_ = 0;
  /// By type, the classes without a vtable that start with it as their base.
  std::vector<std::vector<TypeId>> derived_;
  uint64_t claims_ = 0;
};

}  // namespace locbench::native
