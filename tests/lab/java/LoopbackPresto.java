import com.facebook.presto.server.PrestoServer;
import java.lang.reflect.Field;
import java.net.InetAddress;

/**
 * Presto opens JMX and Thrift ports on every interface, with no setting for the address. This makes loopback what
 * Java 8 means by "any address", and then starts it.
 */
public class LoopbackPresto {
  public static void main(String[] arguments) throws Exception {
    Object addresses = accessible(InetAddress.class, "impl").get(null);
    accessible(addresses.getClass(), "anyLocalAddress").set(addresses, InetAddress.getLoopbackAddress());
    PrestoServer.main(arguments);
  }

  private static Field accessible(Class<?> type, String name) throws NoSuchFieldException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
