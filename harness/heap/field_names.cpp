#include "harness/heap/field_names.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <string>
#include <vector>

namespace locbench {
namespace {

/// Each word of the list stands between spaces.
bool is_among(const std::string& word, std::string_view list) {
  return list.find(" " + word + " ") != std::string_view::npos;
}

/// Also splits `startpos` and `endline`.
std::vector<std::string> with_ends_apart(const std::vector<std::string>& words) {
  std::vector<std::string> apart;
  for (const std::string& word : words) {
    const size_t split = word.starts_with("start") ? 5 : word.starts_with("end") ? 3 : word.size();
    apart.push_back(word.substr(0, split));
    if (split < word.size()) apart.push_back(word.substr(split));
  }
  return apart;
}

Coordinates coordinates_of(const std::vector<std::string>& words) {
  using enum Coordinates::Bit;
  Coordinates found{.is_vague = true};
  bool is_offset = false;
  bool is_in_text = false;
  for (const std::string& word : with_ends_apart(words)) {
    if (is_among(word, " line lineno linenum linenr linenumber ln row ")) {
      found.bits |= line;
    } else if (is_among(word,
                        " column col colno colnum colnr columnno columnnumber character ch ")) {
      found.bits |= column;
    } else if (is_among(word, " offset off ofs pos position index idx char byte mark loc ")) {
      is_offset = true;
    } else if (is_among(word, " start begin from first lo ")) {
      found.bits |= start;
    } else if (is_among(word, " end to last stop hi ")) {
      found.bits |= end;
    } else if (is_among(word, " length len width ")) {
      found.bits |= length;
    } else if (!is_among(word, " number num no nr source src full utf delta ")) {
      return {};
    }
    found.is_enough_alone |= is_among(word, " line lineno pos ");
    is_in_text |= is_among(word, " offset off ofs position char byte ");
    found.takes_length |= is_among(word, " offset pos position start ");
    found.is_vague &= is_among(word, " row from to first last lo hi ");
  }
  if (found.has(length)) return {.bits = length};
  found.is_enough_alone |= is_in_text && found.has(start);
  if (!found.has(line) && !found.has(column) && (is_offset || !found.is_empty())) {
    found.bits |= offset;
  }
  found.count = found.is_empty() ? 0 : 1;
  return found;
}

void read_part(std::span<const std::string> words, FieldName& name) {
  constexpr std::string_view of_offsets = " source src pos position offset ";
  for (; !words.empty(); words = words.first(words.size() - 1)) {
    if (is_among(words.back(), of_offsets)) {
      name.names_offset_of_part = true;
    } else if (name.of_part.is_empty() && is_among(words.back(), " start begin end ")) {
      name.of_part = coordinates_of({words.back()});
    } else {
      break;
    }
  }
  for (const std::string& word : words) name.part += word;
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  unsigned char last = 0;
  for (const unsigned char letter : name) {
    if (std::isalpha(letter) != 0) {
      if (std::isalpha(last) == 0 || (std::isupper(letter) != 0 && std::islower(last) != 0)) {
        words.emplace_back();
      }
      words.back() += static_cast<char>(std::tolower(letter));
    }
    last = letter;
  }
  return words;
}

bool Coordinates::is_span() const {
  return (has(end) && count >= 2) || (has(length) && count >= 1);
}

bool Coordinates::is_location() const {
  if (has(line)) return has(column) || has(offset) || (has(end) && count >= 2);
  return has(offset) && ((has(end) && count >= 2) || (has(length) && takes_length));
}

Coordinates& Coordinates::operator+=(const Coordinates& other) {
  bits |= other.bits;
  count = std::min(count + other.count, UINT8_MAX);
  is_enough_alone |= other.is_enough_alone;
  takes_length |= other.takes_length;
  is_vague |= other.is_vague;
  return *this;
}

FieldName::FieldName(std::string_view name) {
  // Longer ones are keys of a table.
  constexpr size_t longest_name = 40;
  // The compilers of Dart and Scala put a qualifier and a `$` before a private name.
  if (const size_t mark = name.rfind('$');
      mark != name.npos && !words_of(name.substr(mark)).empty())
    name.remove_prefix(mark);
  std::vector<std::string> words = words_of(name.size() <= longest_name ? name : "");
  // The prefixes by which programs mark a member.
  while (words.size() > 1 && is_among(words[0], " m my f its the i u n p nd tk tok "))
    words.erase(words.begin());
  if (words.empty()) return;
  coordinates = coordinates_of(words);
  if (coordinates.is_empty()) read_part(words, *this);
  if (words.size() == 1 ? is_among(words[0], " start begin end stop ")
                        : words.size() == 2 && is_among(words[1], " token tok "))
    token_end = coordinates_of({words[0]}).bits & (Coordinates::start | Coordinates::end);
  names_location =
      is_among(words.back(), " loc location range span pos position offsets extent region ");
  std::string whole;
  for (const std::string& word : words) whole += word;
  names_location |= whole == "at";
  names_own_location = names_location && words.size() == 1;
  // A number there is a span packed into one integer, or a place in a table of spans.
  if (is_among(whole, " span loc location ")) {
    packed = {.bits = Coordinates::offset | Coordinates::end, .count = 2, .is_enough_alone = true};
  }
  names_file = is_among(whole,
                        " uri url file filename filepath fileid path source src sourcefile "
                        "sourceid input identifiername document doc linestarts linemap linetable "
                        "fileno fileindex fileidx fname sourcename sourcepath srcfile ");
  names_bytes = is_among(whole, " data buf buffer bytes base mem ptr ");
  names_kind = is_among(whole, " kind type tag tokentype nodetype nodekind tokenkind ");
}

TypeName::TypeName(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  while (words.size() > 1 && is_among(words.back(), " t s type data info ")) words.pop_back();
  if (words.empty() || is_among(words[0], " has with ")) return;
  const std::string& last = words.back();
  const bool is_of_source =
      words.size() > 1 && is_among(words[words.size() - 2], " source src text code file line ");
  names_span = is_among(last, " span range region extent ");
  is_plain_evidence = is_among(last, " span loc location pos position srcloc sloc yyltype ") ||
                      (is_of_source && (names_span || is_among(last, " column col offset size ")));
  names_location = is_plain_evidence || names_span || last == "mark";
}

}  // namespace locbench
