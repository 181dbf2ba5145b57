#include "formats/parquet/leaf.h"
#include "formats/parquet/parquet.h"

// Rows are assembled from the library's levels rather than through Arrow arrays, which refuse some of the list
// layouts that Hive wrote, and cannot hold INT96 times outside the years 1677 to 2262 to the nanosecond.

namespace hivemend {
namespace {

using parquet::schema::GroupNode;
using parquet::schema::Node;

/// A node of the schema with the levels at which it is present and repeats, and the leaves below it.
struct Levels {
  const Node* node = nullptr;
  int definition = 0;
  int repetition = 0;
  std::size_t first_leaf = 0;
  std::size_t end_leaf = 0;
  std::vector<Levels> children;
};

Levels LevelsOf(const Node& node, int definition, int repetition, std::size_t first_leaf) {
  Levels levels{&node, definition, repetition, first_leaf, first_leaf + (node.is_primitive() ? 1 : 0)};
  for (int i = 0; node.is_group() && i < static_cast<const GroupNode&>(node).field_count(); ++i) {
    const Node& child = *static_cast<const GroupNode&>(node).field(i);
    levels.children.push_back(LevelsOf(child, definition + (child.is_required() ? 0 : 1),
                                       repetition + (child.is_repeated() ? 1 : 0), levels.end_leaf));
    levels.end_leaf = levels.children.back().end_leaf;
  }
  return levels;
}

class RowAssembler {
 public:
  explicit RowAssembler(std::vector<Leaf> leaves) : leaves_(std::move(leaves)) {}

  Result<Values> Row(const Levels& root, const Fields& columns) {
    elements_ = 0;
    Values row = Struct(root, columns);
    if (elements_ > kMaxRowElements) return RowIsTooLarge();
    return row;
  }

 private:
  Values Struct(const Levels& group, const Fields& fields) {
    Values values;
    for (std::size_t i = 0; i < fields.size(); ++i) values.push_back(Member(group.children[i], fields[i].type));
    return values;
  }

  bool SkipIfAbsent(const Levels& levels) {
    if (levels.first_leaf < levels.end_leaf && leaves_[levels.first_leaf].definition() >= levels.definition)
      return false;
    for (std::size_t leaf = levels.first_leaf; leaf < levels.end_leaf; ++leaf) leaves_[leaf].Take();
    return true;
  }

  template <typename Read>
  Value Repeated(const Levels& levels, Read read) {
    Values items;
    if (SkipIfAbsent(levels)) return {items};
    do {
      read(items);
    } while (++elements_ <= kMaxRowElements && leaves_[levels.first_leaf].repetition() == levels.repetition);
    return {std::move(items)};
  }

  Value Member(const Levels& levels, const Type& type) {
    if (!levels.node->is_repeated()) return SkipIfAbsent(levels) ? Value() : Present(levels, type);
    return Repeated(levels, [&](Values& items) { items.push_back(Present(levels, type.children[0].type)); });
  }

  Value Present(const Levels& levels, const Type& type) {
    if (levels.node->is_primitive()) return leaves_[levels.first_leaf].Take();
    if (type.kind == Kind::kStruct) return {Struct(levels, type.children)};
    const Levels& entry = levels.children[0];
    const bool wrapped = type.kind == Kind::kMap || !levels.node->logical_type()->is_list() ||
                         IsElementWrapper(*levels.node, *entry.node);
    return Repeated(entry, [&](Values& items) {
      if (!wrapped) return items.push_back(Present(entry, type.children[0].type));
      for (Value& part : Struct(entry, type.children)) items.push_back(std::move(part));
    });
  }

  std::vector<Leaf> leaves_;
  std::size_t elements_ = 0;
};

Status ReadRowGroups(parquet::ParquetFileReader& reader, const CachedSchema& schema, const RowSink& sink) {
  const Levels root = LevelsOf(*reader.metadata()->schema()->group_node(), 0, 0, 0);
  for (int index = 0; index < reader.metadata()->num_row_groups(); ++index) {
    const std::shared_ptr<parquet::RowGroupReader> group = reader.RowGroup(index);
    if (group->metadata()->num_rows() == 0 || schema.parts.empty()) continue;
    std::vector<Leaf> leaves;
    leaves.reserve(schema.parts.size());
    for (const CachedSchema::Part& part : schema.parts) {
      leaves.emplace_back(group->Column(static_cast<int>(leaves.size())), part.type);
    }
    RowAssembler assembler(std::move(leaves));
    for (std::int64_t row = 0; row < group->metadata()->num_rows(); ++row) {
      HM_ASSIGN(Values values, assembler.Row(root, schema.schema->columns));
      if (!sink(std::move(values))) return {};
    }
  }
  return {};
}

}  // namespace

Status ReadParquetRows(const InputFile& file, const RowSink& sink) {
  return WithParquetReader(file, [&](parquet::ParquetFileReader& reader, const CachedSchema& schema) {
    return ReadRowGroups(reader, schema, sink);
  });
}

}  // namespace hivemend
