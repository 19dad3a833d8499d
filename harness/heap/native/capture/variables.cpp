#include <algorithm>
#include <set>
#include <unordered_set>

#include <dwarf.h>

#include "harness/heap/native/capture/evidence.hpp"

namespace locbench::native {
namespace {

constexpr uint64_t largest_variable = 16 << 20;
constexpr size_t deepest_stack = 20000;
#ifdef __aarch64__
constexpr unsigned stack_pointer = 31;
#else
constexpr unsigned stack_pointer = 7;
#endif

/// What is known of one frame of a stack. A global has none.
struct FrameState {
  uint64_t address = 0;
  std::array<std::optional<uint64_t>, 32> registers;
  /// The stack pointer of its caller.
  std::optional<uint64_t> top;
  std::optional<uint64_t> base;
  uint64_t bias = 0;
};

/// A part of a variable: a value, or else an address.
struct Piece {
  std::optional<uint64_t> number;
  bool is_value = false;
  /// 0 for the whole variable.
  uint64_t bytes = 0;
};

/// Only the operations by which compilers say where a pointer or a struct lies.
std::vector<Piece> pieces_of(Dwarf_Die entry, unsigned attribute, const FrameState& frame,
                             const ProcessMemory& memory) {
  Dwarf_Attribute value;
  Dwarf_Op* steps = nullptr;
  size_t count = 0;
  if (dwarf_attr(&entry, attribute, &value) == nullptr ||
      dwarf_getlocation_addr(&value, frame.address - frame.bias, &steps, &count, 1) != 1) {
    return {};
  }
  const auto plus = [](std::optional<uint64_t> number, uint64_t more) {
    return number ? std::optional(*number + more) : std::nullopt;
  };
  std::vector<Piece> pieces(1);
  bool is_lost = false;
  for (const Dwarf_Op& step : std::span(steps, count)) {
    Piece& piece = pieces.back();
    Dwarf_Attribute indexed;
    Dwarf_Addr address = 0;
    if (step.atom == DW_OP_piece) {
      piece.bytes = step.number;
      pieces.emplace_back();
      is_lost = false;
    } else if (is_lost) {
      continue;
    } else if (step.atom == DW_OP_addr) {
      piece.number = step.number + frame.bias;
    } else if ((step.atom == DW_OP_addrx || step.atom == DW_OP_GNU_addr_index) &&
               dwarf_getlocation_attr(&value, &step, &indexed) == 0 &&
               dwarf_formaddr(&indexed, &address) == 0) {
      piece.number = address + frame.bias;
    } else if (step.atom >= DW_OP_reg0 && step.atom <= DW_OP_reg31) {
      piece = {frame.registers.at(step.atom - DW_OP_reg0), true};
    } else if (step.atom >= DW_OP_breg0 && step.atom <= DW_OP_breg31) {
      piece.number = plus(frame.registers.at(step.atom - DW_OP_breg0), step.number);
    } else if (step.atom == DW_OP_fbreg || step.atom == DW_OP_plus_uconst) {
      piece.number = plus(step.atom == DW_OP_fbreg ? frame.base : piece.number, step.number);
    } else if (step.atom == DW_OP_call_frame_cfa) {
      piece.number = frame.top;
    } else if (step.atom == DW_OP_deref && piece.number) {
      piece.number = memory.word_at(*piece.number);
    } else if (step.atom == DW_OP_stack_value) {
      piece.is_value = true;
    } else {
      piece.number.reset();
      is_lost = true;
    }
  }
  if (pieces.size() > 1) pieces.pop_back();
  return pieces;
}

class VariableReader {
 public:
  VariableReader(const StoppedProcess& process, Recording& recording)
      : process_(process), recording_(recording) {}

