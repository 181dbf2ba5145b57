import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import scala.Tuple2;
import scala.collection.Iterator;

/** Runs statements in one local Spark session, set up by system properties. Compiles against Spark 2.4 to 4.1. */
public class SparkShell extends Shell {
  private final SparkSession spark = SparkSession.builder().enableHiveSupport().getOrCreate();

  public static void main(String[] arguments) throws Exception {
    new SparkShell().serve();
  }

  @Override
  Map<String, Object> execute(String statement, Map<String, String> settings) {
    settings.forEach((key, value) -> spark.conf().set(key, value));
    try {
      Dataset<Row> result = spark.sql(statement);
      List<Object> rows = new ArrayList<>();
      if (statement.startsWith("SELECT")) {
        result.collectAsList().forEach(row -> rows.add(cell(row.toSeq())));
      }
      List<String> types = new ArrayList<>();
      for (StructField column : result.schema().fields()) {
        types.add(column.dataType().catalogString());
      }
      Map<String, Object> reply = new LinkedHashMap<>();
      reply.put("columns", Arrays.asList(result.columns()));
      reply.put("types", types);
      reply.put("rows", rows);
      return reply;
    } finally {
      settings.keySet().forEach(key -> spark.conf().unset(key));
      // A cached relation would keep the columns, files and settings of this statement.
      spark.sessionState().catalog().invalidateAllCachedTables();
    }
  }

  private static Object cell(Object value) {
    if (value instanceof Row) {
      Row struct = (Row) value;
      Map<Object, Object> fields = new LinkedHashMap<>();
      for (int i = 0; i < struct.size(); i++) {
        fields.put(struct.schema().fieldNames()[i], cell(struct.get(i)));
      }
      return fields;
    }
    if (value instanceof scala.collection.Map) {
      Map<Object, Object> entries = new LinkedHashMap<>();
      for (Object item : items(value)) {
        Tuple2<?, ?> entry = (Tuple2<?, ?>) item;
        entries.put(cell(entry._1()), cell(entry._2()));
      }
      return entries;
    }
    if (value instanceof scala.collection.Iterable) {
      List<Object> elements = items(value);
      elements.replaceAll(SparkShell::cell);
      return elements;
    }
    return primitive(value);
  }

  private static List<Object> items(Object collection) {
    List<Object> items = new ArrayList<>();
    for (Iterator<?> each = ((scala.collection.Iterable<?>) collection).iterator(); each.hasNext(); ) {
      items.add(each.next());
    }
    return items;
  }

  private static Object primitive(Object value) {
    if (value instanceof byte[]) {
      return new String((byte[]) value, StandardCharsets.UTF_8);
    }
    if (value instanceof BigDecimal) {
      return ((BigDecimal) value).toPlainString();
    }
    if (value instanceof Timestamp) {
      return value.toString().replaceFirst("\\.0$", "");
    }
    if (value instanceof Instant) {
      ZonedDateTime moment = ((Instant) value).atZone(ZoneId.systemDefault());
      return moment.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(moment);
    }
    return value;
  }
}
