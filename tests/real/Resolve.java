import com.sun.source.tree.IdentifierTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;

/** Prints what javac resolves each name in a JDK module's sources to: file, line, name, defining file. */
public class Resolve {
    public static void main(String[] arguments) throws Exception {
        var root = Path.of(arguments[0]);
        var compiler = ToolProvider.getSystemJavaCompiler();
        var sources = Files.walk(root).filter(path -> path.toString().endsWith(".java")).toList();
        var units = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(sources);
        var options = List.of("--patch-module", root.getFileName() + "=" + root, "-XDshould-stop.ifError=FLOW");
        var task = (JavacTask) compiler.getTask(null, null, diagnostic -> {}, options, null, units);
        var trees = Trees.instance(task);
        var parsed = task.parse();
        task.analyze();
        var out = new StringBuilder();
        for (var unit : parsed) {
            new TreePathScanner<Void, Void>() {
                @Override
                public Void visitIdentifier(IdentifierTree name, Void unused) {
                    var element = trees.getElement(getCurrentPath());
                    var definition = element == null ? null : trees.getPath(element);
                    long start = trees.getSourcePositions().getStartPosition(unit, name);
                    if (definition != null && start >= 0) {
                        var defining = definition.getCompilationUnit().getSourceFile().getName();
                        long line = unit.getLineMap().getLineNumber(start);
                        out.append(unit.getSourceFile().getName() + "\t" + line + "\t" + name + "\t" + defining + "\n");
                    }
                    return null;
                }
            }.scan(unit, null);
        }
        System.out.print(out);
    }
}
