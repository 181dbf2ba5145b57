import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.Warehouse;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.ql.metadata.Hive;

/** A database's tables and partitions as the metastore holds them, shaped as `preview --show-tables` gives them. */
final class DatabaseState {
  static final String REQUEST = "STATE OF ";

  static Map<String, Object> of(String database) throws Exception {
    IMetaStoreClient client = Hive.get().getMSC();
    Map<String, Object> tables = new TreeMap<>();
    for (String name : client.getAllTables(database)) {
      Table table = client.getTable(database, name);
      Map<String, Object> partitions = new TreeMap<>();
      if (table.getPartitionKeysSize() > 0) {
        for (Partition partition : client.listPartitions(database, name, (short) -1)) {
          String partitionName = Warehouse.makePartName(table.getPartitionKeys(), partition.getValues());
          partitions.put(partitionName, storage(partition.getSd()));
        }
      }
      Map<String, Object> state = storage(table.getSd());
      state.put("type", table.getTableType());
      state.put("path", table.getSd().getSerdeInfo().getParameters().get("path"));
      state.put("partition_keys", columns(table.getPartitionKeys()));
      state.put("parameters", table.getParameters());
      state.put("partitions", partitions);
      tables.put(database + "." + name, state);
    }
    return tables;
  }

  private static Map<String, Object> storage(StorageDescriptor descriptor) {
    Map<String, String> parameters = new TreeMap<>(descriptor.getSerdeInfo().getParameters());
    parameters.remove("path");
    Map<String, Object> state = new TreeMap<>();
    state.put("location", descriptor.getLocation());
    state.put("columns", columns(descriptor.getCols()));
    state.put("input_format", descriptor.getInputFormat());
    state.put("serde", descriptor.getSerdeInfo().getSerializationLib());
    state.put("serde_parameters", parameters);
    return state;
  }

  private static List<String> columns(List<FieldSchema> fields) {
    List<String> columns = new ArrayList<>();
    fields.forEach(field -> columns.add(field.getName() + " " + field.getType()));
    return columns;
  }
}
