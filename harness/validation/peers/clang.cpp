// The real Clang as a peer: its SourceManager beside the line indexes, and its raw lexer beside
// ours. Each is called in the cheapest way that its interface allows.
#include <algorithm>

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/DiagnosticOptions.h>
#include <clang/Basic/FileManager.h>
#include <clang/Basic/LangOptions.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Basic/Version.h>
#include <clang/Lex/Lexer.h>

#include "corpora/front_end/language.hpp"
#include "harness/studies/indexes/instance.hpp"
#include "harness/studies/spans/instance.hpp"

namespace locbench {
namespace {

/// The text is followed by a zero byte, as Clang requires.
llvm::MemoryBufferRef buffer_of(const SourceFile& file) {
  return {llvm::StringRef(file.text.view()), file.uri};
}

/// A peer is held to the oracle by the checksums of its timed loops.
class SourceManagerPeer final : public TimedIndexes {
 public:
  explicit SourceManagerPeer(const Job& job) : job_(job) {}

  static std::string_view declines(const Job& job) {
    if (job.settings.encoding != Encoding::utf8) return "Clang counts columns in bytes";
    const bool marked = std::ranges::any_of(job.files, [](const SourceFile* file) {
      return byte_order_mark_size(file->text.view()) > 0;
    });
    return marked ? "Clang gives a byte-order mark three columns" : "";
  }

  void build() override {
    for (const SourceFile* file : job_.files) {
      ids_.push_back(sources_.createFileID(buffer_of(*file)));
      // The first query makes the line table.
      sources_.getLineNumber(ids_.back(), 0);
    }
  }

  /// The line tables alone, without the files' entries.
  void build_tables() override {
    for (const SourceFile* file : job_.files) {
      clang::SrcMgr::LineOffsetMapping::get(buffer_of(*file), tables_);
    }
  }

  /// By file and offset, which spares Clang the search for a SourceLocation's file.
  uint64_t run(IndexQuery kind, std::span<const Query> queries, uint32_t count) override {
    queries = first_of(queries, count);
    const auto position = [this](uint32_t file, Offset offset) {
      const Line line{sources_.getLineNumber(ids_[file], raw(offset)) - 1};
      return Position{line, Column{sources_.getColumnNumber(ids_[file], raw(offset)) - 1}};
    };
    return kind == IndexQuery::chained ? convert_offsets<true>(queries, position)
                                       : convert_offsets<false>(queries, position);
  }

 private:
  Job job_;
  clang::FileManager files_{clang::FileSystemOptions()};
  clang::DiagnosticsEngine diagnostics_{new clang::DiagnosticIDs, new clang::DiagnosticOptions};
  clang::SourceManager sources_{diagnostics_, files_};
  std::vector<clang::FileID> ids_;
  llvm::BumpPtrAllocator tables_;
};

/// It stores no token and looks up no keyword, where ours does both. Its time is divided by our
/// number of tokens, so that the ratio is one of whole files.
class RawLexerPeer final : public StagedBuild {
 public:
  explicit RawLexerPeer(const Job& job) : job_(job) {
    options_.CPlusPlus = options_.CPlusPlus11 = options_.CPlusPlus14 = options_.CPlusPlus17 = true;
    options_.CPlusPlus20 = options_.LineComment = options_.Digraphs = true;
  }

  static std::string_view declines(const Job& job) {
    const bool plain_cpp = std::ranges::all_of(job.files, [](const SourceFile* file) {
      return file->language->name == "cpp" && !file->language->trivia;
    });
    return plain_cpp ? "" : "it is timed on C and C++ without --trivia";
  }

  uint64_t lex() override {
    uint64_t sum = 0;
    for (const SourceFile* file : job_.files) {
      const std::string_view text = file->text.view();
      clang::Lexer lexer(clang::SourceLocation(), options_, text.data(), text.data(),
                         text.data() + text.size());
      clang::Token token;
      do {
        lexer.LexFromRawLexer(token);
        sum += token.getKind();
      } while (token.isNot(clang::tok::eof));
    }
    return sum;
  }

  /// Only `lex_ns` is among its metrics.
  uint64_t parse() override { return 0; }

 private:
  Job job_;
  clang::LangOptions options_;
};

const Peer source_manager_terms{
    {"build_ns", "convert_ordered_ns", "convert_random_ns", "convert_chained_ns"},
    SourceManagerPeer::declines};
const Peer raw_lexer_terms{{"lex_ns"}, RawLexerPeer::declines};

constexpr int after_ours = 1000;
constexpr std::string_view clang_release = "Clang " CLANG_VERSION_STRING;

[[maybe_unused]] const bool registered =
    register_subject(
        {.study = indexes_study,
         .about = {.name = "clang-source-manager",
                   .summary = "The real SourceManager: getLineNumber and getColumnNumber",
                   .origin = clang_release,
                   .limits = "Columns in bytes; 2 GiB of source in all",
                   .needs = {.text = true}},
         .factory = factory_of<SourceManagerPeer>,
         .order = after_ours,
         .is_default = true,
         .peer = &source_manager_terms}) &&
    register_subject({.study = spans_study,
                      .about = {.name = "clang-raw-lexer",
                                .summary = "The real raw lexer, which stores nothing",
                                .origin = clang_release,
                                .limits = "C and C++"},
                      .factory = factory_of<RawLexerPeer>,
                      .order = after_ours,
                      .is_default = true,
                      .peer = &raw_lexer_terms});

}  // namespace
}  // namespace locbench
