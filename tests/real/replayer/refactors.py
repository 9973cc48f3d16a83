"""replay-refactors: an IDE's refactorings of the functions in some modules, all of which one file calls."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from .prompt import Actions, Prompt, by_file_name, index, join, look_up, only, parse, require, run_log, swap

TASK = (
    r"Bring the files from the text shown to the state that they had after the last refactoring\. "
    r"In (\S+), the calls keep their order; (.+)"
)
# A function with its doc comment: the text before its name, its name, its parameters, and the text after them.
SIGNATURE = r"(\w+)\((.*?)\)"
FUNCTIONS = {
    "typescript": rf"^(/\*\* .* \*/\nexport function ){SIGNATURE}(.*\n(?: .*\n)+\}}\n)",
    "go": rf"^(// .*\nfunc ){SIGNATURE}(.*\n(?:\t.*\n)+\}}\n)",
    "swift": rf"^(/// .*\npublic func ){SIGNATURE}(.*\n(?: .*\n)+\}}\n)",
    "python": rf"^(def ){SIGNATURE}(.*\n(?: .*\n)+)",
    "java": rf"^(    /\*\* .* \*/\n    public static \w+ ){SIGNATURE}(.*\n(?:     .*\n)+    \}}\n)",
    "rust": rf"^(/// .*\npub fn ){SIGNATURE}(.*\n(?: .*\n)+\}}\n)",
}
CALL = re.compile(r"(?<=total \+= )(\w+\.)?(\w+)\((.*)\)")
# An import that lists names: the text before them, the text after them, and the module.
LIST_IMPORTS = {
    "typescript": r'^(?P<before>import \{ ).*(?P<after> \} from ".*/(?P<module>[^/]+)";)$',
    "python": r"^(?P<before>from \S+\.(?P<module>\w+) import ).*(?P<after>)$",
    "rust": r"^(?P<before>use \S+::(?P<module>\w+)::\{).*(?P<after>\};)$",
}
STATIC_IMPORT = r"import static (\S+)\.(\w+)\.\w+;\n"


@dataclass(eq=False)
class Function:
    before: str
    name: str
    parameters: list[str]
    after: str
    arguments: list[str]
    module: "Module"

    def text(self) -> str:
        return f"{self.before}{self.name}({', '.join(self.parameters)}){self.after}"


class Module:
    def __init__(self, path: str, text: str, language: str) -> None:
        matches = list(re.finditer(FUNCTIONS[language], text, re.MULTILINE))
        require(bool(matches), f"{path} holds no function")
        self.path = PurePosixPath(path)
        self.head, self.tail = text[: matches[0].start()], text[matches[-1].end() :]
        self.gap = "\n\n" if language == "python" else "\n"
        self.functions = [Function(match[1], match[2], match[3].split(", "), match[4], [], self) for match in matches]
        require(self.text() == text, f"{path} holds more than functions")

    def text(self) -> str:
        require(bool(self.functions), f"the rules do not say how {self.path} looks with no function")
        return self.head + self.gap.join(function.text() for function in self.functions) + self.tail

    def package(self) -> str:
        return str(only(re.findall(r"^package (\w+)$", self.head, re.MULTILINE), "package clause"))

    def alphabetical_names(self) -> list[str]:
        names = sorted(function.name for function in self.functions)
        by_letters = sorted(names, key=lambda name: name.lower().replace("_", ""))
        require(names == by_letters, f"the alphabetical order of {names} depends on case or underscores")
        return names


class Project:
    def __init__(self, modules: dict[str, Module], caller: str) -> None:
        self.modules = by_file_name(modules)
        functions = [function for module in modules.values() for function in module.functions]
        self.functions = {function.name: function for function in functions}
        self.as_listed = self.functions.copy()
        calls = CALL.findall(caller)
        require(len(self.functions) == len(functions), "two functions have one name")
        require(sorted(name for _, name, _ in calls) == sorted(self.functions), "not every function has one call")
        for _, name, arguments in calls:
            self.functions[name].arguments = arguments.split(", ")

    def find(self, reference: str) -> Function:
        if place := re.fullmatch(r"function (\d+) of (\S+)", reference):
            functions = look_up(self.modules, place[2]).functions
            return functions[index(functions, int(place[1]))]
        return look_up(self.functions, reference)

    def rename(self, old: str, new: str) -> None:
        require(new not in self.functions, f"{new} is in use")
        self.find(old).name = new
        self.functions[new] = self.functions.pop(old)

    def swap_parameters(self, first: int, second: int, reference: str) -> None:
        function = self.find(reference)
        swap(function.parameters, first, second)
        swap(function.arguments, first, second)

    def move(self, reference: str, position: int, file: str) -> None:
        function, target = self.find(reference), look_up(self.modules, file)
        function.module.functions.remove(function)
        require(1 <= position <= len(target.functions) + 1, f"{file} has no position {position}")
        target.functions.insert(position - 1, function)
        function.module = target

    def nudge(self, name: str, direction: str) -> None:
        function = self.find(name)
        number = function.module.functions.index(function) + 1
        swap(function.module.functions, number, number - 1 if direction == "up" else number + 1)

    def actions(self) -> Actions:
        return {
            r"Rename (\w+) to (\w+)": self.rename,
            r"Swap parameters (\d+) and (\d+) of (.+)": self.swap_parameters,
            r"Move (function \d+ of \S+) to position (\d+) of (\S+)": self.move,
            r"Move (\w+) (up|down)": self.nudge,
        }

    def call_now(self, listed: re.Match[str]) -> str:
        function = self.as_listed[listed[2]]
        qualifier = f"{function.module.package()}." if listed[1] else ""
        return f"{qualifier}{function.name}({', '.join(function.arguments)})"

    def imported_from(self, stem: str) -> list[str]:
        module = only((module for module in self.modules.values() if module.path.stem == stem), f"module {stem}")
        return module.alphabetical_names()


def keep_imports(caller: str, project: Project, language: str) -> str:
    return caller


def list_imports(caller: str, project: Project, language: str) -> str:
    def import_now(listed: re.Match[str]) -> str:
        return listed["before"] + ", ".join(project.imported_from(listed["module"])) + listed["after"]

    text, count = re.subn(look_up(LIST_IMPORTS, language), import_now, caller, flags=re.MULTILINE)
    require(count == len(project.modules), "not every module has one import")
    return text


def static_imports(caller: str, project: Project, language: str) -> str:
    block = only(re.finditer(f"(?:{STATIC_IMPORT})+", caller), "block of imports")[0]
    classes = dict.fromkeys(re.findall(STATIC_IMPORT, block))
    require(len(classes) == len(project.modules), "not every class has a group of imports")
    names = (f"{package}.{stem}.{name}" for package, stem in classes for name in project.imported_from(stem))
    return caller.replace(block, join(f"import static {name};" for name in names))


IMPORT_RULES: dict[str, Callable[[str, Project, str], str]] = {
    "the imports stay.": keep_imports,
    "the imports stay, and each call names the package that then holds its function.": keep_imports,
    "the one import of each module lists exactly the functions that the module then holds, "
    "in alphabetical order.": list_imports,
    "each function has one static import from the class that then holds it. The imports are grouped by class "
    "as they are now, and stand in alphabetical order within a group.": static_imports,
}


def replay(prompt: Prompt) -> dict[str, str]:
    caller_path, import_rule = parse(TASK, prompt.task)
    caller = look_up(prompt.files, caller_path)
    modules = {path: Module(path, text, prompt.language) for path, text in prompt.files.items() if path != caller_path}
    project = Project(modules, caller)
    run_log(prompt.log, project.actions())
    caller = look_up(IMPORT_RULES, import_rule)(CALL.sub(project.call_now, caller), project, prompt.language)
    return {path: module.text() for path, module in modules.items()} | {caller_path: caller}
