"""The commands that are measured. Each function writes its inputs into the current folder."""

import json
import random
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

import inputs
import timing
from timing import Cost, Server

# Below this many seconds of CPU time, GNU time's own start would show.
SHORT = 0.1


@dataclass
class Case:
    arguments: Sequence[object]
    status: int = 0
    # Written before each run, for the command changes them.
    files: Mapping[str, str] = field(default_factory=dict)
    # A command that starts the binary.
    launcher: Sequence[str] = ()
    complaint: str = ""

    def run(self, binary: Path) -> Cost:
        cost = self._run_by(timing.run, binary)
        if cost.cpu < SHORT:
            return self.run_bare(binary)._replace(megabytes=cost.megabytes)
        return cost

    def run_bare(self, binary: Path) -> Cost:
        return self._run_by(timing.run_bare, binary)

    def _run_by(self, runner: Callable[..., Cost], binary: Path) -> Cost:
        shutil.rmtree("runs", ignore_errors=True)
        for name, text in self.files.items():
            Path(name).write_text(text)
        cost = runner(*self.launcher, binary, *self.arguments, status=self.status)
        assert self.complaint in Path("stderr").read_text()
        return cost


def mock_server() -> AbstractContextManager[Server]:
    return timing.serving(sys.executable, Path(__file__).with_name("mock_server.py"))


def complete(count: int, url: str) -> Case:
    rows = inputs.completion_rows(Path("rows.jsonl"), count)
    model = ["--model", "openai-compatible/m", "--base-url", url]
    return Case(["run", "complete", "--data", rows, *model, "--concurrency", 32])


def apply(text: str, reply: str, status: int = 0) -> Case:
    return Case(["apply", "reply.txt"], status, files={"big.py": text, "reply.txt": reply})


def fifty_edits() -> dict[str, Case]:
    """The same 50 edits to 10,000 lines, as a unified diff and as three kinds of SEARCH block."""
    text = inputs.handlers(1000)
    return {
        "as a diff": apply(text, inputs.unified_diff(50, 1000)),
        "exact": apply(text, inputs.reply("exact", 50, 1000)),
        "shifted": apply(text, inputs.reply("shifted", 50, 1000)),
        "not found": apply(text, inputs.reply("not found", 50, 1000), status=1),
    }


def score(code: Path) -> Case:
    return Case(["score", inputs.predictions(Path("pairs.jsonl"), code, 100_000)])


def retrievals(binary: Path, code: Path) -> dict[str, Case]:
    """By retriever, on 5,000 rows that are mined from `code`."""
    timing.run(binary, "mine", code, "--per-file", 6, "--out", "mined.jsonl")
    with open("mined.jsonl") as lines:
        rows = [row for row in map(json.loads, lines) if row["setting"] != "in_file" and len(row["context"]) >= 5]
    numbers = sorted(random.Random(0).sample(range(len(rows)), 5000))
    chosen = inputs.write_records(Path("chosen.jsonl"), (rows[number] for number in numbers))
    return {name: Case(["run", "retrieve", "--data", chosen, "--retriever", name]) for name in ["jaccard", "edit"]}


def parsing(binary: Path, code: Path) -> Iterator[tuple[str, Case]]:
    """The work of benches/parse_ratios.rs, through the command line."""
    generate = Case(["generate", "--seeds", "0..6", "--difficulty", "hard"])
    yield "generate: hard tasks of six seeds", generate
    generate.run_bare(binary)
    with Path("stdout").rename("tasks.jsonl").open() as lines:
        solutions = {task["id"]: task["solution"] for task in map(json.loads, lines)}
    block_end = "===\n    </content>"
    for kind, ending in [("with the expected bytes", block_end), ("spaced differently", "\n" + block_end)]:
        replies = ({"id": task, "reply": text.replace(block_end, ending)} for task, text in solutions.items())
        path = inputs.write_records(Path("replies.jsonl"), replies)
        yield f"grade: hard replies {kind}", Case(["grade", "tasks.jsonl", path])
    yield "mine: four projects", Case(["mine", code])


def mine_copies(code: Path, count: int) -> Case:
    for number in range(count):
        shutil.copytree(code / "pylint", f"copies/{number}/pylint", dirs_exist_ok=True)
    return Case(["mine", "copies"])


def growing(code: Path, url: str) -> dict[str, Callable[[int], Case]]:
    """Each takes the factor by which its input grows."""
    block, handlers = inputs.block, inputs.handlers
    return {
        "apply: 100,000 lines": lambda n: apply(handlers(10_000 * n), inputs.reply("exact", 50, 1000)),
        "apply: 1,000 edits": lambda n: apply(handlers(10_000), inputs.reply("shifted", 1000 * n, 10_000)),
        "apply: 100,000 identical lines": lambda n: apply(
            "x\n" * 100_000 * n + "y\n", block("x\n" * 100 * n + "y\n", "z\n")
        ),
        "apply: the same, quoted with one line out of place": lambda n: apply(
            "x\n" * 100_000 * n, block("x\n" * 100 * n + "  x\n", "z\n"), status=1
        ),
        "apply: 20,000 identical lines, given whole": lambda n: apply(
            "x\n" * 20_000 * n, "big.py\n```\n" + "x\nx\ny\n" * 7_000 * n + "```\n"
        ),
        "apply: a reply of 100,000 tags on one line": lambda n: apply(
            "x\n", '<file path="big.py">' + "<description>" * 100_000 * n, status=1
        ),
        "apply: 200 parts of lines in 20,000 lines, both growing": lambda n: apply(
            handlers(2000 * n), "".join(block(f"'done {at}'\n", "'ok'\n") for at in range(200 * n))
        ),
        "apply: one line of 300 KB": lambda n: apply("a = [" + "1, " * 100_000 * n + "77]\n", block("77\n", "78\n")),
        "apply: nesting 10,000 deep": lambda n: apply(
            "a = " + "[" * 10_000 * n + "7" + "]" * 10_000 * n + "\n", block("7\n", "(\n")
        ),
        "run complete: 10,000 rows": lambda n: complete(10_000 * n, url),
        "mine: one copy of pylint": lambda n: mine_copies(code, n),
        "generate: ten hard tasks at scale 2": lambda n: Case(
            ["generate", "--seed", 0, "--difficulty", "hard", "--scale", 2 * n]
        ),
    }


def past_limits() -> dict[str, Case]:
    """Each input is far past its limit, and the process may map 1 GiB at most."""
    with open("huge.py", "w") as huge:
        huge.truncate(5 << 30)
    Path("one.txt").write_text(inputs.block("a\n", "b\n").replace("big", "huge"))
    Path("many.txt").write_text(inputs.block("a\n", "b\n") * 200_000)

    def refused(*arguments: str) -> Case:
        return Case(arguments, status=1, launcher=["prlimit", f"--as={1 << 30}"], complaint="over the limit")

    return {
        "a reply of 5 GiB": refused("apply", "huge.py"),
        "a reply of 200,000 edits": refused("apply", "many.txt"),
        "a file of 5 GiB to edit": refused("apply", "one.txt"),
        "a file of 5 GiB to pack": refused("pack", "huge.py"),
        "a line of 5 GiB in JSON Lines": refused("score", "huge.py"),
    }
