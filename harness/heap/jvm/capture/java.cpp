#include "harness/heap/jvm/capture/java.hpp"

#include "harness/heap/managed/runtime.hpp"

namespace locbench::java {
namespace {

/// `java`, `javac` and the JDK's other tools lie beside the library that launches them.
bool is_launcher(const std::filesystem::path& program) {
  std::error_code ignored;
  return program.filename() == "java" ||
         (exists(program.parent_path() / "../lib/libjli.so", ignored) &&
          exists(program.parent_path() / "../lib/modules", ignored));
}

bool is_word(std::string_view word) {
  return word == "java" || word == "javac" || word == "JAVA_HOME" || word == "JAVACMD";
}

/// A STRING record with the id 0, which any reader of the format skips.
Ending with_facts(std::string_view, const std::string& facts) {
  constexpr size_t time_bytes = 4;
  constexpr size_t id_bytes = 8;
  const std::string body = std::string(id_bytes, '\0') + "locbench:" + facts;
  std::string record = '\1' + std::string(time_bytes, '\0');
  for (const int shift : {24, 16, 8, 0}) record += static_cast<char>(body.size() >> shift);
  return {0, record + body};
}

}  // namespace

const ManagedRuntime& runtime() {
  static const ManagedRuntime jvm{.name = name,
                                  .noun = "dump",
                                  .holds = Holds::dump,
                                  .prefers_exit = false,
                                  .is_program = is_launcher,
                                  .is_word = is_word,
                                  .prepare = [](const std::string&) {},
                                  .with_facts = with_facts};
  return jvm;
}

}  // namespace locbench::java
