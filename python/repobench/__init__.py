"""Seeded code-editing tasks with an exact grader, a safe patch engine, and RepoBench's metrics."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, cast, overload

from . import _native
from ._native import EDITION, REACH_EDITION, InputError, Refused
from .records import Message, Metrics, Patched, ReachTask, Task, Verdict

__all__ = [
    "EDITION",
    "REACH_EDITION",
    "InputError",
    "Message",
    "Metrics",
    "Patched",
    "ReachTask",
    "Refused",
    "Task",
    "Verdict",
    "apply",
    "generate",
    "grade",
    "grade_batch",
    "metrics",
    "mine",
]

Names = str | Sequence[str] | None
Steps = int | Sequence[int]


def _names(names: Names) -> list[str]:
    return [name.strip().lower() for name in (names.split(",") if isinstance(names, str) else names or [])]


def _checked_seed(seed: int) -> int:
    if not 0 <= seed < 2**64:
        raise InputError(f"the seed {seed} is not from 0 to 2**64 - 1")
    return seed


def _encodable(text: str) -> str:
    """A decoded model output can hold half a surrogate pair. That is a wrong answer, not an error."""
    return text if text.isascii() else text.encode(errors="replace").decode()


@overload
def generate(
    seed: int,
    *,
    family: Names = None,
    language: Names = None,
    difficulty: Names = None,
    format: Names = None,
    scale: int = 1,
) -> list[Task]: ...


@overload
def generate(
    seed: int,
    *,
    steps: Steps,
    reach: Literal[True] = True,
    family: Names = None,
    language: Names = None,
    format: Names = None,
) -> list[ReachTask]: ...


def generate(
    seed: int,
    *,
    family: Names = None,
    language: Names = None,
    difficulty: Names = None,
    format: Names = None,
    scale: int = 1,
    reach: bool = False,
    steps: Steps | None = None,
) -> list[Task] | list[ReachTask]:
    """The tasks of a seed: by default, the 30 of a standard edit run. The choices are those of the command line.

    With `steps` they are reach tasks, one for each family at each length.
    """
    shared = {"families": _names(family), "languages": _names(language), "formats": _names(format)}
    if steps is None and not reach:
        selection = json.dumps({**shared, "difficulties": _names(difficulty), "scales": [scale]})
        return cast(list[Task], json.loads(_native.generate(_checked_seed(seed), selection)))
    if steps is None or difficulty is not None or scale != 1:
        raise InputError("reach tasks need `steps`, and take neither `difficulty` nor `scale`")
    selection = json.dumps({**shared, "steps": [steps] if isinstance(steps, int) else list(steps)})
    return cast(list[ReachTask], json.loads(_native.generate_reach(_checked_seed(seed), selection)))


def grade_batch(tasks: Iterable[Task | ReachTask | str], replies: Iterable[str]) -> list[Verdict]:
    """Grades each reply against its task, on all cores and without the GIL. A task may be its JSON text."""
    tasks, replies = list(tasks), list(replies)
    if len(tasks) != len(replies):
        raise InputError(f"there are {len(tasks)} tasks but {len(replies)} replies")
    distinct = {id(task): task for task in tasks}
    index = {key: position for position, key in enumerate(distinct)}
    # Grading reads neither the prompt nor the solution, which are half of a task's bytes.
    lean = {"messages": [], "solution": ""}
    texts = [task if isinstance(task, str) else json.dumps({**task, **lean}) for task in distinct.values()]
    pairs = [(index[id(task)], _encodable(reply)) for task, reply in zip(tasks, replies, strict=True)]
    return cast(list[Verdict], json.loads(_native.grade(texts, pairs)))


def grade(task: Task | ReachTask | str, reply: str) -> Verdict:
    """Any text gets a verdict."""
    return grade_batch([task], [reply])[0]


def apply(files: Mapping[str, str], reply: str, *, format: str | None = None) -> Patched:
    """Applies a reply to files in memory, whole or not at all. Raises `Refused(reason, message)`."""
    return cast(Patched, json.loads(_native.apply(dict(files), reply, json.dumps(format))))


def metrics(predictions: Sequence[str], golds: Sequence[str], *, language: str, similarity: str = "indel") -> Metrics:
    """Exact Match, Edit Similarity, identifier match and, for Python and Java, CodeBLEU, each from 0 to 100."""
    if len(predictions) != len(golds):
        raise InputError(f"there are {len(predictions)} predictions but {len(golds)} gold lines")
    pairs = list(zip(map(_encodable, predictions), golds, strict=True))
    return cast(Metrics, json.loads(_native.metrics(pairs, json.dumps(language), json.dumps(similarity))))


def mine(repository: str | os.PathLike[str], *, per_file: int | None = 1, seed: int = 0) -> list[dict[str, Any]]:
    """The RepoBench rows of a repository, in five languages. `per_file=None` takes every line that fits."""
    if per_file is not None and per_file < 1:
        raise InputError("per_file must be 1 or more, or None")
    return cast(list[dict[str, Any]], json.loads(_native.mine(os.fspath(repository), per_file, _checked_seed(seed))))
