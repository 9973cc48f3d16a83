"""Reads a prompt, and carries out the phrases that mean the same in every family."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TypeVar

T = TypeVar("T")
# A pattern for each kind of entry, and the action that takes the pattern's groups.
Actions = Mapping[str, Callable[..., None]]

LANGUAGES = {".ts": "typescript", ".go": "go", ".swift": "swift", ".py": "python", ".java": "java", ".rs": "rust"}
SECTIONS = (
    r"(?s)(.*?)\n\n# Files\n\n(.*?\n)# How to read the log\n\n.*?\n\n"
    r"# Log\n\n```\n(.*?)```\n\n# Task\n\n(.*?)\n\nChange nothing else\.\n?"
)
LISTING = re.compile(r"## (\S+)\n```\w*\n(.*?\n)```\n\n", re.DOTALL)
NUMBERED = "the number and the `| ` in front of each line are not part of the file"


class Unclear(ValueError):
    """The prompt asks for something that cannot be done, or that its rules do not settle."""


@dataclass(frozen=True)
class Prompt:
    story: str
    language: str
    files: dict[str, str]
    log: list[str]
    task: str


def read_prompt(text: str) -> Prompt:
    story, listings, log, task = parse(SECTIONS, text)
    files = read_files(listings, numbered=NUMBERED in story)
    return Prompt(story, language_of(files), files, strip_numbers(log, r"(\d+)\. (.+)"), task)


def read_files(listings: str, numbered: bool) -> dict[str, str]:
    found = LISTING.findall(listings)
    require(not LISTING.sub("", listings), "there is text between the listings")
    require(len(dict(found)) == len(found), "a file is listed twice")
    return {path: join(strip_numbers(text, r" *(\d+)\| (.*)")) if numbered else text for path, text in found}


def strip_numbers(text: str, pattern: str) -> list[str]:
    rows = [parse(pattern, line) for line in text.splitlines()]
    require(all(int(row[0]) == number for number, row in enumerate(rows, 1)), "the numbers do not count up from 1")
    return [row[1] for row in rows]


def language_of(paths: Iterable[str]) -> str:
    suffix = only({PurePosixPath(path).suffix for path in paths}, "file extension")
    require(suffix in LANGUAGES, f"no language has the extension {suffix}")
    return LANGUAGES[suffix]


def by_file_name(by_path: Mapping[str, T]) -> dict[str, T]:
    """The log calls a file by the last part of its path."""
    by_name = {PurePosixPath(path).name: value for path, value in by_path.items()}
    require(len(by_name) == len(by_path), "two files have one name")
    return by_name


def run_log(log: Sequence[str], actions: Actions) -> None:
    compiled = [(re.compile(pattern), action) for pattern, action in actions.items()]
    for number, entry in enumerate(log, 1):
        try:
            fitting = [(action, match) for pattern, action in compiled if (match := pattern.fullmatch(entry))]
            action, match = only(fitting, "rule for the entry")
            action(*(int(group) if group.isdecimal() else group for group in match.groups()))
        except Unclear as error:
            raise Unclear(f"entry {number}, `{entry}`: {error}") from None


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Unclear(complaint)


def parse(pattern: str, text: str) -> tuple[str, ...]:
    match = re.fullmatch(pattern, text)
    if match is None:
        raise Unclear(f"cannot read {text[:300]!r}")
    return match.groups()


def only(candidates: Iterable[T], what: str) -> T:
    found = list(candidates)
    require(len(found) == 1, f"expected one {what}, found {len(found)}")
    return found[0]


def look_up(known: Mapping[str, T], name: str) -> T:
    require(name in known, f"nothing is called {name}")
    return known[name]


def join(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def index(items: Sequence[object], number: int) -> int:
    """Prompts count from 1."""
    require(1 <= number <= len(items), f"there is no number {number} among {len(items)}")
    return number - 1


def swap(items: list[T], first: int, second: int) -> None:
    a, b = index(items, first), index(items, second)
    require(a != b, "a thing cannot change places with itself")
    items[a], items[b] = items[b], items[a]


def move_below(lines: list[T], first: int, last: int, below: int) -> None:
    """All three numbers are from before the move."""
    start, end, target = index(lines, first), index(lines, last) + 1, index(lines, below) + 1
    require(first <= last, "the range runs backwards")
    require(not first <= below <= last, "lines cannot move below one of themselves")
    moved = lines[start:end]
    del lines[start:end]
    if below > last:
        target -= len(moved)
    lines[target:target] = moved


def with_number(line: str, value: int) -> str:
    only(re.findall(r"[0-9]+", line), "number in the line")
    return re.sub(r"[0-9]+", str(value), line)


def is_statement(line: str) -> bool:
    return re.fullmatch(r"\s+total [-+]= .*", line) is not None
