// What `heap` found, as rows and as tables.
#pragma once

#include <span>

#include "harness/heap/findings.hpp"

namespace locbench {

/// `name` is the heap's, as a corpus. Classes after the first `top` share one row.
std::vector<Row> heap_rows(const HeapFindings& found, const HeapQuestions& asked,
                           const std::string& name, size_t top);

/// Two rows for each JavaScript module of `sizes` that `found` has no price for: its measured
/// `bytes_per_item`, and the heap's `projected_bytes`.
std::vector<Row> projected_rows(const HeapFindings& found, const std::string& name,
                                std::span<const Row> sizes);

/// Of the rows of one heap. It leaves out the cheap wins that the text of the `answer` has.
std::string heap_tables(std::span<const Row> rows, std::string_view answer);

}  // namespace locbench
