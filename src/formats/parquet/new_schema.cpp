#include "formats/parquet/new_schema.h"

#include <ranges>

#include "base/wording.h"
#include "storage/memory_file.h"

namespace hivemend {
namespace {

using parquet::LogicalType;
using parquet::Repetition;
using parquet::schema::GroupNode;
using parquet::schema::Node;
using parquet::schema::NodePtr;
using parquet::schema::PrimitiveNode;

/// In memory a footer takes up to thirty times its size.
constexpr std::size_t kLargestFooter = std::size_t{16} << 20;
/// As a footer numbers it.
constexpr int kListAnnotation = 3;

/// As Hive writes it, which every engine reads: decimals in fixed bytes, and timestamps in INT96, unless
/// microseconds are asked for.
NodePtr NodeFor(const std::string& name, Repetition::type repetition, const Type& type) {
  const auto leaf = [&](parquet::Type::type physical, std::shared_ptr<const LogicalType> logical = LogicalType::None(),
                        int length = -1) {
    return PrimitiveNode::Make(name, repetition, std::move(logical), physical, length);
  };
  parquet::schema::NodeVector children;
  for (const Field& child : type.children) {
    const bool is_key = type.kind == Kind::kMap && children.empty();
    children.push_back(NodeFor(child.name, is_key ? Repetition::REQUIRED : Repetition::OPTIONAL, child.type));
  }
  switch (type.kind) {
    case Kind::kBoolean: return leaf(parquet::Type::BOOLEAN);
    case Kind::kTinyint: return leaf(parquet::Type::INT32, LogicalType::Int(8, true));
    case Kind::kSmallint: return leaf(parquet::Type::INT32, LogicalType::Int(16, true));
    case Kind::kInt: return leaf(parquet::Type::INT32);
    case Kind::kBigint: return leaf(parquet::Type::INT64);
    case Kind::kFloat: return leaf(parquet::Type::FLOAT);
    case Kind::kDouble: return leaf(parquet::Type::DOUBLE);
    case Kind::kDecimal:
      return leaf(parquet::Type::FIXED_LEN_BYTE_ARRAY, LogicalType::Decimal(type.precision, type.scale),
                  type.DecimalBytes());
    case Kind::kString:
    case Kind::kVarchar:
    case Kind::kChar: return leaf(parquet::Type::BYTE_ARRAY, LogicalType::String());
    case Kind::kBinary: return leaf(parquet::Type::BYTE_ARRAY);
    case Kind::kDate: return leaf(parquet::Type::INT32, LogicalType::Date());
    case Kind::kTimestamp:
      return type.encoding == Encoding::kMicros
                 ? leaf(parquet::Type::INT64,
                        LogicalType::Timestamp(!type.is_wall_clock, LogicalType::TimeUnit::MICROS))
                 : leaf(parquet::Type::INT96);
    case Kind::kStruct: return GroupNode::Make(name, repetition, children);
    case Kind::kArray:
      return GroupNode::Make(name, repetition, {GroupNode::Make("list", Repetition::REPEATED, children)},
                             LogicalType::List());
    case Kind::kMap:
      return GroupNode::Make(name, repetition, {GroupNode::Make("key_value", Repetition::REPEATED, children)},
                             LogicalType::Map());
    default: throw parquet::ParquetException("NotImplemented: Parquet has no type ", ToString(type));
  }
}

std::shared_ptr<GroupNode> RootOver(NodePtr node) {
  return std::static_pointer_cast<GroupNode>(GroupNode::Make("schema", Repetition::REQUIRED, {std::move(node)}));
}

class SchemaMapper {
 public:
  SchemaMapper(const GroupNode& root, const std::vector<Record>& elements, bool renews_lists)
      : elements_(elements), renews_lists_(renews_lists) {
    Number(root);
  }

  Result<NewSchema> Map(const GroupNode& root, const ColumnMapping& mapping) && {
    AddElement(root, root.name(), mapping.size());
    HM_TRY(AddFields(root, mapping));
    return std::move(schema_);
  }

 private:
  struct Numbers {
    std::size_t element = 0;
    int first_leaf = 0;
  };

