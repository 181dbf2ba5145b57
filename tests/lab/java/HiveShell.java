import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.Driver;
import org.apache.hadoop.hive.ql.processors.CommandProcessorResponse;
import org.apache.hadoop.hive.ql.session.SessionState;

/** Runs statements as Hive's command line does, through Driver. Compiles against Hive 1.2 to 4.0. */
public class HiveShell extends Shell {
  private final HiveConf defaults = new HiveConf(SessionState.class);

  public static void main(String[] arguments) throws Exception {
    new HiveShell().serve();
  }

  HiveShell() {
    defaults.set("hive.fetch.output.serde", HexCellSerDe.class.getName());
    SessionState.start(defaults);
  }

  @Override
  Map<String, Object> execute(String statement, Map<String, String> settings) throws Throwable {
    if (statement.startsWith(DatabaseState.REQUEST)) {
      return DatabaseState.of(statement.substring(DatabaseState.REQUEST.length()));
    }
    // Readers leave column lists in the configuration, so no statement may see another's.
    HiveConf conf = new HiveConf(defaults);
    settings.forEach(conf::set);
    Driver driver = new Driver(conf);
    try {
      throwIfFailed(driver.run(statement));
      List<String> columns = new ArrayList<>();
      List<String> types = new ArrayList<>();
      List<Object> lines = new ArrayList<>();
      if (statement.startsWith("SELECT")) {
        for (FieldSchema column : driver.getSchema().getFieldSchemas()) {
          columns.add(column.getName());
          types.add(column.getType());
        }
        for (List<Object> batch = new ArrayList<>(); driver.getResults(batch); batch.clear()) {
          lines.addAll(batch);
        }
      }
      Map<String, Object> reply = new LinkedHashMap<>();
      reply.put("columns", columns);
      reply.put("types", types);
      reply.put("lines", lines);
      return reply;
    } finally {
      driver.close();
      driver.destroy();
    }
  }

  /** Before Hive 4 a failure is returned, not thrown. */
  private static void throwIfFailed(Object response) throws Throwable {
    Class<?> type = CommandProcessorResponse.class;
    try {
      if ((Integer) type.getMethod("getResponseCode").invoke(response) != 0) {
        String message = (String) type.getMethod("getErrorMessage").invoke(response);
        throw new RuntimeException(message, (Throwable) type.getMethod("getException").invoke(response));
      }
    } catch (NoSuchMethodException sinceHive4) {
      return;
    }
  }
}
