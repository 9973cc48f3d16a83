"""Measures repobench beside its peers, and how it grows, and prints Markdown. `bench/run` calls it."""

import json
import os
from functools import partial
from pathlib import Path

import cases
import leaderboard
import parts
import timing
from timing import Alternation, Cost

APPLY_TURNS = 101


def heading(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def beside_peer(work: str, ours: float, theirs: float, unit: str) -> None:
    row(work, f"{ours:.3g} {unit}", f"{theirs:.3g} {unit}", f"{theirs / ours:.1f}")


def cpu_beside(work: str, ours: Cost, name: str, other: Cost) -> None:
    row(work, f"{1e3 * ours.cpu:.1f} ms", f"{name}: {1e3 * other.cpu:.1f} ms", f"{ours.cpu / other.cpu:.2f}")


def peer(work: Path, environment: str, *arguments: object) -> Cost:
    """Its times are those that it reports, which leave out its imports."""
    whole = timing.run(work / environment / "bin/python", Path(__file__).with_name("peers.py"), *arguments)
    return whole._replace(**json.loads(Path("stdout").read_text()))


def harness(binary: Path, work: Path) -> None:
    os.environ["MOCK_API_KEY"] = "none"
    with cases.mock_server() as server:
        ours = cases.complete(1000, server.url).run(binary)
        theirs = peer(work, "inspect", "harness", "rows.jsonl", f"{server.url}/v1")
    heading("harness", "ours", "inspect-ai", "times less")
    # Seconds for 1,000 samples are milliseconds for one.
    beside_peer("CPU for each sample", ours.cpu, theirs.cpu, "ms")
    beside_peer("peak memory", ours.megabytes, theirs.megabytes, "MB")


def apply(binary: Path, _work: Path) -> None:
    ours = cases.fifty_edits()
    # Given a repository of its own, git reads nothing of the one that holds this folder.
    timing.run_bare("git", "init", "--quiet")
    # `git apply reply.txt` has our very arguments.
    git = partial(ours["as a diff"].run_bare, Path("git"))
    sides = {kind: partial(case.run_bare, binary) for kind, case in ours.items()} | {"git": git}

    results = set()
    for kind in ["git", "as a diff", "exact", "shifted"]:
        sides[kind]()
        results.add(Path("big.py").read_bytes())
    assert len(results) == 1, "the same edits left different files"
    assert results != {ours["exact"].files["big.py"].encode()}, "the edits changed nothing"

    alternation = Alternation(*sides.values())
    for _ in range(APPLY_TURNS):
        alternation.take_turn()
    costs = dict(zip(sides, alternation.medians()))
    heading("apply, 50 edits to 10,000 lines", "our CPU time", "beside", "ratio")
    cpu_beside("exact, as a diff", costs["as a diff"], "git apply", costs["git"])
    cpu_beside("exact, as blocks", costs["exact"], "our diff", costs["as a diff"])
    for kind in ["shifted", "not found"]:
        cpu_beside(kind, costs[kind], "our exact blocks", costs["exact"])


def metrics(binary: Path, work: Path) -> None:
    ours = cases.score(work / "code").run(binary)
    theirs = peer(work, "metrics", "metrics", "pairs.jsonl")
    heading("metrics", "ours", "fuzzywuzzy and codebleu", "times faster")
    beside_peer("EM, ES and CodeBLEU", ours.wall, theirs.wall, "s")


def retrieval(binary: Path, work: Path) -> None:
    heading("retrieval", "ours", "plain Python", "times faster")
    for method, case in cases.retrievals(binary, work / "code").items():
        ours = case.run(binary)
        theirs = peer(work, "metrics", "retrieval", "chosen.jsonl", method)
        beside_peer(method, ours.wall, theirs.wall, "s")


def growth(binary: Path, work: Path) -> None:
    heading("input", "usual", "ten times as large", "time ratio", "memory ratio")
    with cases.mock_server() as server:
        for name, case_at in cases.growing(work / "code", server.url).items():
            small = case_at(1).run(binary)
            large = case_at(10).run(binary)
            sizes = (f"{cost.wall:.2f} s, {cost.megabytes:.0f} MB" for cost in [small, large])
            row(name, *sizes, f"{large.wall / small.wall:.1f}", f"{large.megabytes / small.megabytes:.1f}")


def limits(binary: Path, _work: Path) -> None:
    heading("input", "refused in", "peak memory")
    for name, case in cases.past_limits().items():
        cost = case.run(binary)
        row(name, f"{cost.wall:.2f} s", f"{cost.megabytes:.0f} MB")


def board(binary: Path, _work: Path) -> None:
    filled = leaderboard.Board(binary)

    def milliseconds_to_load(runs: int) -> float:
        filled.grow_to(runs)
        return 1e3 * leaderboard.load_pages(binary).wall / leaderboard.LOADS

    small = milliseconds_to_load(1000)
    large = milliseconds_to_load(10_000)
    print(f"\nA board of 1,000 runs loads in {small:.2f} ms, of 10,000 in {large:.2f} ms: {large / small:.2f} times.")


def main() -> None:
    given = parts.arguments("binary")
    # The part `parse` is a Cargo bench, which `bench/run` starts.
    for part in [harness, apply, metrics, retrieval, growth, limits, board]:
        if part.__name__ in given.parts:
            with parts.scratch_folder(given.work):
                part(given.binary, given.work)


if __name__ == "__main__":
    main()
