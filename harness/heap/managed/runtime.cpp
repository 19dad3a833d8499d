#include "harness/heap/managed/runtime.hpp"

#include <fstream>
#include <sstream>

#include "harness/measure/processes/program_run.hpp"

namespace locbench {
namespace {

using Runtimes = std::vector<const ManagedRuntime*>;

bool is_shell(std::string_view name) {
  return name == "sh" || name == "bash" || name == "dash" || name == "zsh" || name == "ksh";
}

/// It runs the command that its arguments give.
bool is_wrapper(std::string_view name) {
  return name == "env" || name == "nice" || name == "time" || name == "timeout" ||
         name == "taskset";
}

/// A path counts by its last part.
std::vector<std::string> words_in(const std::string& line) {
  std::string spaced = line;
  std::ranges::replace_if(
      spaced,
      [](char one) { return std::string_view("\"'`$(){};|&=:").find(one) != std::string::npos; },
      ' ');
  std::vector<std::string> words;
  std::istringstream stream(spaced);
  for (std::string word; stream >> word && !word.starts_with('#');)
    words.push_back(word.substr(word.rfind('/') + 1));
  return words;
}

const ManagedRuntime* named_in(const std::string& text, const Runtimes& runtimes) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    for (const std::string& word : words_in(line)) {
      for (const ManagedRuntime* runtime : runtimes) {
        if (runtime->is_word(word)) return runtime;
      }
    }
  }
  return nullptr;
}

std::string start_of(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!is_regular_file(path, ignored)) return "";
  std::string text(size_t{1} << 16, '\0');
  text.resize(std::ifstream(path).read(text.data(), std::ssize(text)).gcount());
  // A launcher may have an archive after its script.
  return text.substr(0, text.find('\0'));
}

const ManagedRuntime* runtime_of_program(const std::filesystem::path& program,
                                         const Runtimes& runtimes) {
  std::error_code ignored;
  for (const ManagedRuntime* runtime : runtimes) {
    if (runtime->is_program(program) || runtime->is_program(canonical(program, ignored)))
      return runtime;
  }
  const std::string text = start_of(program);
  if (!text.starts_with("#!")) return nullptr;
  const std::string interpreter = text.substr(2, text.find('\n') - 2);
  return named_in(std::ranges::any_of(words_in(interpreter), is_shell) ? text : interpreter,
                  runtimes);
}

}  // namespace

const ManagedRuntime* runtime_started_by(const Command& command, const Runtimes& runtimes) {
  std::filesystem::path program = find_program(command[0]);
  auto word = command.begin() + 1;
  // Past the wrapper's own arguments, to the first that is a program.
  for (; is_wrapper(program.filename().native()) && word != command.end(); ++word) {
    const auto found =
        word->find('/') != word->npos ? std::filesystem::path(*word) : on_path(*word);
    if (std::error_code ignored; found && is_regular_file(*found, ignored)) program = *found;
  }
  if (!is_shell(program.filename().native())) return runtime_of_program(program, runtimes);
  // The first that is no option is the script, or its file.
  word = std::find_if(word, command.end(), [](const auto& one) { return !one.starts_with('-'); });
  return word != command.end() ? named_in(*word + "\n" + start_of(*word), runtimes) : nullptr;
}

}  // namespace locbench
