import java.util.Arrays;

/**
 * The lines of one source text, and spans in it that need no object. Copy it into your own package.
 *
 * <p>A token or a node keeps one {@code long}, or two {@code int}s, and its file keeps this table:
 *
 * <pre>
 *   span   [ start: 32 bits | end: 32 bits ]      offsets in UTF-16 units, as String has them
 *   table  4 bytes a line, and about 40 a file    it doesn't keep the text alive
 * </pre>
 *
 * Lines and columns count from 0. A line ends at LF, CR or CRLF. Threads may share a table.
 */
public final class LineTable {
  /** The span of something that has no place in the text. */
  public static final long NO_SPAN = -1;

  private final int[] lineStarts;
  private final int length;

  public LineTable(CharSequence text) {
    length = text.length();
    int[] starts = new int[16];
    int lines = 1;
    for (int at = 0; at < length; ++at) {
      char unit = text.charAt(at);
      if (unit == '\n' || unit == '\r' && (at + 1 == length || text.charAt(at + 1) != '\n')) {
        if (lines == starts.length) starts = Arrays.copyOf(starts, 2 * lines);
        starts[lines++] = at + 1;
      }
    }
    lineStarts = Arrays.copyOf(starts, lines);
  }

  /** Spans compare as numbers: by their starts, and then by their ends. */
  public static long span(int start, int end) {
    if (start < 0 || end < start) {
      throw new IllegalArgumentException("no span goes from " + start + " to " + end);
    }
    return (long) start << 32 | end;
  }

  public static int start(long span) {
    return (int) (span >> 32);
  }

  /** The offset after the span's last unit. */
  public static int end(long span) {
    return (int) span;
  }

  public int lines() {
    return lineStarts.length;
  }

  /** The offset may be the text's length. */
  public int line(int offset) {
    if (offset < 0 || offset > length) {
      throw new IndexOutOfBoundsException("offset " + offset + " in a text of " + length);
    }
    int found = Arrays.binarySearch(lineStarts, offset);
    return found >= 0 ? found : -found - 2;
  }

  public int column(int offset) {
    return offset - lineStarts[line(offset)];
  }

  /** A column past the line gives the line's last offset. */
  public int offset(int line, int column) {
    if (column < 0) throw new IndexOutOfBoundsException("column " + column);
    int last = line + 1 < lineStarts.length ? lineStarts[line + 1] - 1 : length;
    return lineStarts[line] + Math.min(column, last - lineStarts[line]);
  }
}
