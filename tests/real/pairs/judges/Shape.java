import com.sun.source.tree.*;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import javax.tools.*;

/** javac's tree of each source on stdin. */
public class Shape extends TreeScanner<Void, StringBuilder> {
  static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
  static final JavaFileManager FILES = COMPILER.getStandardFileManager(null, null, null);

  @Override
  public Void scan(Tree tree, StringBuilder out) {
    if (tree == null) {
      out.append('-');
    } else if (tree instanceof ParenthesizedTree inner) {
      scan(inner.getExpression(), out);
    } else if (isNegatedLiteral(tree)) {
      out.append(tree.toString().replaceAll("[()]", ""));
    } else if (tree instanceof LiteralTree || tree instanceof IdentifierTree) {
      out.append(tree);
    } else if (!(tree instanceof EmptyStatementTree)) {
      out.append(tree.getKind()).append('(');
      super.scan(tree, out);
      out.append(')');
    }
    return null;
  }

  /** The parser makes one literal of -1, but not of -(1). */
  static boolean isNegatedLiteral(Tree tree) {
    return tree.getKind() == Tree.Kind.UNARY_MINUS && tree.toString().matches("-\\(*[0-9]+L?\\)*");
  }

  static String tree(String source) throws Exception {
    var file = new SimpleJavaFileObject(URI.create("string:///A.java"), JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean lenient) {
        return source;
      }
    };
    var faults = new DiagnosticCollector<JavaFileObject>();
    var options = List.of("-proc:none", "-XDallowStringFolding=false");
    var task = (JavacTask) COMPILER.getTask(null, FILES, faults, options, null, List.of(file));
    var out = new StringBuilder();
    new Shape().scan(task.parse(), out);
    boolean isRejected = faults.getDiagnostics().stream().anyMatch(fault -> fault.getKind() == Diagnostic.Kind.ERROR);
    return isRejected ? "!" : out.toString();
  }

  public static void main(String[] arguments) throws Exception {
    for (String source : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\0", -1)) {
      System.out.println(tree(source));
    }
  }
}
