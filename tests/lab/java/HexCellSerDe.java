import java.nio.charset.StandardCharsets;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.DelimitedJSONSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.lazy.LazySerDeParameters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** Prints each cell as Hive's command line would, then in hex, so that a tab or the word NULL is only data. */
public class HexCellSerDe extends DelimitedJSONSerDe {
  public HexCellSerDe() throws SerDeException {}

  @Override
  protected void serializeField(
      ByteStream.Output out, Object value, ObjectInspector inspector, LazySerDeParameters parameters)
      throws SerDeException {
    ByteStream.Output cell = new ByteStream.Output();
    super.serializeField(cell, value, inspector, parameters);
    StringBuilder spelling = new StringBuilder(value == null ? "NULL" : "x");
    for (int i = 0; value != null && i < cell.getLength(); i++) {
      spelling.append(String.format("%02x", cell.getData()[i]));
    }
    byte[] bytes = spelling.toString().getBytes(StandardCharsets.US_ASCII);
    out.write(bytes, 0, bytes.length);
  }
}
