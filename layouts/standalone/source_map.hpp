// A set of source files, and an 8-byte span that knows its own file. A span is a plain value, so it
// can be copied into any node at any time. That suits a tree that is rewritten.
//
//   SourceMap map;
//   const SourceMap::File* file = map.add("a.txt", text);
//   Span span = map.join(file->span(0, 3), file->span(8, 9));
//   if (SourceMap::Location at = map.locate(span)) print(at.file->name(), at.range,
//   at.line_text());
//
//   span | the file's base + start 32 | the file's key + end 32 |      all zeros is no location
//   4 KiB of bases -> the file that has them
//
// The bases of all files share one 32-bit range, as in Clang and rustc. Unlike there, a file gives
// its part back when it is edited or removed. So each version of a file also has a key, which
// counts all the bytes that were ever added to any map. A span of an old version or of another map
// has an end that the key doesn't fit, and so has no location. That is certain until 4 GiB have
// been added since. After that, it fails with a chance of the new file's size in 4 GiB.
//
// Any number of threads may call the const members at once. The others need the map to itself, but
// `File::span` may be called while other files are added, edited or removed.
// It needs C++17 and the headers beside it, and neither exceptions nor RTTI.
//
// Copyright (c) 2026 The locbench authors. SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "line_table.hpp"
#include "page_allocator.hpp"

