// What a stopped process says of the types of its blocks: its variables, its vtables, and the
// frames of its allocations.
#pragma once

#include "harness/heap/native/capture/process_memory.hpp"
#include "harness/heap/native/capture/type_reader.hpp"
#include "harness/heap/native/recorder/ledger.hpp"

namespace locbench::native {

struct StoppedProcess {
  pid_t id;
  const ProcessMemory& memory;
  DebugInfo& debug;
  Declarations& declarations;
  TypeReader& types;
};

/// Adds the vtables, and the globals and locals that point into the recording's blocks.
void add_variables(const StoppedProcess& process, Recording& recording);

/// Turns stacks into sites.
class SiteReader {
 public:
  SiteReader(const StoppedProcess& process, std::vector<Site>& sites)
      : process_(process), sites_(sites) {}

  uint32_t site_of(const recorder::Stack& stack, bool is_mapping);

  /// By site: whether the program's own function there is described with types. Nothing where only
  /// libraries are on the stack.
  std::vector<std::optional<bool>> is_described;

 private:
  /// All functions that are inlined at one return address.
  struct Frame {
    /// Of the innermost that is the program's own and no wrapper. Empty without one.
    std::string name;
    bool is_described = false;
    std::vector<Site::Candidate> candidates;
  };

  const Frame& frame_at(uint64_t address);
  void add_requested(Dwarf_Die function, const std::string& name, Frame& frame) const;
  void add_pointee(Dwarf_Die entry, bool may_be_plain, Frame& frame) const;
  void add_constructed(const DebugInfo::Scopes& scopes, Frame& frame) const;

  const StoppedProcess& process_;
  std::vector<Site>& sites_;
  std::unordered_map<uint64_t, Frame> frames_;
  std::map<std::vector<uint64_t>, uint32_t> by_frames_;
  std::map<std::vector<uint64_t>, uint32_t> origins_;
};

}  // namespace locbench::native
