import java.util.Random;

/** Holds the table against a counter that is too simple to be wrong. */
final class LineTableTest {
  private static void check(boolean holds, String what) {
    if (!holds) throw new AssertionError(what);
  }

  private static void checkRefused(Runnable call) {
    try {
      call.run();
    } catch (IllegalArgumentException | IndexOutOfBoundsException expected) {
      return;
    }
    throw new AssertionError("a bad argument was taken");
  }

  private static void checkEveryOffset(String text) {
    LineTable table = new LineTable(text);
    int line = 0;
    int column = 0;
    for (int at = 0; at <= text.length(); ++at) {
      check(table.line(at) == line && table.column(at) == column, "position of " + at);
      check(table.offset(line, column) == at, "offset of " + at);
      boolean ends = text.startsWith("\n", at) || text.startsWith("\r", at) && !text.startsWith("\r\n", at);
      if (ends || at == text.length()) check(table.offset(line, Integer.MAX_VALUE) == at, "past a line");
      line += ends ? 1 : 0;
      column = ends ? 0 : column + 1;
    }
    check(table.lines() == line + 1, "lines");
    checkRefused(() -> table.line(text.length() + 1));
    checkRefused(() -> table.line(LineTable.start(LineTable.NO_SPAN)));
    checkRefused(() -> table.offset(table.lines(), 0));
  }

  public static void main(String[] arguments) {
    String[] pieces = {"a", "bc", "\n", "\r", "\r\n", "\u00e9", "\ud83d\ude00"};
    Random random = new Random(1);
    for (int size = 0; size < 300; ++size) {
      StringBuilder text = new StringBuilder();
      random.ints(size, 0, pieces.length).forEach(piece -> text.append(pieces[piece]));
      checkEveryOffset(text.toString());
    }
    long widest = LineTable.span(7, Integer.MAX_VALUE);
    check(LineTable.start(widest) == 7 && LineTable.end(widest) == Integer.MAX_VALUE, "a span's ends");
    check(widest < LineTable.span(8, 8), "the order of spans");
    checkRefused(() -> LineTable.span(2, 1));
  }
}
