"""Which files of a Rust crate use which, read from its paths. Tests are left out, and macros are not expanded."""

import graphlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

Name = tuple[str, ...]

COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]* | /\*.*?\*/ | \b[bc]?r(\#*)".*?"\1 | "(?:\\.|[^"\\])*" | '(?:\\.[^']*|[^'\\])'""", re.S | re.X
)
TEST_ONLY = re.compile(r"#\[cfg\((?:all\()?test\b[^\]]*\]")
VISIBILITY = re.compile(r"\bpub\s*\([^)]*\)")
CHILD = re.compile(r"\bmod\s+(\w+)\s*;")
USE = re.compile(r"\buse\s+([^;<]+);")
PATH = re.compile(r"(?<![\w:])\w+(?:::\w+)+")
DEFINITION = re.compile(r"^pub\s+(?:\w+\s+)*?(?:struct|enum|trait|type|fn|const|static)\s+(?!fn\b)(\w+)", re.M)


@dataclass
class Module:
    file: Path
    definitions: set[str]
    # What its `use` items bring in, by the name that they give it.
    imports: dict[str, Name] = field(default_factory=dict)
    globs: list[Name] = field(default_factory=list)
    # The paths that it uses itself. To pass a name on with `pub use` is not to use it.
    paths: list[Name] = field(default_factory=list)


def end_of_item(code: str, start: int) -> int:
    depth = 0
    for position in range(start, len(code)):
        character = code[position]
        depth += (character in "{[(") - (character in "}])")
        if depth == 0 and character in ";}":
            return position + 1
    return len(code)


def code_of(file: Path) -> str:
    """Without comments, literals and items that only tests compile."""
    code = VISIBILITY.sub("pub", COMMENT_OR_LITERAL.sub(" ", file.read_text()))
    while attribute := TEST_ONLY.search(code):
        code = code[: attribute.start()] + code[end_of_item(code, attribute.end()) :]
    return code


def leaves(tree: str) -> Iterator[tuple[str, Name]]:
    """Each name that a `use` tree binds, with its path. A glob binds `*`."""
    prefixes: list[Name] = [()]
    for text, delimiter in re.findall(r"([^{},]*)([{},]|$)", tree):
        written, *alias = re.split(r"\s+as\s+", text.strip())
        path = prefixes[-1] + tuple(re.findall(r"\w+|\*", written))
        if delimiter == "{":
            prefixes.append(path)
            continue
        if written:
            target = path[:-1] if path[-1] in ("self", "*") else path
            yield "*" if path[-1] == "*" else (alias or target)[-1], target
        if delimiter == "}":
            prefixes.pop()


class Crate:
    def __init__(self, root: Path) -> None:
        self.modules: dict[Name, Module] = {}
        self._read((), root, root.parent)

    def _read(self, name: Name, file: Path, folder: Path) -> None:
        code = code_of(file)
        module = self.modules[name] = Module(file, set(DEFINITION.findall(code)))
        body = USE.sub("", code)
        words = set(re.findall(r"\w+", CHILD.sub("", body)))
        for use in USE.finditer(code):
            is_export = code[: use.start()].endswith("pub ")
            for bound, path in leaves(use[1]):
                if bound == "*":
                    module.globs.append(path)
                else:
                    module.imports[bound] = path
                if not is_export or bound in words:
                    module.paths.append(path)
        module.paths += [tuple(path.split("::")) for path in PATH.findall(body)]
        for child in CHILD.findall(code):
            flat = folder / f"{child}.rs"
            self._read((*name, child), flat if flat.exists() else folder / child / "mod.rs", folder / child)

    def home_of(self, path: Name, inside: Name) -> Name | None:
        """The module that defines what `path` names, or None for another crate's."""
        here = inside
        for position, word in enumerate(path):
            module, rest = self.modules[here], path[position + 1 :]
            # In `pub use grade::grade`, one word names a module and a function.
            is_child = (*here, word) in self.modules and (bool(rest) or word not in module.imports)
            if word == "crate":
                here = ()
            elif word == "super":
                here = here[:-1]
            elif is_child:
                here = (*here, word)
            elif word in module.imports:
                target = module.imports[word]
                is_foreign = target[0] == word and (*here, word) not in self.modules
                return None if is_foreign else self.home_of(target + rest, here)
            elif word != "self":
                return self._glob_with(word, here) or (here if position else None)
        return here

    def _glob_with(self, word: str, inside: Name) -> Name | None:
        for glob in self.modules[inside].globs:
            source = self.home_of(glob, inside) if glob[0] != word else None
            if source is not None and word in self.modules[source].definitions:
                return source
        return None

    def uses(self) -> dict[Path, set[Path]]:
        """For each file, the other files that define something that it names."""
        graph = {}
        for name, module in self.modules.items():
            homes = {self.home_of(path, name) for path in module.paths}
            graph[module.file] = {self.modules[home].file for home in homes - {name} if home is not None}
        return graph


def cycles(graph: dict[Path, set[Path]]) -> list[list[Path]]:
    """Cycles of any length, until none is left. In each, a file uses the next, and the last is the first again."""
    graph = {node: set(targets) for node, targets in graph.items()}
    found = []
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            found.append(cycle)
            graph[cycle[0]].remove(cycle[1])
        else:
            return found
