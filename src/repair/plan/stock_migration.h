#pragma once

#include <map>

#include "engines/profile.h"
#include "model/facts.h"
#include "repair/migration_survey.h"

namespace hivemend {

/// Foresees what Spark's and Trino's own `migrate` would do to a table, as that same engine then reads it.
class StockForecast {
 public:
  /// `trino` is null where none is chosen.
  StockForecast(const TableFacts& facts, const Migration& migration, const EngineProfile* trino);

  void See(const SurveyedFile& file);

  MigrationVerdict::Stock Spark() const;
  std::optional<MigrationVerdict::Stock> Trino() const;

 private:
  using Reasons = std::map<StockOutcome, std::set<std::string>>;

  void SeeAsSpark(const SurveyedFile& file);
  void SeeAsTrino(const SurveyedFile& file);
  void SeeTypesAsTrino(const Fields& fields);

  const TableFacts& facts_;
  const Migration& migration_;
  const EngineProfile* trino_;
  bool is_orc_;  ///< As declared: a file of zero bytes does not tell.
  Reasons for_spark_;
  Reasons for_trino_;
};

}  // namespace hivemend
