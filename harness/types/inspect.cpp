#include "harness/types/inspect.hpp"

#include <filesystem>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "harness/contenders/registry.hpp"
#include "harness/gate/readers.hpp"
#include "harness/types/image.hpp"
#include "harness/types/keeper.hpp"

namespace locbench {

std::string type_file_lines(const std::string& path) {
  std::vector<std::string> names{path};
  std::vector<std::string> files{gate::text_of_file(path)};
  std::vector<uint32_t> sizes;
  const std::string form = form_of(files[0], path);
  if (form == "module") {
    names.insert(names.begin(), std::filesystem::path(path).replace_filename(shared_table_file));
    files.insert(files.begin(), gate::text_of_file(names[0]));
  }
  const auto image = from_cbor(files[0], names[0], sizes);
  const std::string& locations = image.locations;
  // One with interned names reads either kind of file.
  const std::string reader =
      form != "tree"
          ? fmt::format("{}-table-{}-interned", form == "module" ? "shared" : "module", locations)
      : locations == "key" ? "type-tree-interned"
                           : "type-tree-dropped-interned";
  const Entry* entry = find_entry(Study::types, reader);
  if (entry == nullptr) throw InputError(fmt::format("{}: this program lacks {}", path, reader));
  const auto keeper = entry->make({});
  static_cast<Keeper&>(*keeper).load(files, names);
  std::string lines;
  if (form == "table" && image.roots.empty() && !sizes.empty()) {
    throw InputError(fmt::format(
        "{}: a whole shared table of {} nodes, with no type of its own; inspect a module beside it",
        path, sizes.size()));
  }
  for (const TypeRecord& record : static_cast<Keeper&>(*keeper).records(0)) {
    nlohmann::ordered_json line{{"kind", record.kind}, {"arity", record.arity}};
    if (!record.name.empty()) line["name"] = record.name;
    if (locations != "dropped") {
      line["offset"] = raw(record.span.start);
      line["end_offset"] = raw(record.span.end);
    }
    lines += line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  }
  return lines;
}

}  // namespace locbench
