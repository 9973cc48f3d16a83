"""Runs each measurement for repobench and for its peer, and prints the ratios as Markdown. `bench/run` calls it."""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import inputs

HERE = Path(__file__).resolve().parent
BINARY = HERE.parent / "target/release/repobench"
WORK = Path(sys.argv[1])


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def measure(*command: object, status: int = 0) -> Cost:
    """GNU time reports the peak, for a child of this process would inherit its own."""
    shutil.rmtree("runs", ignore_errors=True)
    with open("stdout", "w") as out, open("stderr", "w") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(["time", "-qo", "peak", "-f", "%M", *map(str, command)], stdout=out, stderr=errors)
        _, code, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
    assert os.waitstatus_to_exitcode(code) == status, Path("stderr").read_text()[-2000:]
    return Cost(wall, usage.ru_utime + usage.ru_stime, int(Path("peak").read_text()) / 1024)


def peer(environment: str, *arguments: object) -> Cost:
    whole = measure(WORK / environment / "bin/python", HERE / "peers.py", *arguments)
    return whole._replace(**json.loads(Path("stdout").read_text()))


def row(work: str, ours: float, theirs: float, unit: str) -> None:
    print(f"| {work} | {ours:.3g} {unit} | {theirs:.3g} {unit} | {theirs / ours:.1f} |", flush=True)


@contextmanager
def serving(*command: object) -> Iterator[str]:
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as server:
        try:
            assert server.stdout
            yield f"http://127.0.0.1:{server.stdout.readline().split(':')[-1].strip()}"
        finally:
            server.kill()


def complete(count: int, url: str) -> Cost:
    rows = inputs.completion_rows(Path("rows.jsonl"), count)
    return measure(
        BINARY,
        "run",
        "complete",
        "--data",
        rows,
        "--model",
        "openai-compatible/m",
        "--base-url",
        url,
        "--concurrency",
        32,
    )


def harness() -> None:
    with serving(sys.executable, HERE / "mock_server.py") as url:
        os.environ["MOCK_API_KEY"] = "none"
        ours, theirs = complete(1000, url), peer("inspect", "harness", "rows.jsonl", f"{url}/v1")
    row("harness CPU for each sample, beside inspect-ai", ours.cpu, theirs.cpu, "ms")
    row("harness peak memory, beside inspect-ai", ours.megabytes, theirs.megabytes, "MB")


def apply_once(text: str, reply: str, status: int = 0) -> Cost:
    Path("big.py").write_text(text)
    Path("reply.txt").write_text(reply)
    return measure(BINARY, "apply", "reply.txt", status=status)


