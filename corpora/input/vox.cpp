// Every line of the published histogram is assigned to a block that has a form with that many
// tokens. Comments then take up the bytes that the code leaves over, which is about a tenth.
#include <string_view>
#include <utility>
#include <vector>

#include "corpora/input/generators.hpp"
#include "corpora/random.hpp"

namespace locbench {
namespace {

enum class Kind : uint8_t { structure, enumeration, function, constants, prototypes };

/// A line is a pattern. `%T` stands for a type, `%P` a primitive type, `%n` a variable, `%f` a
/// function, `%C` a constant, `%0` a number, `%B` the block's type, and `%/` a comment.
struct Block {
  Kind kind{};
  std::vector<std::string> opening;
  std::vector<std::string> body;
};

constexpr auto words = std::to_array<std::string_view>(
    {"access",  "attachment", "binding",  "buffer",   "color",   "command",    "create",
     "depth",   "descriptor", "device",   "display",  "extent",  "features",   "fence",
     "flags",   "format",     "fragment", "image",    "index",   "info",       "layout",
     "memory",  "mode",       "physical", "pipeline", "pool",    "properties", "query",
     "queue",   "render",     "sampler",  "shader",   "sparse",  "stage",      "state",
     "stencil", "surface",    "transfer", "vertex",   "viewport"});
constexpr auto primitive_types =
    std::to_array<std::string_view>({"u8", "u16", "u32", "u32", "u64", "i32", "f32"});

/// Of 4 tokens or more, with the parentheses.
std::string parameters(size_t tokens) {
  // Each takes a type, a name and a comma or a parenthesis. The tokens left over are stars.
  const size_t count = (tokens - 1) / 3 - tokens / 20;
  const size_t stars = tokens - 1 - 3 * count;
  std::string list;
  for (size_t index = 0; index < count; ++index) {
    list += index == 0 ? "(%T" : ", %T";
    list.append((stars + index) / count, '*').append(" %n");
  }
  return list + ")";
}

/// Of 5 tokens or more.
std::string call_statement(size_t tokens) {
  std::string line = tokens % 2 == 0 ? "%f(&%n" : "%f(%n";
  constexpr auto pairs = std::to_array<std::string_view>({", %n", ".%n", ", %0", " + %n"});
  for (size_t pair = 0; pair < (tokens - 5) / 2; ++pair) line += pairs[pair % pairs.size()];
  return line + ");";
}

class Outline {
 public:
  explicit Outline(Random& random) : random_(random) {
    open_blocks();
    for (size_t tokens = 3; tokens < left_.size(); ++tokens) {
      while (left_[tokens] > 0) assign(take(tokens));
    }
    for (auto& of_kind : blocks_) {
      for (auto& block : of_kind) {
        shuffle(block.body);
        order_.push_back(&block);
      }
    }
    shuffle(order_);
    // A blank line follows each block. The other lines without tokens are comments.
    for (size_t line = order_.size(); line < left_[0]; ++line) {
      auto& opening = order_[random_.below(order_.size())]->opening;
      opening.insert(opening.begin(), "%/");
    }
  }

  const std::vector<Block*>& blocks() const { return order_; }

 private:
  size_t take(size_t tokens) {
    --left_[tokens];
    return tokens;
  }

  void open(Kind kind, std::vector<std::string> opening) {
    if (!opening.empty()) take(1);
    blocks_[static_cast<size_t>(kind)].push_back({kind, std::move(opening)});
  }

  /// Each line of one token is a brace, so they decide how many blocks have braces.
  void open_blocks() {
    for (int index = 0; index < 200; ++index) {
      open(Kind::constants, {});
      open(Kind::prototypes, {});
      take(5);
      open(Kind::enumeration, {"enum %B : u32 {"});
    }
    for (size_t index = 0; index < 80; ++index) {
      open(Kind::function, {"void %f" + parameters(take(8 + index % 8) - 3) + " {"});
    }
    while (left_[2] > 0) {
      take(2);
      take(1);
      open(Kind::structure, {"struct %B", "{"});
    }
    while (left_[1] > 0) {
      take(3);
      open(Kind::structure, {"struct %B {"});
    }
  }

