"""replay-edits: an editor's commands on the lines of one file."""

from .prompt import Actions, Prompt, index, is_statement, join, move_below, only, parse, require, run_log, with_number

TASK = r"Bring (\S+) from the text shown to the state that it had after the last command\."


class Editor:
    def __init__(self, text: str) -> None:
        self.lines = text.splitlines()
        indents = {line.removesuffix(line.lstrip()) for line in self.lines if is_statement(line)}
        self.indent = only(indents, "indentation of the statements")

    def move_line(self, line: int, below: int) -> None:
        move_below(self.lines, line, line, below)

    def move_lines(self, first: int, last: int, below: int) -> None:
        move_below(self.lines, first, last, below)

    def delete(self, line: int) -> None:
        del self.lines[index(self.lines, line)]

    def add(self, below: int, text: str) -> None:
        self.lines.insert(index(self.lines, below) + 1, f"{self.indent}{text}")

    def change(self, line: int, text: str) -> None:
        self.lines[index(self.lines, line)] = f"{self.indent}{text}"

    def set_number(self, line: int, value: int) -> None:
        at = index(self.lines, line)
        self.lines[at] = with_number(self.lines[at], value)


def replay(prompt: Prompt) -> dict[str, str]:
    path, text = only(prompt.files.items(), "file")
    require(parse(TASK, prompt.task) == (path,), "the task is about a file that is not listed")
    editor = Editor(text)
    actions: Actions = {
        r":(\d+)m(\d+)": editor.move_line,
        r":(\d+),(\d+)m(\d+)": editor.move_lines,
        r":(\d+)d": editor.delete,
        r":(\d+)a (\S.*)": editor.add,
        r":(\d+)c (\S.*)": editor.change,
        r":(\d+)s/\[0-9\]\+/(\d+)/": editor.set_number,
    }
    run_log(prompt.log, actions)
    return {path: join(editor.lines)}
