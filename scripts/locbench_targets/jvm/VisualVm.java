import java.io.File;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;

/** The least that makes VisualVM's library compute retained sizes: VisualVm DUMP */
public final class VisualVm {
  public static void main(String[] arguments) throws Exception {
    System.out.println(
        HeapFactory.createHeap(new File(arguments[0])).getBiggestObjectsByRetainedSize(1).get(0).getRetainedSize());
  }
}
