#include "engines/description.h"

#include <array>

#include "engines/engine_settings.h"

namespace hivemend {
namespace {

const char* InWords(Matching matching) {
  return std::array{"name", "name, exact case", "position"}.at(std::to_underlying(matching));
}
const char* InWords(Reaction reaction) {
  return std::array{"reads", "skips", "fails", "unknown"}.at(std::to_underlying(reaction));
}
const char* InWords(PartitionList list) {
  return std::array{"ignores", "decodes with it", "takes its types", "checks and coerces"}.at(std::to_underlying(list));
}
const char* InWords(OldDays days) {
  return std::array{"Julian", "Gregorian", "Julian unless marked", "by mark; unmarked Parquet fails", "by mark"}.at(
      std::to_underlying(days));
}
const char* YesIf(bool yes) { return yes ? "yes" : "no"; }

std::string Lacking(const FormatRules& rules) {
  Strings names;
  for (const Codec codec : rules.lacking_codecs) names.emplace_back(NameOf(codec));
  return names.empty() ? "none" : Join(names, ", ");
}

Json GridJson(const ConversionGrid& grid, bool with_encodings) {
  Json::Object rows;
  for (const std::string_view row : Split(ConversionGrid::kRows, ' ')) {
    if (with_encodings || !IsDigit(row.back())) rows.emplace_back(row, grid.Letters(row));
  }
  return rows;
}

}  // namespace

Json DescribeEngine(const EngineProfile& engine) {
  const Json::Object behaviour{
      {"Parquet columns by", InWords(engine.parquet.columns)},
      {"Parquet struct fields by", InWords(engine.parquet.fields)},
      {"ORC columns by", InWords(engine.orc.columns)},
      {"ORC struct fields by", InWords(engine.orc.fields)},
      {"Positional ORC with extra columns", engine.extra_orc_columns_fail ? "fails" : "reads"},
      {"Partition's list, text", InWords(engine.text.partition_list)},
      {"Partition's list, Parquet", InWords(engine.parquet.partition_list)},
      {"Partition's list, ORC", InWords(engine.orc.partition_list)},
      {"Partition's list, Avro", InWords(engine.avro.partition_list)},
      {"Obeys `columns` table parameter", YesIf(engine.obeys_columns_property)},
      {"Reads an inherited `path`", YesIf(engine.reads_stray_path)},
      {"Skips header lines", YesIf(engine.skips_header)},
      {"Sub-directory, text", InWords(engine.text.subdirectory)},
      {"Sub-directory, Parquet", InWords(engine.parquet.subdirectory)},
      {"Sub-directory, ORC", InWords(engine.orc.subdirectory)},
      {"Empty Parquet file", InWords(engine.parquet.empty_file)},
      {"Missing table directory", InWords(engine.missing_table_directory)},
      {"Missing partition directory", InWords(engine.missing_partition_directory)},
      {"Parquet codecs lacking", Lacking(engine.parquet)},
      {"ORC codecs lacking", Lacking(engine.orc)},
      {"Zero in decimal(p,p)", engine.reads_fraction_zero ? "0" : "NULL"},
      {"Digits of a timestamp's fraction", std::to_string(engine.text_dialect.timestamp_digits)},
      {"count(*) from statistics", YesIf(engine.counts_from_statistics)},
      {"Days before 1582", InWords(engine.old_days)},
      {"Checks buckets", YesIf(engine.checks_buckets)},
      {"Reads Hive views", YesIf(engine.reads_hive_views)}};
  Json conversions = Json::Object{{"parquet", GridJson(*engine.parquet.conversions, true)},
                                  {"orc", GridJson(*engine.orc.conversions, false)},
                                  {"avro", GridJson(*engine.avro.conversions, false)}};
  if (engine.text.partition_list != PartitionList::kIgnored)
    conversions.Set("partition", GridJson(*engine.partition_conversions, false));
  return Json::Object{{"name", engine.name},
                      {"tested", engine.tested},
                      {"behaviour", behaviour},
                      {"switches", SettingNames(engine)},
                      {"declared_types", ConversionGrid::kColumns},
                      {"conversions", std::move(conversions)}};
}

}  // namespace hivemend
