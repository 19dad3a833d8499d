import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.management.ObjectName;

/** Holds trees, dumps its heap to the first argument, and prints the JVM's histogram. The tests patch it. */
public final class Compiler {
  record Position(int line, int column) {}

  static final class Range {
    Position begin;
    Position end;
    char[] buffer;
  }

  static class Node {
    byte kind;
    Range range;
    String name;
    Integer depth;
    Set<Node> observers = new HashSet<>();
    ArrayList<Node> children = new ArrayList<>();
  }

  static final class Literal extends Node {
    long value;
    short suffix;
  }

  static final List<Object> HELD = new ArrayList<>();

  static Range range(int at, char[] buffer) {
    Range range = new Range();
    range.begin = new Position(at, 1);
    range.end = new Position(at, 4);
    range.buffer = buffer;
    return range;
  }

  static void parse(int nodes) {
    char[] buffer = new char[500000];
    for (int at = 0; at < nodes; ++at) {
      Node node = at % 2 == 0 ? new Node() : new Literal();
      node.range = range(at, buffer);
      node.name = "name" + at % 100;
      node.depth = 1000 + at;
      node.children.add(node);
      HELD.add(node);
      HELD.add(at % 2 == 0 ? new WeakReference<Object>(node.range) : new SoftReference<Object>(node.range));
    }
  }

  static Object histogram() throws Exception {
    return ManagementFactory.getPlatformMBeanServer().invoke(
        new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcClassHistogram",
        new Object[] {null}, new String[] {String[].class.getName()});
  }

  public static void main(String[] arguments) throws Exception {
    parse(100000);
    HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    histogram();
    System.out.println(histogram());
    vm.dumpHeap(arguments[0], true);
  }
}
