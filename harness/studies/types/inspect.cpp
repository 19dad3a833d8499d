
#include <filesystem>

#include <fmt/format.h>

#include "corpora/json/document.hpp"
#include "harness/studies/types/image.hpp"
#include "harness/studies/types/instance.hpp"

namespace locbench {

std::string type_file_lines(const std::string& path) {
  std::vector<std::string> names{path};
  std::vector<std::string> files{text_of_file(path)};
  std::vector<uint32_t> sizes;
  const std::string form = form_of(files[0], path);
  if (form == "module") {
    names.insert(names.begin(), std::filesystem::path(path).replace_filename(shared_table_file));
    files.insert(files.begin(), text_of_file(names[0]));
  }
  const auto image = from_cbor(files[0], names[0], sizes);
  const std::string& locations = image.locations;
  // One with interned names reads either kind of file.
  const std::string reader =
      form != "tree"
          ? fmt::format("{}-table-{}-interned", form == "module" ? "shared" : "module", locations)
      : locations == "key" ? "type-tree-interned"
                           : "type-tree-dropped-interned";
  const Subject* subject = find_subject(types_study, reader);
  if (subject == nullptr) throw InputError(fmt::format("{}: this program lacks {}", path, reader));
  const auto instance = subject->make<TypeInstance>({});
  instance->load(files, names);
  std::string lines;
  if (form == "table" && image.roots.empty() && !sizes.empty()) {
    throw InputError(fmt::format(
        "{}: a whole shared table of {} nodes, with no type of its own; inspect a module beside it",
        path, sizes.size()));
  }
  for (const TypeRecord& record : instance->records(0)) {
    lines += fmt::format(R"({{"kind":{},"arity":{})", record.kind, record.arity);
    if (!record.name.empty()) lines += R"(,"name":)" + json_string(record.name);
    if (locations != "dropped") {
      lines += fmt::format(R"(,"offset":{},"end_offset":{})", raw(record.span.start),
                           raw(record.span.end));
    }
    lines += "}\n";
  }
  return lines;
}

}  // namespace locbench
