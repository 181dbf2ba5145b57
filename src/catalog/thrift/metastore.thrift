// The calls that hivemend makes of a Hive metastore, 1.2 to 4.x. Only the names of calls and the numbers of fields go
// over the wire.
//
// Databases, tables and partitions are Records and not declared structs: generated code drops the fields that it does
// not know, and an alter replaces the whole object, so a newer server's or a vendor's fields would be lost.

include "record.thrift"

namespace cpp hivemend.idl

// Servers differ in which exception has which number, and all of them have just a message.
exception FirstRefusal { 1: string message }
exception SecondRefusal { 1: string message }
exception ThirdRefusal { 1: string message }
exception FourthRefusal { 1: string message }

struct Capabilities { 1: list<i32> numbers }
struct Context { 1: map<string, string> properties }
struct NameList { 1: list<string> names }
struct RecordList { 1: list<record.Record> records }
struct RecordsByName { 1: map<string, list<record.Record>> records }

struct DatabaseQuery {
  1: string name
  2: string catalog
  3: list<string> abilities
  4: string client
}

struct TablesQuery {
  1: string database
  2: list<string> names
  3: Capabilities capabilities
  4: optional string catalog
  5: list<string> abilities
  6: string client
}

struct TableStatisticsQuery {
  1: string database
  2: string table
  3: list<string> columns
  4: optional string catalog
  6: string engine = "hive"
}

struct PartitionStatisticsQuery {
  1: string database
  2: string table
  3: list<string> columns
  4: list<string> partitions
  5: optional string catalog
  7: string engine = "hive"
}

struct StatisticsSubject {
  1: bool of_table
  2: string database
  3: string table
  4: optional string partition
  5: i64 analysed_at
  6: optional string catalog
}

struct NewStatistics {
  1: StatisticsSubject subject
  2: list<record.Record> columns
  4: string engine = "hive"
}

struct NewPartitions {
  1: string database
  2: string table
  3: list<record.Record> partitions
  4: bool if_not_exists = false
  5: bool wants_result = false
  6: optional string catalog
}

struct OldPartitions {
  1: string database
  2: string table
  3: NameList partitions
  4: bool deletes_data = false
  5: bool if_exists = false
  8: bool wants_result = false
  9: optional string catalog
}

// Its kind is 4 for a partition, and 5 for one of its columns.
struct GrantedObject {
  1: i32 kind
  2: optional string database
  3: string table
  4: list<string> values
  6: optional string catalog
}

struct EventNumber { 1: i64 number }
struct EventsQuery {
  1: i64 after
  2: i32 most
}

service Metastore {
  list<string> set_ugi(1: string user, 2: list<string> groups) throws (1: FirstRefusal a)

  list<string> get_all_databases() throws (1: FirstRefusal a)
  list<string> get_databases(1: string pattern) throws (1: FirstRefusal a)
  record.Record get_database(1: string name) throws (1: FirstRefusal a, 2: SecondRefusal b)
  list<string> get_all_tables(1: string database) throws (1: FirstRefusal a)
  list<string> get_partition_names(1: string database, 2: string table, 3: i16 most)
      throws (1: FirstRefusal a, 2: SecondRefusal b)
  list<record.Record> get_partitions_by_names(1: string database, 2: string table, 3: list<string> names)
      throws (1: FirstRefusal a, 2: SecondRefusal b, 3: ThirdRefusal c)
  RecordList get_table_statistics_req(1: TableStatisticsQuery query) throws (1: FirstRefusal a, 2: SecondRefusal b)
  RecordsByName get_partitions_statistics_req(1: PartitionStatisticsQuery query)
      throws (1: FirstRefusal a, 2: SecondRefusal b)

  void create_table(1: record.Record table)
      throws (1: FirstRefusal a, 2: SecondRefusal b, 3: ThirdRefusal c, 4: FourthRefusal d)
  void drop_table(1: string database, 2: string name, 3: bool deletes_data) throws (1: FirstRefusal a, 2: SecondRefusal b)
  void alter_table_with_environment_context(1: string database, 2: string name, 3: record.Record table, 4: Context context)
      throws (1: FirstRefusal a, 2: SecondRefusal b)

  void alter_database(1: string name, 2: record.Record database) throws (1: FirstRefusal a, 2: SecondRefusal b)
  
  string get_config_value(1: string key, 2: string fallback) throws (1: FirstRefusal a)
  void setMetaConf(1: string key, 2: string value) throws (1: FirstRefusal a)
  EventNumber get_current_notificationEventId()
  RecordList get_next_notification(1: EventsQuery query)
  record.Record add_partitions_req(1: NewPartitions request)
      throws (1: FirstRefusal a, 2: SecondRefusal b, 3: ThirdRefusal c)
  record.Record drop_partitions_req(1: OldPartitions request) throws (1: FirstRefusal a, 2: SecondRefusal b)
  list<record.Record> list_privileges(3: GrantedObject object) throws (1: FirstRefusal a)
  bool grant_privileges(1: RecordList grants) throws (1: FirstRefusal a)
  bool update_table_column_statistics(1: NewStatistics statistics)
      throws (1: FirstRefusal a, 2: SecondRefusal b, 3: ThirdRefusal c, 4: FourthRefusal d)
  bool update_partition_column_statistics(1: NewStatistics statistics)
      throws (1: FirstRefusal a, 2: SecondRefusal b, 3: ThirdRefusal c, 4: FourthRefusal d)
  bool delete_table_column_statistics(1: string database, 2: string table, 3: string column, 4: string engine)
      throws (1: FirstRefusal a, 2: SecondRefusal b, 3: ThirdRefusal c, 4: FourthRefusal d)
  bool delete_partition_column_statistics(
      1: string database, 2: string table, 3: string partition, 4: string column, 5: string engine)
      throws (1: FirstRefusal a, 2: SecondRefusal b, 3: ThirdRefusal c, 4: FourthRefusal d)

  // Gone from 4.0.1.
  list<record.Record> get_table_objects_by_name(1: string database, 2: list<string> names)
      throws (1: FirstRefusal a, 2: SecondRefusal b, 3: ThirdRefusal c)
  // From 2.3.
  RecordList get_table_objects_by_name_req(1: TablesQuery query)
      throws (1: FirstRefusal a, 2: SecondRefusal b, 3: ThirdRefusal c)
  void alter_partitions_with_environment_context(
      1: string database, 2: string table, 3: list<record.Record> partitions, 4: Context context)
      throws (1: FirstRefusal a, 2: SecondRefusal b)
  RecordList get_all_functions() throws (1: FirstRefusal a)
  RecordList get_primary_keys(1: record.Record query) throws (1: FirstRefusal a, 2: SecondRefusal b)
  RecordList get_foreign_keys(1: record.Record query) throws (1: FirstRefusal a, 2: SecondRefusal b)

  // From 3.0.
  RecordList get_unique_constraints(1: record.Record query) throws (1: FirstRefusal a, 2: SecondRefusal b)
  RecordList get_not_null_constraints(1: record.Record query) throws (1: FirstRefusal a, 2: SecondRefusal b)
  RecordList get_default_constraints(1: record.Record query) throws (1: FirstRefusal a, 2: SecondRefusal b)
  RecordList get_check_constraints(1: record.Record query) throws (1: FirstRefusal a, 2: SecondRefusal b)
  NameList get_catalogs() throws (1: FirstRefusal a)
  // From 4.0.
  list<string> get_dataconnectors() throws (1: FirstRefusal a)
  record.Record get_database_req(1: DatabaseQuery query) throws (1: FirstRefusal a, 2: SecondRefusal b)
}
