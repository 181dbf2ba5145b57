// The short texts that a metastore, a site's files and the command line hold.

#include "base/json.h"
#include "base/unicode.h"
#include "model/location.h"
#include "model/partition_filter.h"
#include "model/partition_name.h"
#include "schema/avro_schema.h"
#include "schema/spark_schema.h"
#include "site/settings.h"
#include "targets.h"
#include "types/datetime.h"
#include "types/decimal.h"
#include "types/type_parser.h"

namespace hivemend {
namespace {

void TrySchemas(const std::string& text) {
  if (const Result<Type> type = ParseType(text)) {
    const Result<Type> again = ParseType(ToString(*type));
    Require(!again || ToString(*again).size() <= ToString(*type).size());
    Require(SameType(*type, *type));
  }
  std::ignore = ParseTypeList(text);
  std::ignore = ParseAvroSchema(text).transform([](const AvroSchema& schema) { return ToString(schema.type); });
  std::ignore = ReadSparkSchema({{"spark.sql.sources.schema", text}});
  std::ignore = ReadSpark2Schema({{"spark.sql.sources.schema.numParts", text.substr(0, text.find(' '))},
                                  {"spark.sql.sources.schema.part.0", text.substr(text.find(' ') + 1)}});
  MappedSparkSchema(text, {{"b", 1}, {"a", 0, {}, {}, false, {{"x", 0}}}});
}

void TryPlaces(const std::string& text) {
  const std::string place = Location::Parse(text).ToString();
  Require(IsWithin(place, place));
  WithoutCredentials(text);
  Require(UnescapePathName(EscapePathName(text)) == text);
  MakePartitionName(ParsePartitionName(text));
  if (const Result<PartitionFilter> filter = PartitionFilter::Parse({text}))
    filter->Matches("dt=2024-05-20/n=7", {{"dt", Type()}, {"n", Type::Of(Kind::kInt)}});
}

void TryValues(const std::string& text) {
  if (const std::optional<Decimal> number = Decimal::Parse(text)) {
    Require(number->Compare(number->Trimmed()) == std::strong_ordering::equal);
    number->Fit(10, 2);
    number->ToString();
  }
  if (const std::optional<Timestamp> time = Timestamp::Parse(text)) time->ToString();
  if (const std::optional<Date> day = Date::ParseRollingOver(text)) day->ToString();
  Require(IsUtf8(Printable(text)) && Json::Parse(Json(text).Dump()).has_value());
}

}  // namespace

void FuzzTypes(std::string_view bytes) {
  const std::string text(bytes);
  TrySchemas(text);
  TryPlaces(text);
  TryValues(text);
  Settings settings;
  settings.Set({"a", text});
  settings.Set({"b", "${a}${a}"});
  settings.Value({"b"});
}

}  // namespace hivemend
