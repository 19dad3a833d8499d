#include "harness/advice/pricing.hpp"

#include "harness/advice/models.hpp"

namespace locbench {
namespace {

const TypeField ordinal_field{"ordinal", TypeField::Kind::word};
const TypeField file_field{"file", TypeField::Kind::word};

/// A description is two types, the number of each, and no graph.
class Pricer {
 public:
  Pricer(const View& view, const MeasuredLayout& layout, const CompilerDescription& compiler)
      : view_(view),
        layout_(layout),
        compiler_(compiler),
        present_(view.find(compiler.present, compiler.managed)),
        runtime_(compiler.managed.value_or(!compiler.has_objects          ? Runtime::arena
                                           : view.allocator == "jemalloc" ? Runtime::jemalloc
                                                                          : Runtime::glibc)) {}

  std::optional<Price> price() const {
    const std::optional<double> tables = side_tables();
    const bool is_modelled =
        layout_.span.node.managed.contains(runtime_name()) || module_value("retained_bytes");
    if (!tables || (compiler_.managed && !is_modelled)) return std::nullopt;
    Price price{.outside = std::max(*tables, 0.0) * table_scale()};
    for (const bool is_node : {true, false}) {
      if (!is_node && !compiler_.token) continue;
      const DescribedSize& item = is_node ? compiler_.node : *compiler_.token;
      const ObjectType type{{"", TypeField::Kind::rest, item.bytes, item.align}};
      const double count = count_of(is_node);
      // On a managed runtime, the objects that an item owns count as part of it.
      const double bytes = object_bytes(runtime_, type, {.added = fields(is_node)}) +
                           (compiler_.managed ? owned(is_node) : 0);
      price.item_bytes[is_node ? "node" : "token"] = bytes;
      price.items += count * bytes;
      price.outside += compiler_.managed ? 0 : count * owned(is_node);
    }
    price.copies = compiler_.copies * count_of(true) * copy_bytes();
    if (loses_offsets()) {
      price.recovery = layout_.span.module.empty() ? native_value("recovery_bytes").value_or(0)
                                                   : 4.0 * view_.corpus.lines;
    }
    if (compiler_.drops_text) price.text = text_bytes();
    return price;
  }

 private:
  std::string_view runtime_name() const {
    return compiler_.managed ? runtime_names[raw(runtime_)] : "";
  }

  std::optional<double> module_value(std::string_view metric) const {
    return compiler_.is_on_v8() ? layout_.value(metric, module_variant, runtime_name())
                                : std::nullopt;
  }

  /// These rows are the same under each allocator, and stored results have them under one.
  std::optional<double> native_value(std::string_view metric, const Variant& variant = {}) const {
    const auto first = layout_.value(metric, variant, "glibc");
    return first ? first : layout_.value(metric, variant, "jemalloc");
  }

  double count_of(bool is_node) const {
    if (is_node) return compiler_.node.count.value_or(view_.corpus.nodes);
    return compiler_.token.value_or(DescribedSize{}).count.value_or(view_.corpus.tokens);
  }

  /// What an item holds. Only one that stays in an array has its ordinal for free.
  ObjectType fields(bool is_node) const {
    const SpanFacts& span = layout_.span;
    const ItemFacts& own = is_node ? span.node : span.token;
    ObjectType type{{"location", TypeField::Kind::data, own.bytes, own.align}};
    if (compiler_.managed)
      type = type_of((is_node ? layout_.about.node : layout_.about.token).embedded);
    if (!span.module.empty()) type.assign(span.fields.size(), {"", TypeField::Kind::reference});
    if (is_described(is_node)) {
      return {{"location", TypeField::Kind::data, compiler_.location->bytes,
               compiler_.location->align}};
    }
    if (layout_.about.needs.ordinal && (runtime_ != Runtime::arena || compiler_.rewrites_tree)) {
      type.insert(type.begin(), ordinal_field);
    }
    return type;
  }

  /// A token has the described location too, unless the layout gives tokens less than nodes.
  bool is_described(bool is_node) const {
    return compiler_.location && &layout_ == present_ &&
           (is_node || layout_.span.token.bytes == layout_.span.node.bytes);
  }

  double owned_in(Runtime runtime, bool is_node) const {
    double bytes = 0;
    for (const Slots object : (is_node ? layout_.about.node : layout_.about.token).objects) {
      if (object.bytes() > 0) bytes += object_bytes(runtime, type_of(object));
    }
    return bytes;
  }

