"""Runs each row with an old and a new binary in turns, and prints Markdown. `bench/run against` calls it."""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cases
import leaderboard
import parts
from timing import Alternation, Cost

TOLERANCE = 1.10
SECONDS_PER_ROW = 1.5
MOST_TURNS = 41
# One slow spell must not be enough to mark a row.
FEWEST_TURNS_TO_MARK = 3

# Each row has a name, and a function that runs it with a binary. Its inputs last until the next row is asked for.
Rows = Iterator[tuple[str, Callable[[Path], Cost]]]


def parse(old: Path, code: Path) -> Rows:
    for name, case in cases.parsing(old, code):
        yield name, case.run


def harness(_old: Path, _code: Path) -> Rows:
    with cases.mock_server() as server:
        yield "run complete: 1,000 rows", cases.complete(1000, server.url).run


def apply(_old: Path, _code: Path) -> Rows:
    for kind, case in cases.fifty_edits().items():
        yield f"apply: 50 edits, {kind}", case.run


def metrics(_old: Path, code: Path) -> Rows:
    yield "score: 100,000 pairs", cases.score(code).run


def retrieval(old: Path, code: Path) -> Rows:
    for method, case in cases.retrievals(old, code).items():
        yield f"run retrieve: {method}", case.run


def growth(_old: Path, code: Path) -> Rows:
    with cases.mock_server() as server:
        for name, case_at in cases.growing(code, server.url).items():
            yield name, case_at(1).run
            yield f"{name}, times ten", case_at(10).run


def limits(_old: Path, _code: Path) -> Rows:
    for name, case in cases.past_limits().items():
        yield f"refusing {name}", case.run


def board(old: Path, _code: Path) -> Rows:
    filled = leaderboard.Board(old)
    for runs in [1000, 10_000]:
        filled.grow_to(runs)
        yield f"serve: {leaderboard.LOADS} loads of a board of {runs:,} runs", leaderboard.load_pages


def is_worse(old: Cost, new: Cost) -> bool:
    return new.cpu > TOLERANCE * old.cpu or new.megabytes > TOLERANCE * old.megabytes


def alternate(old: Callable[[], Cost], new: Callable[[], Cost]) -> Alternation:
    alternation = Alternation(old, new)
    deadline = time.perf_counter() + SECONDS_PER_ROW
    alternation.take_turn()
    while alternation.turns < MOST_TURNS and time.perf_counter() < deadline:
        alternation.take_turn()
    while alternation.turns < FEWEST_TURNS_TO_MARK and is_worse(*alternation.medians()):
        alternation.take_turn()
    return alternation


def print_row(name: str, alternation: Alternation) -> None:
    old, new = alternation.medians()
    cpu = f"{1e3 * old.cpu:,.1f} ms | {1e3 * new.cpu:,.1f} ms | {new.cpu / old.cpu:.2f}"
    memory = f"{old.megabytes:.1f} MB | {new.megabytes:.1f} MB | {new.megabytes / old.megabytes:.2f}"
    mark = "**worse**" if is_worse(old, new) else ""
    print(f"| {name} | {alternation.turns} | {cpu} | {memory} | {mark} |", flush=True)


def main() -> int:
    given = parts.arguments("new", "old")
    print("| work | turns | old CPU | new CPU | ratio | old peak | new peak | ratio | |")
    print(f"|---|{'--:|' * 7}---|")
    marks = []
    for part in [parse, harness, apply, metrics, retrieval, growth, limits, board]:
        if part.__name__ not in given.parts:
            continue
        with parts.scratch_folder(given.work):
            for name, run in part(given.old, given.work / "code"):
                alternation = alternate(partial(run, given.old), partial(run, given.new))
                print_row(name, alternation)
                marks.append(is_worse(*alternation.medians()))
    print(f"\n{sum(marks)} of {len(marks)} rows are more than {TOLERANCE - 1:.0%} worse.")
    return int(any(marks))


if __name__ == "__main__":
    sys.exit(main())
