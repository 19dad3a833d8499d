// The only file that includes CLI11, which takes long to compile.
#include <algorithm>
#include <iostream>

#include <CLI/CLI.hpp>

#include "corpora/corpus.hpp"
#include "harness/cli/commands.hpp"
#include "harness/measure/build_facts.hpp"

namespace locbench {
namespace {

/// CLI11 reads `[a,b]` as a list, so a glob like `[Tt]est[s]` or a folder like `[id]` would lose
/// its brackets. An argument that ends in one gets this after it, until its option has it.
constexpr char bracket_guard = '\1';

std::string unguarded(std::string text) {
  for (size_t at = 0; (at = text.find(std::string{']', bracket_guard}, at)) != std::string::npos;)
    text.erase(++at, 1);
  return text;
}

CLI::Option* add(CLI::App& command, const Option& option, bool* flag) {
  return command.add_flag(option.name, *flag, option.help);
}

CLI::Option* add(CLI::App& command, const Option& option, std::optional<std::string>* text) {
  return command.add_option_function<std::string>(
      option.name, [text](const std::string& word) { *text = unguarded(word); }, option.help);
}

CLI::Option* add(CLI::App& command, const Option& option, std::string* text) {
  return command
      .add_option_function<std::string>(
          option.name, [text](const std::string& word) { *text = unguarded(word); }, option.help)
      ->default_str(*text);
}

/// A flag takes one argument for each use, so that a positional argument may follow.
CLI::Option* add(CLI::App& command, const Option& option, Names* words) {
  const auto store = [words](const Names& given) {
    words->resize(given.size());
    std::ranges::transform(given, words->begin(), unguarded);
  };
  return command.add_option_function<Names>(option.name, store, option.help)
      ->allow_extra_args(!option.name.starts_with('-'));
}

CLI::Option* add(CLI::App& command, const Option& option, Option::List list) {
  return add(command, option, list.words)->delimiter(',')->type_name("LIST");
}

CLI::Option* add(CLI::App& command, const Option& option, Option::Number number) {
  CLI::Option* added = command.add_option(option.name, *number.value, option.help)
                           ->check(CLI::Range(number.least, number.most));
  return *number.value != 0 ? added->capture_default_str() : added;
}

void add_options(CLI::App& command, const std::vector<Option>& options) {
  for (const Option& option : options) {
    CLI::Option* added =
        std::visit([&](auto target) { return add(command, option, target); }, option.target);
    if (option.required) added->required();
    if (!option.value_name.empty()) added->type_name(option.value_name);
    for (const std::string& other : option.excludes) added->excludes(other);
  }
}

}  // namespace

int parse_and_run(const Subcommand& program, const std::vector<Subcommand>& commands,
                  Names arguments) {
  CLI::App app(program.summary, program.name);
  app.set_version_flag("--version", program.name + " " + build_facts::version);
  app.require_subcommand(0, 1);
  for (const Subcommand& command : commands) {
    add_options(*app.add_subcommand(command.name, command.summary), command.options);
  }
  const auto named = [&]() -> const Subcommand& {
    const auto found = std::ranges::find_if(
        commands, [&](const Subcommand& command) { return app.got_subcommand(command.name); });
    return found != commands.end() ? *found : program;
  };

  for (std::string& argument : arguments) {
    if (argument.ends_with(']')) argument += bracket_guard;
  }
  std::ranges::reverse(arguments);
  try {
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    // Not as CLI11's footer, which newer versions reflow.
    std::cout << app.help() << named().examples << '\n';
    return 0;
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    throw InputError(unguarded(error.what()) + "; see --help");
  }
  return named().run();
}

}  // namespace locbench