  void Number(const Node& node) {
    numbers_.emplace(&node, Numbers{numbers_.size(), leaves_});
    if (node.is_primitive()) ++leaves_;
    for (int i = 0; node.is_group() && i < AsGroup(node).field_count(); ++i) Number(*AsGroup(node).field(i));
  }

  static const GroupNode& AsGroup(const Node& node) { return static_cast<const GroupNode&>(node); }

  void AddElement(const Node& node, const std::string& name, std::size_t children) {
    Record& element = schema_.elements.emplace_back(elements_.at(numbers_.at(&node).element));
    element.Set(parquet_field::kName, Record::OfText(name));
    if (node.is_group()) element.Set(parquet_field::kChildren, Record::OfInt32(static_cast<int>(children)));
  }

  NewLeaf& AddLeaf(const std::string& name) {
    NewLeaf& leaf = schema_.leaves.emplace_back();
    for (const auto& [each, repetition] : trail_) leaf.path.push_back(each);
    leaf.path.push_back(name);
    return leaf;
  }

  void AddNewLeaves(const Node& node, const NewLeaf& pattern) {
    if (node.is_group()) {
      trail_.emplace_back(node.name(), node.repetition());
      for (int i = 0; i < AsGroup(node).field_count(); ++i) AddNewLeaves(*AsGroup(node).field(i), pattern);
      return trail_.pop_back();
    }
    const auto& primitive = static_cast<const PrimitiveNode&>(node);
    NodePtr alone = PrimitiveNode::Make(node.name(), node.repetition(), node.logical_type(), primitive.physical_type(),
                                        primitive.type_length());
    for (const auto& [name, repetition] : std::views::reverse(trail_))
      alone = GroupNode::Make(name, repetition, {alone});
    NewLeaf& leaf = AddLeaf(node.name());
    leaf = {leaf.path,
            pattern.old,
            RootOver(alone),
            pattern.conversion,
            pattern.parent_definition,
            pattern.parent_repetition};
  }

  /// The library spells the elements.
  Status AddNew(const NodePtr& node, const NewLeaf& pattern) {
    AddNewLeaves(*node, pattern);
    const std::string bytes = EmptyParquetFile(RootOver(node));
    HM_ASSIGN(const Record footer, FooterRecordOf(MemoryFile(bytes)));
    schema_.elements.append_range(footer[parquet_field::kSchema].Items() | std::views::drop(1));
    return {};
  }

  Status AddNull(const GroupNode& parent, const ColumnSource& source) {
    NewLeaf pattern{.old = trail_.empty() ? std::nullopt : std::optional(numbers_.at(&parent).first_leaf)};
    for (const auto& [name, repetition] : trail_) {
      pattern.parent_definition += repetition == Repetition::REQUIRED ? 0 : 1;
      pattern.parent_repetition += repetition == Repetition::REPEATED ? 1 : 0;
    }
    return AddNew(NodeFor(source.name, Repetition::OPTIONAL, source.becomes.value_or(Type())), pattern);
  }

  Status AddFields(const GroupNode& parent, const ColumnMapping& mapping) {
    for (const ColumnSource& source : mapping)
      HM_TRY(source.from ? AddMember(*parent.field(static_cast<int>(*source.from)), source.name, source)
                         : AddNull(parent, source));
    return {};
  }

  /// A field that repeats by itself is an array of what it holds.
  Status AddMember(const Node& node, const std::string& name, const ColumnSource& source) {
    const ColumnSource& held = node.is_repeated() && !source.children.empty() ? source.children[0] : source;
    if (!node.is_repeated() || !renews_lists_) return Add(node, name, held);
    OpenGroup(name, Repetition::REQUIRED).Set(parquet_field::kConvertedType, Record::OfInt32(kListAnnotation));
    HM_TRY(AddWrapped(node, held));
    trail_.pop_back();
    return {};
  }

  Record& OpenGroup(const std::string& name, Repetition::type repetition) {
    trail_.emplace_back(name, repetition);
    return schema_.elements.emplace_back()
        .Set(parquet_field::kRepetition, Record::OfInt32(repetition))
        .Set(parquet_field::kName, Record::OfText(name))
        .Set(parquet_field::kChildren, Record::OfInt32(1));
  }