  /// The objects of one item. A managed runtime's are what is left of the layout's measured or
  /// modelled bytes once its fields are taken away.
  double owned(bool is_node) const {
    if (!compiler_.managed) return owned_in(runtime_, is_node);
    const ObjectType embedded =
        layout_.span.module.empty()
            ? type_of(managed_shape(layout_.about, is_node).embedded)
            : ObjectType(layout_.span.fields.size(), {"", TypeField::Kind::reference});
    const auto measured = module_value("retained_bytes");
    const auto& modelled = (is_node ? layout_.span.node : layout_.span.token).managed;
    const auto known = modelled.find(runtime_name());
    return (measured ? std::round(
                           view_.per_unit(*measured - module_value("side_table_bytes").value_or(0)))
            : known != modelled.end() ? known->second
                                      : 0) -
           added_to_host(runtime_, embedded);
  }

  /// All that lies outside the items and their objects, for the corpus's own numbers of items.
  std::optional<double> side_tables() const {
    if (const auto measured = module_value("side_table_bytes")) return measured;
    for (const bool keeps : {compiler_.token.has_value(), !compiler_.token}) {
      const Variant variant{{"keep", keeps ? "tokens+nodes" : "nodes"}};
      const auto rounded = runtime_ == Runtime::glibc
                               ? native_value("external_footprint_bytes", variant)
                               : std::nullopt;
      const auto external = rounded ? rounded : native_value("external_bytes", variant);
      if (!external) continue;
      const Runtime rounding = rounded ? Runtime::glibc : Runtime::arena;
      return *external - view_.corpus.nodes * owned_in(rounding, true) -
             (keeps ? view_.corpus.tokens * owned_in(rounding, false) : 0);
    }
    return std::nullopt;
  }

  /// A table that is indexed by ordinals grows with the real numbers of items.
  double table_scale() const {
    const auto [line, token, node] = layout_.about.adoption.table_weights;
    const CorpusFacts& corpus = view_.corpus;
    const double measured = line * corpus.lines + token * corpus.tokens + node * corpus.nodes;
    if (!layout_.about.needs.ordinal || measured == 0) return 1;
    return (line * corpus.lines + token * count_of(false) + node * count_of(true)) / measured;
  }

  /// A location that stands alone. Where the tree holds the location, it names its item.
  double copy_bytes() const {
    ObjectType copy = layout_.about.needs.ordinal ? ObjectType{ordinal_field} : fields(true);
    if (layout_.about.needs.file || layout_.about.needs.ordinal) copy.push_back(file_field);
    if (!compiler_.managed) return object_bytes(Runtime::arena, copy) + owned(true);
    // A collector lets a copy share the objects of a node that has only a pointer to them.
    return field_bytes(runtime_, copy) + (fields(true).size() > 1 ? owned(true) : 0);
  }

  /// A compiler pays for offsets only where a change takes away those that it has today. On a
  /// managed runtime, any offset indexes the runtime's own string.
  bool loses_offsets() const {
    const auto rank = [&](const std::string& unit) {
      return unit == "bytes" ? 2 : unit == "columns" ? 1 + compiler_.managed.has_value() : 0;
    };
    return present_ != nullptr && rank(layout_.span.offsets) < rank(present_->span.offsets);
  }

  /// A compiler that drops its text and still has a line table has one that needs no text.
  double text_bytes() const {
    const About& about = layout_.about;
    if (about.adoption.text_for_lines && present_ != nullptr &&
        present_->about.adoption.text_for_lines)
      return 0;
    if (compiler_.managed && layout_.span.module.empty() ? about.needs.lexer : about.needs.text)
      return view_.corpus.bytes;
    if (!loses_offsets()) return 0;
    return compiler_.managed ? view_.corpus.bytes : native_value("recovery_text_bytes").value_or(0);
  }

  const View& view_;
  const MeasuredLayout& layout_;
  const CompilerDescription& compiler_;
  const MeasuredLayout* present_;
  Runtime runtime_;
};

}  // namespace

std::optional<Price> price_of(const View& view, const MeasuredLayout& layout,
                              const CompilerDescription& compiler) {
  if (!view.whole) return Pricer(view, layout, compiler).price();
  const auto size = view.whole->sizes.find(layout.about.name);
  if (size == view.whole->sizes.end()) return std::nullopt;
  return Price{.items = size->second - view.whole->outside_tree};
}

}  // namespace locbench
