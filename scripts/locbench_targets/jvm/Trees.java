import com.github.javaparser.JavaParser;
import com.github.javaparser.ParserConfiguration;
import com.github.javaparser.ast.CompilationUnit;
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.management.ObjectName;
import org.jsoup.parser.Parser;

/**
 * Holds a real parser's trees, prints the JVM's own histogram of the heap, and dumps that heap.
 *
 * <p>Trees JavaParser|jsoup MODE FOLDER COPIES [DUMP]
 */
public final class Trees {
  private static final List<Object> TREES = new ArrayList<>();

  private static Object javaTree(String text, String mode) {
    ParserConfiguration options = new ParserConfiguration().setStoreTokens(!mode.equals("no-tokens"));
    CompilationUnit unit = new JavaParser(options).parse(text).getResult().orElseThrow();
    if (mode.equals("null-ranges")) {
      unit.walk(node -> node.setRange(null));
      unit.getAllComments().forEach(comment -> comment.setRange(null));
      unit.getTokenRange().orElseThrow().getBegin().findFirstToken().setRange(null);
      unit.getTokenRange().orElseThrow().forEach(token -> token.setRange(null));
    }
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
                  ? Parser.htmlParser().setTrackPosition(!mode.equals("untracked")).parseInput(text, "")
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
