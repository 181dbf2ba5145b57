#include "engines/bind.h"

#include "engines/engine_settings.h"
#include "helpers.h"
#include "rules/analysis/intent.h"

namespace hivemend {
namespace {

std::shared_ptr<StorageDescriptor> ParquetStorage(const std::string& columns) {
  std::vector<ColumnRecord> records;
  for (const Field& field : Columns(columns)) records.push_back({field.name, ToString(field.type)});
  return std::make_shared<StorageDescriptor>(ColumnList::From(records), "MapredParquetInputFormat", "ParquetHiveSerDe");
}

/// Each column's source in the file, or "-".
std::string Sources(const EngineProfile& engine, const std::string& declared, const std::string& listed,
                    const std::string& stored) {
  const Table table{.storage = ParquetStorage(declared)};
  const FileTraits file{.schema = std::make_shared<FileSchema>(Columns(stored)), .container = Container::kParquet};
  const Binding binding = Bind({engine, table, ReadTableAs(engine, table, ""), *ParquetStorage(listed)}, file);
  Strings sources;
  for (const ColumnBinding& column : binding.columns)
    sources.push_back(column.source ? file.schema->columns[*column.source].name : "-");
  return binding.refusal ? "refused" : Join(sources, " ");
}

TEST(Bind, GoesByNameOrPositionAsTheEngineAndItsSwitchesSay) {
  const std::string declared = "b:int,a:int,c:int";
  EngineProfile trino = Must(FindEngine("trino-434"));
  EXPECT_EQ(Sources(trino, declared, declared, "A:int,b:int"), "b A -");
  EXPECT_EQ(Sources(Must(FindEngine("impala-4")), declared, declared, "A:int,b:int"), "A b -");
  ASSERT_TRUE(SetSwitch(trino, "hive.parquet.use-column-names", "FALSE"));
  EXPECT_EQ(Sources(trino, declared, declared, "A:int,b:int"), "A b -");
}

TEST(Bind, StopsAtThePartitionsListInHiveAlone) {
  EXPECT_EQ(Sources(Must(FindEngine("hive-2.3")), "a:int,b:int", "a:int", "a:int,b:int"), "a -");
  EXPECT_EQ(Sources(Must(FindEngine("spark-3.5")), "a:int,b:int", "a:int", "a:int,b:int"), "a b");
}

TEST(Bind, RefusesNamesThatDifferOnlyInCaseInSpark) {
  EXPECT_EQ(Sources(Must(FindEngine("spark-3.5")), "a:int", "a:int", "a:int,A:int"), "refused");
}

TEST(Intent, InfersARenameOnlyInPlaceAndOfAFittingType) {
  EXPECT_EQ(IntendedSources(Columns("a:int,x:bigint"), Columns("a:int,b:int")), (Intent{0, 1}));
  EXPECT_EQ(IntendedSources(Columns("a:int,x:date"), Columns("a:int,b:int")), (Intent{0, std::nullopt}));
  EXPECT_EQ(IntendedSources(Columns("b:int,x:int"), Columns("a:int,b:int")), (Intent{1, std::nullopt}));
}

}  // namespace
}  // namespace hivemend
