import com.github.javaparser.JavaParser;
import com.github.javaparser.JavaToken;
import com.github.javaparser.ParserConfiguration;
import com.github.javaparser.ast.CompilationUnit;
import com.github.javaparser.ast.Node;
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.management.ObjectName;
import org.jsoup.parser.Parser;

/**
 * Holds a real parser's trees, prints the JVM's own histogram of the heap, and dumps that heap.
 *
 * <p>Trees JavaParser|jsoup MODE FOLDER COPIES [DUMP]. The mode `off` sets the parser's own switch.
 */
public final class Trees {
  private static final List<Object> TREES = new ArrayList<>();

  /** The modes that name a field do to each of its values what a cheap win says. */
  private static void change(Object item, String mode) throws ReflectiveOperationException {
    String[] words = mode.split("[ .]");
    Class<?> type = item instanceof Node ? Node.class : JavaToken.class;
    if (words.length < 3 || !words[1].equals("*") && !words[1].equals(type.getSimpleName())) return;
    Field field = type.getDeclaredField(words[2]);
    field.setAccessible(true);
    Object value = field.get(item);
    switch (words[0]) {
      case "shared-strings" -> field.set(item, ((String) value).intern());
      case "empty-collections" -> field.set(item, ((Collection<?>) value).isEmpty() ? null : value);
      default -> field.set(item, null);
    }
  }

  private static Object javaTree(String text, String mode) throws ReflectiveOperationException {
    ParserConfiguration options = new ParserConfiguration().setStoreTokens(!mode.equals("off"));
    CompilationUnit unit = new JavaParser(options).parse(text).getResult().orElseThrow();
    Set<Object> items = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Node node : unit.findAll(Node.class)) {
      items.add(node);
      node.getComment().ifPresent(items::add);
    }
    JavaToken token = unit.getTokenRange().map(range -> range.getBegin().findFirstToken()).orElse(null);
    for (; token != null; token = token.getNextToken().orElse(null)) items.add(token);
    for (Object item : items) change(item, mode);
    return unit;
  }

  private static Object histogram() throws Exception {
    return ManagementFactory.getPlatformMBeanServer()
        .invoke(
            new ObjectName("com.sun.management:type=DiagnosticCommand"),
            "gcClassHistogram",
            new Object[] {null},
            new String[] {String[].class.getName()});
  }

  public static void main(String[] arguments) throws Exception {
    String mode = arguments[1];
    try (Stream<Path> listed = Files.list(Path.of(arguments[2]))) {
      for (Path file : listed.sorted().toList()) {
        for (int copy = Integer.parseInt(arguments[3]); copy > 0; --copy) {
          String text = Files.readString(file);
          TREES.add(
              arguments[0].equals("jsoup")
                  ? Parser.htmlParser().setTrackPosition(!mode.equals("off")).parseInput(text, "")
                  : javaTree(text, mode));
        }
      }
    }
    // The first call loads classes, which the dump would have and the histogram would not.
    HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    histogram();
    System.out.println(histogram());
    if (arguments.length > 4) vm.dumpHeap(arguments[4], true);
  }
}