namespace locbench::standalone {

/// All maps share it, whatever processor their code is for.
inline std::atomic<uint32_t> next_file_key{0};

inline namespace LOCBENCH_TARGET {

/// Some bytes of one version of one file. In any other map than its own it has no location,
/// and `Span{}` has none in any.
class Span {
 public:
  constexpr Span() = default;

  friend constexpr bool operator==(Span a, Span b) {
    return a.start_ == b.start_ && a.end_ == b.end_;
  }
  friend constexpr bool operator!=(Span a, Span b) { return !(a == b); }
  /// Within one file, by start. The order of files, and of spans with one start, is arbitrary.
  friend constexpr bool operator<(Span a, Span b) {
    return a.start_ != b.start_ ? a.start_ < b.start_ : a.end_ < b.end_;
  }

 private:
  template <class Name>
  friend class BasicSourceMap;
  friend struct std::hash<Span>;

  constexpr Span(uint32_t start, uint32_t end) : start_(start), end_(end) {}

  uint32_t start_ = 0;
  uint32_t end_ = 0;
};
static_assert(sizeof(Span) == 8);

/// `Name` is whatever you know a file by: a path, a number, or a pointer to your own record.
template <class Name>
class BasicSourceMap {
 public:
  /// It stays at its address until it is removed, also when it is edited or the map is moved.
  class File {
   public:
    const Name& name() const { return name_; }
    /// Empty for a file that was added without its text.
    std::string_view text() const { return text_ ? std::string_view(*text_) : std::string_view(); }
    const LineTable& lines() const { return lines_; }

    /// Byte offsets, in either order. One past the end of the text means the end.
    Span span(uint32_t start, uint32_t end) const {
      const Extent extent = lines_.clamped(start, end);
      return {base_ + extent.start, key_ + extent.end};
    }

    /// Nothing, unless the span is of this version of this file.
    std::optional<Extent> bytes(Span span) const {
      const Extent extent{span.start_ - base_, span.end_ - key_};
      if (extent.start > extent.end || extent.end > lines_.size()) return std::nullopt;
      return extent;
    }

    /// For a hover: whether the span is of this file, and holds the character at that position.
    bool contains(Span span, Position position) const {
      const std::optional<Extent> extent = bytes(span);
      const uint32_t offset = lines_.offset(position);
      return extent && extent->start <= offset && offset < extent->end;
    }

   private:
    friend class BasicSourceMap;

    File(Name name, LineTable lines) : name_(std::move(name)), lines_(std::move(lines)) {}

    uint32_t base_ = 0;
    uint32_t key_ = 0;
    Name name_;
    LineTable lines_;
    std::unique_ptr<std::string> text_;
  };

  /// All that is known of a span. It holds until the file is next changed.
  struct Location {
    /// Null for no location.
    const File* file = nullptr;
    Extent bytes;
    Range range;

    explicit operator bool() const { return file != nullptr; }

    /// These are empty for no location, and for a file without its text.
    std::string_view text() const { return part(bytes); }
    /// The line on which the span starts, without its line end or a byte-order mark.
    std::string_view line_text() const { return part(line()); }
    /// For a caret: the part of that line before the span, and the part within it.
    std::string_view text_before() const { return part({line().start, on_line(bytes.start)}); }
    std::string_view text_on_line() const {
      return part({on_line(bytes.start), on_line(bytes.end)});
    }

   private:
    Extent line() const { return file ? file->lines().line_extent(range.start.line) : Extent{}; }
    uint32_t on_line(uint32_t offset) const { return std::clamp(offset, line().start, line().end); }

    std::string_view part(Extent extent) const {
      if (file == nullptr || extent.start >= file->text().size()) return {};
      return file->text().substr(extent.start, extent.end - extent.start);
    }
  };

  /// `encoding` is what columns count.
  explicit BasicSourceMap(Encoding encoding = Encoding::utf16) : encoding_(encoding) {}

  /// For the files that are added or replaced from now on, as once an LSP client has chosen.
  void set_encoding(Encoding encoding) { encoding_ = encoding; }

  BasicSourceMap(BasicSourceMap&& other) noexcept { swap(other); }
  BasicSourceMap& operator=(BasicSourceMap other) noexcept {
    swap(other);
    return *this;
  }

  ~BasicSourceMap() {
    for (size_t page = 0; page < files_.size();) {
      const std::unique_ptr<File> file(files_[page]);
      page += file ? pages_for(file->lines_.size()) : 1;
    }
  }

  /// Null if the map is full. The files that it has at one time share 4 GiB, and each takes a whole
  /// number of 4 KiB.
  [[nodiscard]] const File* add(Name name, std::string text) {
    File* const file = insert(std::move(name), text);
    if (file != nullptr) file->text_ = std::make_unique<std::string>(std::move(text));
    return file;
  }

  /// The same, for a compiler that drops the text or keeps it elsewhere.
  [[nodiscard]] const File* add_without_text(Name name, std::string_view text) {
    return insert(std::move(name), text);
  }

  /// Frees the file. Its spans then have no location.
  void remove(const File* file) {
    const std::unique_ptr<File> own(owned(file));
    if (own) release(*own);
  }

  /// Replaces the text between two positions, as in LSP's didChange. The file's earlier spans then
  /// have no location, so parse it again. Gives false, and changes nothing, if the map is full.
  [[nodiscard]] bool edit(const File* file, Position start, Position end, std::string_view text) {
    File* const own = owned(file);
    if (own == nullptr) return false;
    const auto [from, to] = std::minmax({own->lines_.offset(start), own->lines_.offset(end)});
    if (!move_to_new_pages(*own, own->lines_.size() - (to - from) + uint64_t{text.size()}))
      return false;
    own->lines_.edit(start, end, text);
    if (own->text_) own->text_->replace(from, to - from, text);
    return true;
  }

  /// The same for the whole text.
  [[nodiscard]] bool replace(const File* file, std::string_view text) {
    File* const own = owned(file);
    if (own == nullptr || !move_to_new_pages(*own, text.size())) return false;
    own->lines_ = LineTable(text, encoding_);
    if (own->text_) own->text_->assign(text);
    return true;
  }

  /// Null for no location.
  const File* file_of(Span span) const {
    const File* const file = file_at(span.start_);
    return file != nullptr && file->bytes(span) ? file : nullptr;
  }

  std::optional<Extent> bytes(Span span) const {
    const File* const file = file_at(span.start_);
    return file != nullptr ? file->bytes(span) : std::nullopt;
  }

  Location locate(Span span) const {
    const std::optional<Extent> extent = bytes(span);
    if (!extent) return {};
    const File* const file = file_at(span.start_);
    return {file, *extent, file->lines_.range(*extent)};
  }

  /// The shortest span that covers both. If one has no location, it is the other. If they are in
  /// different files, it is `a`.
  Span join(Span a, Span b) const {
    const File* const file = file_of(a);
    if (file == nullptr) return file_of(b) != nullptr ? b : Span{};
    const std::optional<Extent> other = file->bytes(b);
    if (!other) return a;
    return {std::min(a.start_, b.start_), file->key_ + std::max(a.end_ - file->key_, other->end)};
  }

 private:
  static constexpr uint32_t page_size = 4096;
  /// Page 0 starts at base 4,096, so that no file has base 0.
  static constexpr uint32_t most_pages = UINT32_MAX / page_size - 1;

  /// A file also needs a base for its end.
  static uint32_t pages_for(uint64_t size) {
    return static_cast<uint32_t>(std::min<uint64_t>(size / page_size, most_pages) + 1);
  }

  File* file_at(uint32_t base) const {
    const uint32_t page = base / page_size - 1;
    return page < files_.size() ? files_[page] : nullptr;
  }

  /// Null for null, and for a file of another map.
  File* owned(const File* file) const {
    File* const own = file != nullptr ? file_at(file->base_) : nullptr;
    return own == file ? own : nullptr;
  }

  File* insert(Name name, std::string_view text) {
    if (text.size() > LineTable::largest_text) return nullptr;
    std::unique_ptr<File> file(new File(std::move(name), LineTable(text, encoding_)));
    return move_to_new_pages(*file, text.size()) ? file.release() : nullptr;
  }

  bool move_to_new_pages(File& file, uint64_t size) {
    const uint32_t count = pages_for(size);
    if (file.base_ == 0 || count != pages_for(file.lines_.size())) {
      const std::optional<uint32_t> first = pages_.take(count, most_pages);
      if (!first) return false;
      files_.resize(pages_.end());
      std::fill_n(&files_[*first], count, &file);
      if (file.base_ != 0) release(file);
      file.base_ = (*first + 1) * page_size;
    }
    file.key_ = next_file_key.fetch_add(static_cast<uint32_t>(size) + 1, std::memory_order_relaxed);
    return true;
  }

  void release(const File& file) {
    const uint32_t first = file.base_ / page_size - 1, count = pages_for(file.lines_.size());
    std::fill_n(&files_[first], count, nullptr);
    pages_.give_back(first, count);
  }

  void swap(BasicSourceMap& other) noexcept {
    std::swap(files_, other.files_);
    std::swap(pages_, other.pages_);
    std::swap(encoding_, other.encoding_);
  }

  /// By page. It owns them.
  List<File*> files_;
  PageAllocator pages_;
  Encoding encoding_ = Encoding::utf16;
};

using SourceMap = BasicSourceMap<std::string>;

}  // namespace LOCBENCH_TARGET
}  // namespace locbench::standalone

template <>
struct std::hash<locbench::standalone::Span> {
  size_t operator()(locbench::standalone::Span span) const {
    return std::hash<uint64_t>()(uint64_t{span.start_} << 32 | span.end_);
  }
};