  /// A repeated node has the levels of a required one within a repeated group, so its pages stay as they are.
  Status AddWrapped(const Node& repeated, const ColumnSource& source) {
    OpenGroup("list", Repetition::REPEATED);
    const std::size_t element = schema_.elements.size();
    HM_TRY(Add(repeated, "element", source, Repetition::REQUIRED));
    schema_.elements[element].Set(parquet_field::kRepetition, Record::OfInt32(Repetition::REQUIRED));
    trail_.pop_back();
    return {};
  }

  Status Add(const Node& node, const std::string& name, const ColumnSource& source) {
    return Add(node, name, source, node.repetition());
  }

  Status Add(const Node& node, const std::string& name, const ColumnSource& source, Repetition::type repetition) {
    const int first_leaf = numbers_.at(&node).first_leaf;
    if (source.becomes) {
      HM_TRY(AddNew(NodeFor(name, repetition, *source.becomes), {.old = first_leaf, .conversion = source}));
      if (node.field_id() >= 0) schema_.elements.back().Set(parquet_field::kFieldId, Record::OfInt32(node.field_id()));
      return {};
    }
    if (node.is_primitive()) {
      AddElement(node, name, 0);
      AddLeaf(name).old = first_leaf;
      return {};
    }
    trail_.emplace_back(name, repetition);
    HM_TRY(AddGroup(AsGroup(node), name, source.children));
    trail_.pop_back();
    return {};
  }

  /// It tells lists and maps as ConvertParquetSchema does.
  Status AddGroup(const GroupNode& group, const std::string& name, const ColumnMapping& mapping) {
    const Node* repeated = group.field_count() == 1 && group.field(0)->is_repeated() ? group.field(0).get() : nullptr;
    const bool is_list = repeated != nullptr && group.logical_type()->is_list();
    const bool is_map = repeated != nullptr && group.logical_type()->is_map() && repeated->is_group() &&
                        AsGroup(*repeated).field_count() <= 2;
    const bool is_struct = !mapping.empty() && !is_list && !is_map;
    AddElement(group, name, is_struct ? mapping.size() : static_cast<std::size_t>(group.field_count()));
    if (is_struct) return AddFields(group, mapping);
    if (is_list && !IsElementWrapper(group, *repeated)) {
      const ColumnSource element = mapping.empty() ? ColumnSource() : mapping[0];
      return renews_lists_
                 ? AddWrapped(*repeated, element)
                 : Add(*repeated, repeated->name() == group.name() + "_tuple" ? name + "_tuple" : repeated->name(),
                       element);
    }
    if (mapping.empty()) {
      for (int i = 0; i < group.field_count(); ++i) {
        const Node& child = *group.field(i);
        HM_TRY(is_list || is_map ? Add(child, child.name(), {}) : AddMember(child, child.name(), {}));
      }
      return {};
    }
    AddElement(*repeated, repeated->name(), mapping.size());
    trail_.emplace_back(repeated->name(), Repetition::REPEATED);
    for (int i = 0; const ColumnSource& source : mapping) {
      const Node& part = *AsGroup(*repeated).field(i++);
      HM_TRY(AddMember(part, part.name(), source));
    }
    trail_.pop_back();
    return {};
  }

  const std::vector<Record>& elements_;
  bool renews_lists_;
  std::unordered_map<const Node*, Numbers> numbers_;
  int leaves_ = 0;
  std::vector<std::pair<std::string, Repetition::type>> trail_;  ///< The groups above, below the root.
  NewSchema schema_;
};

}  // namespace

Result<NewSchema> MapParquetSchema(const parquet::SchemaDescriptor& old, const std::vector<Record>& elements,
                                   const RewriteRecipe& recipe) {
  return SchemaMapper(*old.group_node(), elements, recipe.is_for_iceberg).Map(*old.group_node(), recipe.mapping);
}

Result<Record> FooterRecordOf(const InputFile& file) {
  HM_ASSIGN(FileTail tail, FileTail::Read(file));
  HM_ASSIGN(std::string_view bytes, ParquetFooterBytes(tail));
  if (bytes.size() > kLargestFooter)
    return Unsupported("its footer of {} is over a rewrite's limit of {}", ByteSize(bytes.size()),
                       ByteSize(kLargestFooter));
  return Record::TakeCompact(bytes);
}

}  // namespace hivemend
