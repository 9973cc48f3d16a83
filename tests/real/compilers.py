"""What the real compilers say about a project on disk."""

import subprocess
import sys

EXTENSIONS = {"typescript": ".ts", "go": ".go", "python": ".py", "java": ".java", "rust": ".rs"}


def sources(root, language):
    return sorted(str(path) for path in root.rglob("*" + EXTENSIONS[language]))


def complaints(language, root):
    files = sources(root, language)
    commands = {
        "typescript": [["tsc", "--strict", "--noEmit", "--skipLibCheck", "--target", "es2020", *files]],
        "go": [["go", "vet", "./..."]],
        "python": [[sys.executable, "-m", "compileall", "-q", "."], [sys.executable, "-m", "pyflakes", "."]],
        "java": [["javac", "-J-XX:TieredStopAtLevel=1", "-d", "classes", *files]],
        "rust": [["rustc", "--edition=2021", "--crate-type=lib", "--emit=metadata", "src/lib.rs"]],
    }
    results = [subprocess.run(command, cwd=root, capture_output=True, text=True) for command in commands[language]]
    return "".join(f"{root.name}: {done.stdout}{done.stderr}" for done in results if done.returncode)
