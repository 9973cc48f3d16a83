"""The records that the package returns. They are plain dictionaries, the same as the command line's JSON."""

from typing import Any, TypedDict


class Message(TypedDict):
    role: str
    content: str


class Task(TypedDict):
    id: str
    format_version: int
    edition: int
    seed: int
    family: str
    language: str
    difficulty: str
    format: str
    scale: int
    messages: list[Message]
    files: dict[str, str]
    expected: dict[str, str]
    echo_limits: dict[str, int]
    solution: str


class ReachTask(TypedDict):
    id: str
    format_version: int
    edition: int
    seed: int
    family: str
    language: str
    format: str
    steps: int
    draw: int
    messages: list[Message]
    files: dict[str, str]
    expected: dict[str, str]
    solution: str


class _Explanation(TypedDict, total=False):
    detail: str
    diff: str


class Verdict(_Explanation):
    id: str
    passed: bool
    reason: str | None
    points: int
    max_points: int
    match: str | None
    edits_made: float


class Patched(TypedDict):
    files: dict[str, str | None]
    """The new text of each file that changes; None deletes it."""
    edits: list[dict[str, Any]]


class Metrics(TypedDict):
    rows: int
    em: float
    es: float
    es_levenshtein: float
    identifier_em: float
    identifier_f1: float
    codebleu: float | None
    codebleu_parts: dict[str, float] | None
