// A type layout as a TypeInstance.
#pragma once

#include "corpora/corpus.hpp"
#include "harness/studies/types/instance.hpp"
#include "harness/studies/types/serialise.hpp"

namespace locbench {

template <TypeLayout T>
class TypeInstanceOf final : public TypeInstance {
 public:
  explicit TypeInstanceOf(const Job& /*job*/) {}

  Locations locations() const override { return T::locations; }

  void build(const TypeModules& modules) override {
    modules_.reserve(modules.size());
    for (const PlainTree::Module& types : modules) modules_.push_back(compacted(types));
    seal();
  }

  void replace(uint32_t module, const PlainTree::Module& types) override {
    modules_[module] = compacted(types);
  }

  void seal() override { store_.seal(); }

  [[gnu::flatten]] void decompact(std::span<const Query> types,
                                  std::vector<PlainTree::Type>& trees) const override {
    PlainTree plain;
    PlainTree::Writer writer(plain);
    typename T::Walker walker(store_);
    for (const Query& type : types) {
      trees.push_back(locbench::decompact(walker, modules_[type.file], type.item, writer));
    }
  }

  [[gnu::flatten]] uint64_t compare(std::span<const Query> pairs) const override {
    typename T::Walker walker(store_);
    uint64_t sum = 0;
    for (size_t at = 0; at + 1 < pairs.size(); at += 2) {
      const Query& left = pairs[at];
      const Query& right = pairs[at + 1];
      sum += fold_pair(
          at, walker.equal(modules_[left.file], left.item, modules_[right.file], right.item));
    }
    return sum;
  }

  std::vector<TypeRecord> records(uint32_t module) const override {
    std::vector<TypeRecord> all;
    typename T::Walker walker(store_);
    for (uint32_t type = 0; type < modules_.at(module).size(); ++type) {
      walker.walk(modules_[module], type, [&](const TypeRecord& record) { all.push_back(record); });
    }
    return all;
  }

  int64_t nodes() const override {
    int64_t count = 0;
    for (const TypeImage& image : images_of<T>(store_, modules_)) count += std::ssize(image.heads);
    return count;
  }

  std::vector<std::string> files() const override {
    std::vector<std::string> all;
    for (const TypeImage& image : images_of<T>(store_, modules_)) all.push_back(to_cbor(image));
    return all;
  }

  void load(std::span<const std::string> files, std::span<const std::string> names) override {
    ImageReader<T> reader(store_);
    std::vector<uint32_t> sizes;
    modules_.reserve(files.size());
    for (size_t file = 0; file < files.size(); ++file) {
      const std::string_view name = names.empty() ? std::string_view() : names[file];
      TypeImage image = from_cbor(files[file], name, sizes);
      const bool is_shared = has_shared_table<T> && file == 0;
      const char* form = has_shared_table<T> && !is_shared ? "module"
                         : Tabled<T>                       ? "table"
                                                           : "tree";
      if (image.form != form || image.locations != location_names[raw(T::locations)]) {
        throw InputError(std::string(name) +
                         ": of another form than the files beside it; write "
                         "them again with `run --type-files`");
      }
      if constexpr (has_shared_table<T>) {
        if (is_shared) reader.read_table(image, store_.table);
      }
      if (!is_shared) modules_.push_back(reader.read_module(image, sizes));
    }
    seal();
  }

 private:
  [[gnu::flatten, gnu::noinline]] typename T::Module compacted(const PlainTree::Module& types) {
    return compact(store_, types);
  }

  T store_;
  std::vector<typename T::Module> modules_;
};

/// Registers a type layout as a subject.
template <TypeLayout T>
bool register_types(int order) {
  return register_subject({types_study, T::about, factory_of<TypeInstanceOf<T>>, order, true});
}

}  // namespace locbench
