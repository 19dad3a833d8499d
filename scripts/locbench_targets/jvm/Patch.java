import java.util.Arrays;
import java.util.jar.JarFile;
import javassist.CannotCompileException;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.CtField;
import javassist.expr.ExprEditor;
import javassist.expr.FieldAccess;

/**
 * Changes fields in a parser's classes, since Debian has no sources for one of them.
 *
 * <p>Patch JAR FOLDER, and for each field: CLASS NAME DECLARATIONS READ WRITE. READ and WRITE are
 * Javassist's statements, in which $0 is the object, $1 the value to store and $_ the result.
 */
public final class Patch {
  private record Swap(String type, String field, String declarations, String read, String write) {}

  public static void main(String[] arguments) throws Exception {
    ClassPool pool = ClassPool.getDefault();
    pool.insertClassPath(arguments[0]);
    Swap[] swaps = new Swap[(arguments.length - 2) / 5];
    Arrays.setAll(swaps, at -> {
      String[] own = Arrays.copyOfRange(arguments, 2 + 5 * at, 7 + 5 * at);
      return new Swap(own[0], own[1], own[2], own[3], own[4]);
    });
    for (Swap swap : swaps) {
      CtClass type = pool.get(swap.type);
      for (String one : swap.declarations.split(";")) {
        if (!one.isBlank()) type.addField(CtField.make("public " + one + ";", type));
      }
    }
    ExprEditor editor = new ExprEditor() {
      @Override
      public void edit(FieldAccess access) throws CannotCompileException {
        for (Swap swap : swaps) {
          if (access.getClassName().equals(swap.type) && access.getFieldName().equals(swap.field)) {
            access.replace(access.isReader() ? swap.read : swap.write);
            return;
          }
        }
      }
    };
    try (JarFile jar = new JarFile(arguments[0])) {
      String[] names = jar.stream()
          .map(entry -> entry.getName().replace('/', '.'))
          .filter(name -> name.endsWith(".class") && !name.contains("-"))
          .map(name -> name.substring(0, name.length() - ".class".length()))
          .toArray(String[]::new);
      for (CtClass type : pool.get(names)) type.instrument(editor);
      for (Swap swap : swaps) {
        CtClass type = pool.get(swap.type);
        type.removeField(type.getDeclaredField(swap.field));
      }
      for (CtClass type : pool.get(names)) {
        if (type.isModified()) type.writeFile(arguments[1]);
      }
    }
  }
}