  void add_globals() {
    for (const auto& [entry, bias] : process_.declarations.globals) {
      const FrameState none{.address = bias, .bias = bias};
      if (!name_of(entry).ends_with("{vtable}")) {
        add(entry, none, true);
        continue;
      }
      // rustc describes each table of a trait's functions, with the type that it is for.
      const std::vector<Piece> pieces = pieces_of(entry, DW_AT_location, none, process_.memory);
      const auto table = entry_at(entry, DW_AT_type);
      if (!table || pieces.size() != 1 || !pieces[0].number) continue;
      if (const TypeId type = process_.types.read(entry_at(*table, DW_AT_containing_type)))
        recording_.vtables.emplace_back(*pieces[0].number, type);
    }
  }

  void add_vtables(Dwfl_Module* module) {
    for (int at = dwfl_module_getsymtab(module); at-- > 0;) {
      GElf_Sym symbol;
      GElf_Addr start = 0;
      const char* name =
          dwfl_module_getsym_info(module, at, &symbol, &start, nullptr, nullptr, nullptr);
      if (name == nullptr || !std::string_view(name).starts_with("_ZTV") || symbol.st_size == 0)
        continue;
      // Objects point past the offsets, and past the `type_info` if there is one.
      uint64_t first = start;
      while (first < start + symbol.st_size && process_.memory.word_at(first) + 0x10000 < 0x20000)
        first += 8;
      if (!used_words_.contains(first) && !used_words_.contains(first + 8)) continue;
      const std::string spelled = demangled(std::string(name, std::strcspn(name, "@.")).c_str());
      const std::string_view own =
          std::string_view(spelled).substr(std::min(spelled.size(), sizeof "vtable for"));
      const TypeId type = process_.types.read(process_.declarations.class_named(own));
      for (const uint64_t address : {first, first + 8}) {
        if (type != 0 && used_words_.contains(address))
          recording_.vtables.emplace_back(address, type);
      }
    }
  }

  /// Only the classes that the heap has objects of are worth reading.
  void find_used_words() {
    std::vector<std::pair<uint64_t, uint64_t>> ranges;
    for (Dwfl_Module* module : process_.debug.modules()) {
      auto& [start, end] = ranges.emplace_back();
      dwfl_module_info(module, nullptr, &start, &end, nullptr, nullptr, nullptr, nullptr);
      if (is_runtime(module)) ranges.pop_back();
    }
    const std::span<char> stored = recording_.memory.stored();
    for (const auto& [start, end] : ranges) {
      std::vector<bool> is_used((end - start) / 8);
      for (size_t at = 0; at < stored.size(); at += 8) {
        const uint64_t word = number_in(&stored[at]) - start;
        if (word / 8 >= is_used.size() || is_used[word / 8] || word % 8 != 0) continue;
        is_used[word / 8] = true;
        used_words_.insert(start + word);
      }
    }
  }

  void add_stacks() {
    // Without it there are no locals, and the other evidence must do.
    if (dwfl_linux_proc_attach(process_.debug.session(), process_.id, false) != 0) return;
    const auto add_thread = [](Dwfl_Thread* thread, void* reader) -> int {
      std::vector<FrameState> frames;
      dwfl_thread_getframes(thread, add_frame, &frames);
      for (FrameState& frame : frames) static_cast<VariableReader*>(reader)->add_locals(frame);
      return DWARF_CB_OK;
    };
    dwfl_getthreads(process_.debug.session(), add_thread, this);
  }

 private:
  static int add_frame(Dwfl_Frame* state, void* list) {
    auto& frames = *static_cast<std::vector<FrameState>*>(list);
    FrameState frame;
    bool is_innermost = false;
    if (!dwfl_frame_pc(state, &frame.address, &is_innermost)) return DWARF_CB_ABORT;
    frame.address -= is_innermost ? 0 : 1;
    for (unsigned number = 0; number < frame.registers.size(); ++number) {
      if (Dwarf_Word value = 0; dwfl_frame_reg(state, number, &value) == 0)
        frame.registers.at(number) = value;
    }
    if (!frames.empty()) frames.back().top = frame.registers[stack_pointer];
    frames.push_back(frame);
    return frames.size() < deepest_stack ? DWARF_CB_OK : DWARF_CB_ABORT;
  }

