// The functions of a running process, as its debug information describes them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <elfutils/libdwfl.h>

namespace locbench {

/// Calls `visit` with each child of the entry, and gives the entry's end, or null if it has no
/// child. A `visit` that has walked the child's own children may return that end. Without it, libdw
/// must read them all again to find the next child, unless the compiler has noted where that is.
char* for_children(Dwarf_Die parent, const auto& visit) {
  Dwarf_Die child;
  if (dwarf_child(&parent, &child) != 0) return nullptr;
  for (;;) {
    char* end = nullptr;
    if constexpr (std::is_void_v<decltype(visit(child))>) {
      visit(child);
    } else {
      end = visit(child);
    }
    // A zero ends a list of children.
    if (end != nullptr && *end == 0) return end + 1;
    Dwarf_Die next{};
    if (end != nullptr ? dwarf_die_addr_die(dwarf_cu_getdwarf(child.cu), end, &next) == nullptr
                       : dwarf_siblingof(&child, &next) != 0)
      return end == nullptr && next.addr != nullptr ? static_cast<char*>(next.addr) + 1 : nullptr;
    child = next;
  }
}

// These look at the declaration too, where the entry only completes one.
std::optional<Dwarf_Die> entry_at(Dwarf_Die entry, unsigned attribute);
std::optional<uint64_t> number_at(Dwarf_Die entry, unsigned attribute);
/// Empty if it has none.
std::string_view name_of(Dwarf_Die entry);

/// The name as it is where it is no C++ symbol.
std::string demangled(const char* symbol);

class DebugInfo {
 public:
  /// Finds separate debug files by their links and build IDs, and never on a server.
  explicit DebugInfo(pid_t process);

  Dwfl* session() const { return session_.get(); }
  std::vector<Dwfl_Module*> modules() const;
  /// With those in split files. It reads the module's debug information, if there is any.
  static std::vector<Dwarf_Die> units_of(Dwfl_Module* module);

  struct Scopes {
    /// The function, and then the blocks and inlined functions within it. Empty without any.
    std::vector<Dwarf_Die> entries;
    /// The address as the debug information has it, and what the loader added.
    uint64_t address = 0;
    uint64_t bias = 0;
  };
  Scopes scopes_at(uint64_t address);

  /// Of the innermost function, which may be inlined, or else of the symbol. Empty without either.
  std::string function_at(uint64_t address);

 private:
  struct Range {
    uint64_t start;
    uint64_t end;
    Dwarf_Die entry;
  };
  using Ranges = std::vector<Range>;

  static void add_ranges(Dwarf_Die entry, Ranges& ranges);
  static char* add_functions(Dwarf_Die scope, Ranges& ranges);

  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_;
  // Clang writes no index of addresses, so these are made when they are first needed.
  std::map<Dwfl_Module*, Ranges> units_;
  std::map<void*, Ranges> functions_;
};

}  // namespace locbench
