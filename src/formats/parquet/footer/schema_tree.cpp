#include "formats/parquet/footer/schema_tree.h"

#include <algorithm>

namespace hivemend {
namespace {

class SchemaConverter {
 public:
  CachedSchema Convert(const ParquetNode& root) {
    FileSchema schema;
    for (const ParquetNode& column : root.children) {
      schema.columns.push_back({column.name, FieldType(column, "")});
      ++column_;
    }
    return {std::make_shared<FileSchema>(std::move(schema)), std::move(leaves_)};
  }

 private:
  /// `above` is the path of the node's parent, with its dot.
  Type FieldType(const ParquetNode& node, const std::string& above) {
    return node.is_repeated ? Type::ArrayOf(OwnType(node, above)) : OwnType(node, above);
  }

  Type OwnType(const ParquetNode& node, const std::string& above) {
    if (node.leaf) {
      leaves_.push_back({column_, above + node.name, *node.leaf});
      return *node.leaf;
    }
    const std::string path = above + node.name + ".";
    if (node.children.size() == 1 && node.children[0].is_repeated) {
      const ParquetNode& entry = node.children[0];
      const std::string inner = path + entry.name + ".";
      if (node.is_list)
        return Type::ArrayOf(WrapsElement(node.name, entry) ? OwnType(entry.children[0], inner) : OwnType(entry, path));
      if (node.is_map && entry.children.size() == 1) return Type::ArrayOf(FieldType(entry.children[0], inner));
      if (node.is_map && entry.children.size() == 2) {
        Type key = FieldType(entry.children[0], inner);
        return Type::MapOf(std::move(key), FieldType(entry.children[1], inner));
      }
    }
    Fields fields;
    for (const ParquetNode& child : node.children) fields.push_back({child.name, FieldType(child, path)});
    return Type::StructOf(std::move(fields));
  }

  std::size_t column_ = 0;
  std::vector<CachedSchema::Part> leaves_;
};

int DepthOf(const Fields& fields) {
  int deepest = 0;
  for (const Field& field : fields) deepest = std::max(deepest, 1 + DepthOf(field.type.children));
  return deepest;
}

}  // namespace

Result<CachedSchema> ParquetSchemaOf(const ParquetNode& root) {
  CachedSchema converted = SchemaConverter().Convert(root);
  if (DepthOf(converted.schema->columns) > Type::kMaxDepth + 1)
    return Unsupported("its schema is nested deeper than {} levels", Type::kMaxDepth);
  return converted;
}

bool WrapsElement(const std::string& list_name, const ParquetNode& repeated) {
  return repeated.name != "array" && repeated.name != list_name + "_tuple" && repeated.children.size() == 1 &&
         !repeated.children[0].is_repeated;
}

Type ParquetIntegerType(int bits, bool is_signed) {
  if (!is_signed) bits *= 2;
  if (bits > 64) return {.kind = Kind::kDecimal, .precision = 20, .encoding = Encoding::kUnsigned};
  const Kind kind = bits == 8 ? Kind::kTinyint : bits == 16 ? Kind::kSmallint : bits == 32 ? Kind::kInt : Kind::kBigint;
  return {.kind = kind, .encoding = is_signed ? Encoding::kPlain : Encoding::kUnsigned};
}

}  // namespace hivemend