  void add_locals(FrameState& frame) {
    Dwfl_Module* module = dwfl_addrmodule(process_.debug.session(), frame.address);
    if (module == nullptr || is_runtime(module)) return;
    const DebugInfo::Scopes scopes = process_.debug.scopes_at(frame.address);
    if (scopes.entries.empty()) return;
    frame.bias = scopes.bias;
    const std::vector<Piece> base =
        pieces_of(scopes.entries[0], DW_AT_frame_base, frame, process_.memory);
    if (base.size() == 1) frame.base = base[0].number;
    for (const Dwarf_Die scope : scopes.entries) {
      for_children(scope, [&](Dwarf_Die child) {
        const int tag = dwarf_tag(&child);
        if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) add(child, frame, false);
      });
    }
  }

  bool points_into_the_heap(std::string_view bytes) const {
    for (size_t at = 0; at + 8 <= bytes.size(); at += 8) {
      if (recording_.memory.block_at(number_in(&bytes[at])) != no_block) return true;
    }
    return false;
  }

  /// The size comes first, so that only the types of variables that matter are read.
  void add(Dwarf_Die entry, const FrameState& frame, bool is_global) {
    const std::vector<Piece> pieces = pieces_of(entry, DW_AT_location, frame, process_.memory);
    std::optional<Dwarf_Die> declared = entry_at(entry, DW_AT_type);
    Dwarf_Word size = 0;
    if (pieces.empty() || !declared) return;
    if (dwarf_aggregate_size(&*declared, &size) != 0)
      size = process_.types[process_.types.read(declared)].bytes;
    Variable variable{std::string(name_of(entry)), 0, is_global};
    if (pieces.size() == 1 && !pieces[0].is_value) variable.address = pieces[0].number.value_or(0);
    if (!is_global || recording_.memory.block_at(variable.address) == no_block) {
      if (size < 8 || size > largest_variable) return;
      variable.bytes.resize(size);
      uint64_t at = 0;
      for (const Piece& piece : pieces) {
        const std::span<char> part =
            std::span(variable.bytes)
                .subspan(at, std::min(piece.bytes != 0 ? piece.bytes : size, size - at));
        if (piece.number && piece.is_value)
          std::memcpy(part.data(), &*piece.number, std::min<size_t>(part.size(), 8));
        if (piece.number && !piece.is_value) process_.memory.read(*piece.number, part);
        at += part.size();
      }
      if (!points_into_the_heap(variable.bytes)) return add_pointee(variable, *declared);
    }
    variable.type = process_.types.read(declared);
    recording_.variables.push_back(std::move(variable));
  }

  /// A reference to a variable of a frame that says too little, such as `this` in a destructor.
  void add_pointee(Variable variable, Dwarf_Die declared) {
    Dwarf_Die peeled;
    if (variable.is_global || dwarf_peel_type(&declared, &peeled) != 0 ||
        (dwarf_tag(&peeled) != DW_TAG_pointer_type &&
         dwarf_tag(&peeled) != DW_TAG_reference_type)) {
      return;
    }
    const TypeId type = process_.types.type_of(peeled);
    const uint64_t size = process_.types[type].bytes;
    variable.address = number_in(variable.bytes.data());
    if (size < 8 || size > largest_variable || !pointees_.emplace(variable.address, type).second)
      return;
    variable.type = type;
    variable.bytes.assign(size, '\0');
    if (process_.memory.read(variable.address, variable.bytes) &&
        points_into_the_heap(variable.bytes))
      recording_.variables.push_back(std::move(variable));
  }

  const StoppedProcess& process_;
  Recording& recording_;
  /// The words of the heap that point into the program itself.
  std::unordered_set<uint64_t> used_words_;
  std::set<std::pair<uint64_t, TypeId>> pointees_;
};

}  // namespace

void add_variables(const StoppedProcess& process, Recording& recording) {
  VariableReader reader(process, recording);
  reader.find_used_words();
  reader.add_globals();
  for (Dwfl_Module* module : process.debug.modules()) {
    if (!is_runtime(module)) reader.add_vtables(module);
  }
  std::ranges::sort(recording.vtables);
  reader.add_stacks();
}

}  // namespace locbench::native
