#pragma once

#include <map>

#include "access_log.h"
#include "catalog/back_end.h"

namespace hivemend {

/// A table or partition for FakeCatalog. A partition takes from its table whatever is left empty.
struct FakeDescriptor {
  std::string columns;  ///< As a struct's fields: "a:int,b:string".
  std::string format;   ///< text or parquet.
  std::string location;
  std::string keys;
  std::map<std::string, std::string> parameters;
  std::map<std::string, std::string> serde_parameters;
};

/// A live metastore that `-m fakems://` reaches for as long as it lives. Its rows are in a SQLite file.
class FakeCatalog {
 public:
  static constexpr std::string_view kUrl = "fakems://metastore";

  FakeCatalog(AccessLog& log, std::string file, std::string root);
  ~FakeCatalog();
  FakeCatalog(const FakeCatalog&) = delete;
  FakeCatalog& operator=(const FakeCatalog&) = delete;

  // None of these is logged. The first two give the location.
  std::string AddTable(const std::string& name, FakeDescriptor descriptor);
  std::string AddPartition(const std::string& table, const std::string& name, FakeDescriptor descriptor = {});
  /// As another client would change the metastore.
  void Execute(const std::string& sql);
  /// The state of each table and partition, by "table" and "table/partition", without the times of DDL.
  std::map<std::string, State> States() const;
  std::string ColumnsOf(const std::string& table, const std::string& partition = "") const;

  CatalogCapabilities& capabilities() { return back_end_.capabilities; }
  AccessLog& log() { return log_; }
  /// The same metastore, with no log.
  MetastoreSource AsFile() const { return {.name = file_}; }

 private:
  using Values = std::initializer_list<SqliteStatement::Argument>;

  void Insert(std::string_view table, Values values);
  std::int64_t DatabaseId(const std::string& name, const std::string& location);
  std::int64_t AddDescriptor(const FakeDescriptor& descriptor);

  AccessLog& log_;
  std::string file_;
  std::string root_;
  BackEnd back_end_;
  SqliteDatabase database_;
  std::int64_t last_id_ = 0;
  std::map<std::string, std::int64_t> databases_;
  std::map<std::string, std::pair<std::int64_t, FakeDescriptor>> tables_;
};

}  // namespace hivemend
