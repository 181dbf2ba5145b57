#include "sql/unknown_values.h"

namespace hivemend {
namespace {

bool SteersReading(std::string_view key) {
  return Contains({"external", "transactional", "table_type", "path", "columns", "external.table.purge"}, Lower(key)) ||
         key.starts_with("skip.") || key.starts_with("avro.schema.literal") || key.starts_with("spark.sql.") ||
         key.ends_with(".delim") || key.contains("column.index") || key.starts_with("serialization.") ||
         key.contains("positional");
}

class PlaceholderSearch {
 public:
  void In(std::string_view text) {
    if (found.empty()) found = FindPlaceholder(text);
  }
  void In(const Parameters& properties) {
    for (const auto& [key, value] : properties) In(SteersReading(key) ? value : key);
  }
  void In(const PartitionSpec& spec) {
    for (const PartitionTerm& term : spec) In(term.value);
  }
  void In(const ColumnDefinitions& columns) {
    for (const ColumnDefinition& column : columns) In(column.name);
  }
  void In(const FormatClause& format) {
    In(format.stored_as + format.input_format + format.serde + format.storage_handler);
    In(format.serde_parameters);
  }

  void In(const CreateTable& create) {
    In(create.columns);
    In(create.keys);
    In(create.format);
    In(create.provider);
    In(create.properties);
  }

  void In(const AlterTable& alter) {
    const Alteration& change = alter.change;
    if (!std::holds_alternative<Upkeep>(change)) In(alter.partition);
    if (const auto* add = std::get_if<AddColumns>(&change)) In(add->columns);
    if (const auto* replace = std::get_if<ReplaceColumns>(&change)) In(replace->columns);
    if (const auto* column = std::get_if<ChangeColumn>(&change))
      In(column->old_name + column->column.name + column->after);
    if (const auto* drop = std::get_if<DropColumns>(&change)) In(Join(drop->names, ""));
    if (const auto* rename = std::get_if<RenamePartition>(&change)) In(rename->to);
    if (const auto* exchange = std::get_if<ExchangePartitions>(&change)) In(exchange->partition);
    if (const auto* set = std::get_if<SetLocation>(&change)) In(set->location);
    if (const auto* set = std::get_if<SetFormat>(&change)) In(set->format);
    if (const auto* set = std::get_if<SetProperties>(&change)) In(set->set);
  }

  std::string found;
};

}  // namespace

void NoteUnknownValues(Statement& statement) {
  PlaceholderSearch search{statement.unresolved};
  if (const auto* create = statement.If<CreateTable>()) search.In(*create);
  if (const auto* alter = statement.If<AlterTable>()) search.In(*alter);
  if (const auto* use = statement.If<Use>()) search.In(use->database);
  if (const auto* create = statement.If<CreateDatabase>()) search.In(create->name);
  if (const auto* drop = statement.If<DropDatabase>()) search.In(drop->name);
  statement.unresolved = std::move(search.found);
}

}  // namespace hivemend
