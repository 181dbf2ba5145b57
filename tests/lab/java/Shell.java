import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Keeps one engine alive for many statements. A request is a line of tab-separated fields: the statement, then
 * KEY=VALUE settings that hold for it alone. The reply is a line of JSON: columns and rows, or a chain of causes.
 */
abstract class Shell {
  private static final PrintStream REPLIES = System.out;

  static {
    // Libraries print between the rows otherwise.
    System.setOut(System.err);
  }

  abstract Map<String, Object> execute(String statement, Map<String, String> settings) throws Throwable;

  final void serve() throws Exception {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      REPLIES.println(json(answer(line.split("\t"))));
      REPLIES.flush();
    }
    System.exit(0);
  }

  private Map<String, ?> answer(String[] fields) {
    Map<String, String> settings = new LinkedHashMap<>();
    for (int i = 1; i < fields.length; i++) {
      String[] pair = fields[i].split("=", 2);
      settings.put(pair[0], pair[1]);
    }
    try {
      return execute(fields[0], settings);
    } catch (Throwable failure) {
      System.err.println("failed: " + fields[0]);
      failure.printStackTrace();
      List<String> causes = new ArrayList<>();
      for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
        causes.add(cause.toString());
      }
      return Collections.singletonMap("causes", causes);
    }
  }

  /** Maps, lists and null keep their shape; anything else becomes a string. */
  private static String json(Object value) {
    if (value == null) {
      return "null";
    }
    if (value instanceof Map) {
      StringJoiner object = new StringJoiner(",", "{", "}");
      ((Map<?, ?>) value).forEach((key, item) -> object.add(json(String.valueOf(key)) + ":" + json(item)));
      return object.toString();
    }
    if (value instanceof List) {
      StringJoiner array = new StringJoiner(",", "[", "]");
      ((List<?>) value).forEach(item -> array.add(json(item)));
      return array.toString();
    }
    StringBuilder quoted = new StringBuilder("\"");
    for (char c : value.toString().toCharArray()) {
      boolean plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
      quoted.append(plain ? String.valueOf(c) : String.format("\\u%04x", (int) c));
    }
    return quoted.append('"').toString();
  }
}