def apply_again(text: str) -> float:
    """Without GNU time round it, whose own start would count."""
    Path("big.py").write_text(text)
    start = time.perf_counter()
    subprocess.run([BINARY, "apply", "reply.txt"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def apply() -> None:
    text = inputs.handlers(1000)
    for kind in ["exact", "shifted", "not found"]:
        reply = inputs.reply(kind, 50, 1000)
        apply_once(text, reply, int(kind == "not found"))
        ours, theirs = [], []
        # In turns, so that a slow spell of the machine falls on both.
        for _ in range(3):
            ours += [apply_again(text) for _ in range(21)]
            Path("big.py").write_text(text)
            theirs.append(peer("aider", "apply", "big.py", "reply.txt").wall)
        row(f"apply, {kind}, beside aider-chat", 1e3 * statistics.median(ours), 1e3 * statistics.median(theirs), "ms")


def metrics() -> None:
    pairs = inputs.predictions(Path("pairs.jsonl"), WORK / "code", 100_000)
    row(
        "EM, ES and CodeBLEU, beside fuzzywuzzy and codebleu",
        measure(BINARY, "score", pairs).wall,
        peer("metrics", "metrics", pairs).wall,
        "s",
    )


def retrieval() -> None:
    measure(BINARY, "mine", WORK / "code", "--per-file", 6, "--out", "mined.jsonl")
    with open("mined.jsonl") as lines:
        rows = [row for row in map(json.loads, lines) if row["setting"] != "in_file" and len(row["context"]) >= 5]
    chosen = inputs.write_records(
        Path("chosen.jsonl"), (rows[n] for n in sorted(random.Random(0).sample(range(len(rows)), 5000)))
    )
    for method in ["jaccard", "edit"]:
        ours = measure(BINARY, "run", "retrieve", "--data", chosen, "--retriever", method)
        row(
            f"{method} retrieval, beside plain Python",
            ours.wall,
            peer("metrics", "retrieval", chosen, method).wall,
            "s",
        )


def mine_copies(count: int) -> Cost:
    for number in range(count):
        shutil.copytree(WORK / "code/pylint", f"copies/{number}/pylint", dirs_exist_ok=True)
    return measure(BINARY, "mine", "copies")


def growth() -> None:
    print("\n| input | usual | ten times as large | time ratio | memory ratio |\n|---|--:|--:|--:|--:|")
    with serving(sys.executable, HERE / "mock_server.py") as url:
        cases: dict[str, Callable[[int], Cost]] = {
            "apply: 100,000 lines": lambda n: apply_once(inputs.handlers(10_000 * n), inputs.reply("exact", 50, 1000)),
            "apply: 1,000 edits": lambda n: apply_once(
                inputs.handlers(10_000), inputs.reply("shifted", 1000 * n, 10_000)
            ),
            "apply: 100,000 identical lines": lambda n: apply_once(
                "x\n" * 100_000 * n + "y\n", inputs.block("x\n" * 100 * n + "y\n", "z\n")
            ),
            "apply: the same, quoted with one line out of place": lambda n: apply_once(
                "x\n" * 100_000 * n, inputs.block("x\n" * 100 * n + "  x\n", "z\n"), status=1
            ),
            "apply: 20,000 identical lines, given whole": lambda n: apply_once(
                "x\n" * 20_000 * n, "big.py\n```\n" + "x\nx\ny\n" * 7_000 * n + "```\n"
            ),
            "apply: a reply of 100,000 tags on one line": lambda n: apply_once(
                "x\n", '<file path="big.py">' + "<description>" * 100_000 * n, status=1
            ),
            "apply: 200 parts of lines in 20,000 lines, both growing": lambda n: apply_once(
                inputs.handlers(2000 * n), "".join(inputs.block(f"'done {at}'\n", "'ok'\n") for at in range(200 * n))
            ),
            "apply: one line of 300 KB": lambda n: apply_once(
                "a = [" + "1, " * 100_000 * n + "77]\n", inputs.block("77\n", "78\n")
            ),
            "apply: nesting 10,000 deep": lambda n: apply_once(
                "a = " + "[" * 10_000 * n + "7" + "]" * 10_000 * n + "\n", inputs.block("7\n", "(\n")
            ),
            "run complete: 10,000 rows": lambda n: complete(10_000 * n, url),
            "mine: one copy of pylint": mine_copies,
            "generate: ten hard tasks at scale 2": lambda n: measure(
                BINARY, "generate", "--seed", 0, "--difficulty", "hard", "--scale", 2 * n
            ),
        }
        for name, case in cases.items():
            costs = small, large = case(1), case(10)
            cells = " | ".join(f"{cost.wall:.2f} s, {cost.megabytes:.0f} MB" for cost in costs)
            print(
                f"| {name} | {cells} | {large.wall / small.wall:.1f} | {large.megabytes / small.megabytes:.1f} |",
                flush=True,
            )


def limits() -> None:
    """Each input is far past its limit, and the process may map 1 GiB at most."""
    with open("huge.py", "w") as huge:
        huge.truncate(5 << 30)
    Path("one.txt").write_text(inputs.block("a\n", "b\n").replace("big", "huge"))
    Path("many.txt").write_text(inputs.block("a\n", "b\n") * 200_000)
    cases = {
        "a reply of 5 GiB": "apply huge.py",
        "a reply of 200,000 edits": "apply many.txt",
        "a file of 5 GiB to edit": "apply one.txt",
        "a file of 5 GiB to pack": "pack huge.py",
        "a line of 5 GiB in JSON Lines": "score huge.py",
    }
    print("\n| input | refused in | peak memory |\n|---|--:|--:|")
    for name, arguments in cases.items():
        cost = measure("prlimit", f"--as={1 << 30}", BINARY, *arguments.split(), status=1)
        assert "over the limit" in Path("stderr").read_text()
        print(f"| {name} | {cost.wall:.2f} s | {cost.megabytes:.0f} MB |", flush=True)


def board() -> None:
    rows = inputs.completion_rows(Path("rows.jsonl"), 1)
    measure(BINARY, "register", "one", "--data", rows)
    measure(BINARY, "run", "complete", "--data", rows, "--model", "control/empty", "--out", "run")
    digest = json.loads(Path("run/manifest.json").read_text())["prepared"]["digest"]
    milliseconds = []
    with serving(BINARY, "serve", "--listen", "127.0.0.1:0") as url:
        for upload in range(1000):
            if upload % 25 == 0:
                token = subprocess.check_output([BINARY, "token", "create", f"sender{upload}"], text=True).strip()
            runs = [{"repeat": n, "replies": [{"id": "python/in_file/0", "reply": f"y = {n % 2}"}]} for n in range(10)]
            body = json.dumps(
                {"format_version": 1, "benchmark": "complete", "model": f"m{upload}", "data": digest, "runs": runs}
            )
            urllib.request.urlopen(
                urllib.request.Request(f"{url}/api/v1/runs", body.encode(), {"Authorization": f"Bearer {token}"})
            ).read()
            if upload in (99, 999):
                start = time.perf_counter()
                for _ in range(500):
                    urllib.request.urlopen(f"{url}/boards/complete-one").read()
                milliseconds.append(2 * (time.perf_counter() - start))
    small, large = milliseconds
    print(f"\nA board of 1,000 runs loads in {small:.2f} ms, of 10,000 in {large:.2f} ms: {large / small:.2f} times.")


if __name__ == "__main__":
    print("\n| work | ours | peer | ratio |\n|---|--:|--:|--:|")
    for part in [harness, apply, metrics, retrieval, growth, limits, board]:
        if len(sys.argv) == 2 or part.__name__ in sys.argv[2:]:
            with tempfile.TemporaryDirectory(dir=WORK) as scratch:
                os.chdir(scratch)
                part()
