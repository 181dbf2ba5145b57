#pragma once

#include <span>
#include <vector>

#include "model/facts.h"
#include "rules/analysis/true_order.h"

namespace hivemend {

/// What tells whose values each of a file's columns holds.
enum class Basis : std::uint8_t {
  kFileNames,
  kTableList,      ///< Nothing speaks against the table's order.
  kPartitionList,  ///< The partition's older list, under which its files were written.
  kTypes,          ///< The stored types fit the columns only in another order.
  kValues,
  kKnown,  ///< A preview has followed the statements that changed the list, or the table's history has.
};

/// Files of one layout that also agree in their values: what is judged against each engine.
struct FileSample {
  const Layout* layout = nullptr;
  PartitionSet partitions;
  std::string example;
  std::span<const Values> rows;
  Basis basis = Basis::kFileNames;
  Fields truth;                ///< The file's columns, each under the name that it belongs to.
  std::vector<bool> all_null;  ///< Per column: by statistics, or for text by the sample. May be short.
  std::optional<Reordering> reordering;
  std::string compared_with;               ///< The file whose values were taken to be in the right order.
  const MisreadValues* misread = nullptr;  ///< If `rows` are those, and no fair sample.
  std::span<const Value> header;
  std::optional<KnownColumns> known;
  const EraOutcome* recorded = nullptr;  ///< If it is the table's history that makes them known.
  bool is_doubtful = false;              ///< That history makes it only likely.
};

/// The fields of positional files, taken to hold these columns in this order.
Fields NamedInOrder(Fields stored, const Fields& columns);
std::vector<FileSample> FindFileSamples(const TableFacts& facts);
/// What `check` takes the files to hold, under these columns.
KnownColumns KnowledgeOf(const FileSample& file_sample, const Fields& columns);

}  // namespace hivemend
