"""noisy-history: an agent's tool calls, among them reads, refusals, undos and stashes; then comments to add."""

from collections.abc import Callable
from typing import NamedTuple

from .prompt import (
    Actions,
    Prompt,
    Unclear,
    by_file_name,
    index,
    is_statement,
    join,
    look_up,
    move_below,
    parse,
    require,
    run_log,
    swap,
    with_number,
)

TASK = (
    r"You are given the files as they are now, after the last call\. .* "
    r"Add each comment at the end of its line, after the statement:\n\n((?s:.+))"
)
COMMENT = r"- (\S+), line (\d+): `(.+)`"
# The prompt does not give the gap before a comment, as spacing is not judged. This one is from sample answers.
GAP = "  "


class Line(NamedTuple):
    origin: int  # Its place in the listing, by which it is known wherever it moves and whatever its number is set to.
    text: str


class File:
    def __init__(self, text: str) -> None:
        self.listed = tuple(Line(*line) for line in enumerate(text.splitlines()))
        self.lines = list(self.listed)
        self.last_read = self.listed
        self.before_edits: list[list[Line]] = []
        self.stashed: list[Line] | None = None

    def begin_edit(self) -> list[Line]:
        self.before_edits.append(self.lines.copy())
        return self.lines

    def move(self, line: int, below: int) -> None:
        move_below(self.begin_edit(), line, line, below)

    def swap_matches(self, text: str, first: int, second: int) -> None:
        matches = [number for number, line in enumerate(self.lines, 1) if text in line.text]
        swap(self.begin_edit(), matches[index(matches, first)], matches[index(matches, second)])

    def swap_as_read(self, first: int, second: int) -> None:
        swap(self.begin_edit(), self.number_now(first), self.number_now(second))

    def number_now(self, number_as_read: int) -> int:
        origin = self.last_read[index(self.last_read, number_as_read)].origin
        return [line.origin for line in self.lines].index(origin) + 1

    def set_number(self, line: int, value: int) -> None:
        at = index(self.lines, line)
        origin, text = self.lines[at]
        self.begin_edit()[at] = Line(origin, with_number(text, value))

    def read(self) -> None:
        self.last_read = tuple(self.lines)

    def undo(self) -> None:
        # The rules do not say whether a push or a pop is an edit, nor whether a pop takes back what it throws away.
        require(bool(self.before_edits), "no edit is left since the start, or since the latest push or pop")
        self.lines = self.before_edits.pop()

    def push(self) -> None:
        require(self.stashed is None, "the file is set aside already")
        self.stashed, self.lines, self.before_edits = self.lines, list(self.listed), []

    def pop(self) -> None:
        if self.stashed is None:
            raise Unclear("the file is not set aside")
        self.lines, self.before_edits = self.stashed, []
        self.stashed = None

    def comment(self, line: int, comment: str) -> None:
        at = index(self.lines, line)
        origin, text = self.lines[at]
        require(is_statement(text) and GAP not in text.lstrip(), f"line {line} is not a bare statement")
        self.lines[at] = Line(origin, f"{text}{GAP}{comment}")


class Agent:
    def __init__(self, files: dict[str, File]) -> None:
        self.files = by_file_name(files)
        self.stash: list[str] = []

    def on_file(self, method: Callable[..., None]) -> Callable[..., None]:
        return lambda name, *arguments: method(look_up(self.files, name), *arguments)

    def push(self, name: str) -> None:
        look_up(self.files, name).push()
        self.stash.append(name)

    def pop(self, name: str) -> None:
        # Git has one stash for all files, and `git stash pop` names none.
        require(self.stash[-1:] == [name], "git would not pop this file")
        self.files[self.stash.pop()].pop()

    def actions(self) -> Actions:
        return {
            r"move\((\S+), line=(\d+), below=(\d+)\) -> ok": self.on_file(File.move),
            r'swap_matches\((\S+), "([^"]+)", (\d+), (\d+)\) -> ok': self.on_file(File.swap_matches),
            r"swap_as_read\((\S+), (\d+), (\d+)\) -> ok": self.on_file(File.swap_as_read),
            r"set_number\((\S+), line=(\d+), value=(\d+)\) -> ok": self.on_file(File.set_number),
            r"read\((\S+)\) -> ok": self.on_file(File.read),
            r"undo\((\S+)\) -> ok": self.on_file(File.undo),
            r"git stash push (\S+) -> ok": self.push,
            r"git checkout (\S+) && git stash pop -> ok": self.pop,
            r"read\(\S+\) -> stale(?:: .*)?": do_nothing,
            r".* -> rejected(?:: .*)?": do_nothing,
        }


def do_nothing() -> None:
    pass


def replay(prompt: Prompt) -> dict[str, str]:
    files = {path: File(text) for path, text in prompt.files.items()}
    run_log(prompt.log, Agent(files).actions())
    (requests,) = parse(TASK, prompt.task)
    for request in requests.splitlines():
        path, line, comment = parse(COMMENT, request)
        look_up(files, path).comment(int(line), comment)
    return {path: join(line.text for line in file.lines) for path, file in files.items()}
