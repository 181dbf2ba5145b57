#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engines/profile.h"
#include "engines/table_reading.h"
#include "engines/time_zone.h"
#include "model/file_facts.h"

namespace hivemend {

/// Where one column, or one part of a nested column, gets its values.
struct ColumnBinding {
  std::string name;
  Type type;
  std::optional<std::size_t> source;  ///< Its place in the file's row, or in its parent's value. None reads NULL.
  Type stored;                        ///< The type of that source.
  Type decoded;                       ///< The type that it is first read as: the partition's, if the engine uses that.
  std::vector<Step> steps;            ///< From `stored` to `type`, for a leaf or a value that cannot be read.
  std::vector<ColumnBinding> children;
  std::string fallback;          ///< With no source: Avro's default, as JSON.
  bool beyond_list = false;      ///< With no source: the list that rows are decoded with ends before this column.
  bool keeps_leftovers = false;  ///< An array ends with the last elements of any longer one before it.

  /// The first step that does not deliver a value, if there is one.
  const Step* Obstacle() const;
};

/// What one engine does with one kind of file.
struct Binding {
  FileFormat format;  ///< As the engine takes it.
  TextDialect dialect;
  bool reads_fraction_zero = true;
  bool types_csv = false;
  std::optional<Calendar> calendar;  ///< For days before 1582. Nothing if the engine refuses them.
  ZonesUsed zones;
  bool skipped = false;
  std::optional<Refusal> refusal;
  std::string unknown;  ///< Why the model cannot say.
  Matching matching = Matching::kPosition;
  std::vector<ColumnBinding> columns;  ///< Empty if the file is skipped, refused or unknown.
};

/// A table or partition, as one engine sees it.
struct BindingContext {
  const EngineProfile& engine;
  const Table& table;
  const TableReading& reading;
  const StorageDescriptor& storage;
};

/// The pure function at the heart of hivemend: how the engine feeds each column from such a file.
Binding Bind(const BindingContext& context, const FileTraits& file);

/// The check that Trino and Presto make of a partition's column list before they look for files.
std::optional<Refusal> CheckPartitionList(const BindingContext& context);

/// Whether some values, and not others, can come to harm in this column or within it.
bool DependsOnValues(const ColumnBinding& column, const Binding& binding);

FileFormat FormatAsRead(const BindingContext& context);

/// `engine` is the context's, or that as the table's properties steer it.
const FormatRules& RulesUsed(const EngineProfile& engine, const TableReading& reading, Container container);

}  // namespace hivemend
