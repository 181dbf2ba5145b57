import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/**
 * Hive 3 and 4 cannot use a 2.3 metastore: their clients name a catalog in most calls. This copies its objects, as
 * they are, into the engine's own embedded metastore, and then serves statements. Arguments: host and port.
 */
public class StockHiveShell {
  public static void main(String[] arguments) throws Exception {
    HiveShell shell = new HiveShell();
    try (TSocket socket = new TSocket(arguments[0], Integer.parseInt(arguments[1]))) {
      socket.open();
      copy(new ThriftHiveMetastore.Client(new TBinaryProtocol(socket)), Hive.get().getMSC());
    }
    shell.serve();
  }

  private static void copy(ThriftHiveMetastore.Client source, IMetaStoreClient target) throws Exception {
    for (String database : source.get_all_databases()) {
      if (!database.equals("default")) {
        target.createDatabase(source.get_database(database));
      }
      for (String name : source.get_all_tables(database)) {
        Table table = source.get_table_req(new GetTableRequest(database, name)).getTable();
        target.createTable(table);
        if (table.getPartitionKeysSize() > 0) {
          target.add_partitions(source.get_partitions(database, name, (short) -1));
        }
      }
    }
  }
}
