"""The edit benchmark as a data set and a reward function, in the shapes that TRL's trainers take."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from . import Message, generate, grade_batch


def examples(seeds: Iterable[int], **selection: Any) -> Iterator[dict[str, Any]]:
    """Rows with a `prompt` and its `task`. The task is JSON text, for Arrow would merge the keys of all `files`."""
    for seed in seeds:
        for task in generate(seed, **selection):
            yield {"prompt": task["messages"], "task": json.dumps({**task, "messages": []})}


def reward(completions: Sequence[str | Sequence[Message]], task: Sequence[str], **_: Any) -> list[float]:
    """1.0 for each completion that passes, else 0.0. A completion is text, or a conversation that ends in the reply."""
    replies = [reply if isinstance(reply, str) else reply[-1].get("content") or "" for reply in completions]
    return [float(verdict["passed"]) for verdict in grade_batch(task, replies)]