  void assign(size_t tokens) {
    const uint64_t roll = random_.below(10);
    if (tokens == 3) return add(Kind::structure, roll < 4 ? "%P %n;" : "%T %n;");
    if (tokens == 4 && roll < 3) return add(Kind::structure, "%T* %n;");
    if (tokens == 4) return add(Kind::enumeration, "%C = %0,");
    if (roll == 0) return add(Kind::function, call_statement(tokens));
    if (tokens == 5) return add(Kind::constants, roll < 5 ? "alias %T = %T;" : "enum %C = %0;");
    if (tokens == 6) return add(Kind::structure, "%P[%C] %n;");
    if (tokens == 7) return add(Kind::constants, "enum %C = %B.%C;");
    if (tokens < 10 || roll < 6)
      return add(Kind::prototypes, "%T %f" + parameters(tokens - 3) + ";");
    add(Kind::prototypes, "alias %T = void function" + parameters(tokens - 6) + ";");
  }

  /// No block gets a second line while one of its kind has none.
  void add(Kind kind, std::string line) {
    auto& blocks = blocks_[static_cast<size_t>(kind)];
    const size_t nth = assigned_[static_cast<size_t>(kind)]++;
    blocks[nth < blocks.size() ? nth : random_.below(blocks.size())].body.push_back(
        std::move(line));
  }

  /// std::shuffle differs between standard libraries.
  template <class Item>
  void shuffle(std::vector<Item>& items) {
    for (size_t size = items.size(); size > 1; --size) {
      std::swap(items[size - 1], items[random_.below(size)]);
    }
  }

  Random& random_;
  std::array<uint16_t, 64> left_ = vox_lines_by_tokens;
  std::array<std::vector<Block>, 5> blocks_;
  std::array<size_t, 5> assigned_{};
  std::vector<Block*> order_;
};

class Writer {
 public:
  explicit Writer(Random& random) : random_(random) {}

  void write(const Block& block) {
    const bool braced = block.kind != Kind::constants && block.kind != Kind::prototypes;
    block_type_ = camel("Vk", 2, 3);
    for (const auto& line : block.opening) write_line(line);
    for (const auto& line : block.body) write_line(braced ? "\t" + line : line);
    code_ += braced ? "}\n\n" : "\n";
  }

  /// The code, with its comments sharing out the bytes that it lacks.
  std::string finish() {
    const size_t spare = vox_bytes - code_.size();
    std::string text;
    size_t copied = 0;
    for (size_t index = 0; index < comments_.size(); ++index) {
      text.append(code_, copied, comments_[index] - copied);
      copied = comments_[index];
      const size_t end = text.size() + (spare + index) / comments_.size();
      while (text.size() < end) text.append(" ").append(word());
      text.resize(end);
    }
    return text.append(code_, copied);
  }

 private:
  void write_line(std::string_view pattern) {
    for (size_t at = 0; at < pattern.size(); ++at) {
      if (pattern[at] != '%') {
        code_ += pattern[at];
      } else if (pattern[++at] == '/') {
        comments_.push_back(code_.append("///").size());
      } else {
        code_ += spell(pattern[at]);
      }
    }
    code_ += '\n';
  }

  std::string spell(char mark) {
    switch (mark) {
      case 'T':
        return camel("Vk", 2, 4);
      case 'P':
        return std::string(primitive_types[random_.below(primitive_types.size())]);
      case 'n':
        return camel(word(), 1, 3);
      case 'f':
        return camel("vk", 2, 5);
      case 'C':
        return constant();
      case 'B':
        return block_type_;
      default: {
        const uint64_t billions = random_.below(2);
        return std::to_string(billions * 1'000'000'000 + random_.below(500'000));
      }
    }
  }

  std::string_view word() { return words[random_.below(words.size())]; }

  std::string camel(std::string_view prefix, uint64_t least, uint64_t most) {
    std::string name(prefix);
    for (uint64_t count = least + random_.below(most - least + 1); count > 0; --count) {
      const std::string_view next = word();
      name.append(1, capital(next.front())).append(next.substr(1));
    }
    return name;
  }

  std::string constant() {
    std::string name = "VK";
    for (uint64_t count = 4 + random_.below(5); count > 0; --count) {
      name += '_';
      for (const char letter : word()) name += capital(letter);
    }
    return name;
  }

  static char capital(char letter) { return static_cast<char>(letter - 'a' + 'A'); }

  Random& random_;
  std::string code_;
  std::string block_type_;
  /// Offsets in the code at which a comment's words go.
  std::vector<size_t> comments_;
};

}  // namespace

std::string generate_vox(uint64_t seed) {
  Random random(seed);
  const Outline outline(random);
  Writer writer(random);
  for (const Block* block : outline.blocks()) writer.write(*block);
  return writer.finish();
}

}  // namespace locbench
