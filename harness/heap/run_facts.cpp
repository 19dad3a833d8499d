#include "harness/heap/run_facts.hpp"

#include <nlohmann/json.hpp>

namespace locbench {

RunFacts RunFacts::from_json(std::string_view text) {
  const auto json = nlohmann::json::parse(text, nullptr, false);
  const auto words = [&](const char* key) {
    return json.contains(key) && json[key].is_string() ? json[key].get<std::string>() : "";
  };
  const auto count = [&](const char* key) {
    constexpr uint64_t most = uint64_t{1} << 48;
    return json.contains(key) && json[key].is_number_unsigned()
               ? std::min(json[key].get<uint64_t>(), most)
               : 0;
  };
  RunFacts facts{words("moment"), static_cast<int64_t>(count("exit_status")), words("thread"),
                 words("warning"), words("partial")};
  if (json.contains("files"))
    facts.text = {count("files"), count("source_bytes"), count("lines"), count("gone_files")};
  return facts;
}

}  // namespace locbench
