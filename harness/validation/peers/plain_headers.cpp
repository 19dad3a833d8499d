// The standalone headers as a compiler without -march flags gets them, to be timed beside the rest.
// They take other names here, or the linker would keep one copy of each function.
// NOLINTBEGIN(readability-identifier-naming)
#define standalone plain_standalone
#define CompactLines PlainCompactLines
#define MappedSpan PlainMappedSpan
#define TabledSpan PlainTabledSpan
// NOLINTEND(readability-identifier-naming)

#include "harness/studies/registry/register.hpp"
#include "layouts/indexes/compact_lines.hpp"
#include "layouts/spans/mapped_span.hpp"
#include "layouts/spans/tabled_span.hpp"

namespace locbench {
namespace {

template <class Instance>
bool register_plain(std::string_view name, Subject subject) {
  subject.about.name = name;
  subject.factory = factory_of<Instance>;
  subject.order = 2000;
  return register_subject(subject);
}

template <class L>
bool register_plain_layout(std::string_view name) {
  return register_plain<SpanInstanceOf<L>>(
      name, {.study = spans_study, .about = L::about, .storage = storage_of<L>()});
}

[[maybe_unused]] const bool registered =
    register_plain<IndexInstanceOf<CompactLines>>("line-table-plain",
                                                  {indexes_study, CompactLines::about}) &&
    register_plain_layout<MappedSpan>("source-map-plain") &&
    register_plain_layout<TabledSpan>("span-table-plain");

}  // namespace
}  // namespace locbench
