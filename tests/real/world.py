"""Runs whose truth is known, and a leaderboard that holds them."""

import json
import os
import random
import re
from contextlib import contextmanager
from pathlib import Path

from conftest import BINARY, free_port, records, repobench, serving

MARKUP = "</script><img src=x onerror=alert(1)>"
PROJECT = Path(os.environ["REPOBENCH_PROJECTS"]) / "werkzeug"
FOUR_FILES = "s0-pick-file-hard-java"


def with_wrong_numbers(task):
    """The new text of every edit has a number changed."""
    return re.sub(r"(<content>.*?\D)(\d+)\b", r"\g<1>9\2", task["solution"], flags=re.DOTALL)


def with_a_misquote(task):
    before, mark, last = task["solution"].rpartition("<search>\n===\n")
    return before + mark + re.sub(r"\w+", "misquoted", last, count=1)


def with_an_edit_left_out(task):
    return re.sub(r"  <change>.*?</change>\n", "", task["solution"], count=1, flags=re.DOTALL)


MISTAKES = [with_a_misquote, with_an_edit_left_out, with_wrong_numbers, lambda _: MARKUP]


def edit_reply(task, skill):
    """Each task has one hardness, so a model passes all that a weaker one does."""
    dice = random.Random(task["id"].rsplit("-", 1)[0])
    if task["id"].startswith(FOUR_FILES):
        return with_wrong_numbers(task) if skill < 0.7 else with_a_misquote(task)
    if dice.random() < skill:
        return task["solution"]
    return dice.choice(MISTAKES)(task) if task["format"] == "xml" else "No."


def graded(folder, out, model, skill, cost, *choice, fault=None):
    (folder / "tasks").write_text(repobench("generate", *choice))
    lines = []
    for task in records((folder / "tasks").read_text()):
        usage = {"input": len(str(task["messages"])) // 4, "output": 900, "cost": cost}
        lines.append({"id": task["id"], "reply": edit_reply(task, skill), "usage": usage})
    if fault:
        lines[0] = {"id": lines[0]["id"], "error": fault}
    replies = "".join(json.dumps(line) + "\n" for line in lines)
    repobench("grade", "tasks", "-", "--model", model, "--out", out, input=replies, cwd=folder, status=bool(fault))


def as_model(folder, out, model, *flags, spoil=None):
    """A control's run, spoiled and renamed."""
    repobench("run", *flags, "--out", out, cwd=folder)
    run = folder / out
    if spoil:
        log = [spoil(entry) for entry in records((run / "log.jsonl").read_text())]
        (run / "log.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in log))
        repobench("regrade", out, cwd=folder)
    manifest = json.loads((run / "manifest.json").read_text())
    (run / "manifest.json").write_text(json.dumps(manifest | {"model": model}))


def misspelling(share):
    def spoil(entry):
        is_wrong = random.Random(f"{entry['id']} {share}").random() < share
        return entry | {"reply": entry["reply"].replace("e", "a", 1)} if is_wrong else entry

    return spoil


def without_the_last_call(entry):
    if entry["turn"] == 1 and "hard" in entry["id"]:
        entry["calls"][-1]["arguments"] = "{"
    return entry


def make_runs(folder):
    five = ["--seeds", "0..5"]
    graded(folder, "edit/a", "lab/heron", 0.66, 0.0436, *five)
    graded(folder, "edit/b", "lab/falcon", 0.73, 0.1309, *five)
    graded(folder, "more/short", "lab/condor", 0.66, 0.3927, "--seed", 0)
    graded(folder, "more/twin", f"lab/wren {MARKUP}", 0.66, 0.0436, *five)
    graded(folder, "more/udiff", "lab/falcon", 0.4, None, *five, "--format", "udiff")
    graded(folder, "more/faulty", "lab/swift", 0.9, 19.63, "--seed", 0, fault="HTTP 529: Overloaded")
    tools = ["edit", "--seed", 0, "--model", "control/reference", "--tools", "str-replace"]
    as_model(folder, "modes/tools", "lab/falcon", *tools, spoil=without_the_last_call)
    for name, slips in [("falcon", 0.01), ("heron", 0.08)]:
        as_model(folder, f"reach/{name}", f"lab/{name}", "reach", "--seed", 1, "--model", f"control/slip-{slips}")
    repobench("mine", PROJECT, "--per-file", "all", "--out", "rows.jsonl", cwd=folder)
    rows = ["--data", "rows.jsonl"]
    for retriever in ["random", "bm25", "usage"]:
        repobench("run", "retrieve", *rows, "--retriever", retriever, "--out", f"rows/{retriever}", cwd=folder)
    for name, share in [("falcon", 0.5), ("heron", 0.51)]:
        flags = ["complete", *rows, "--model", "control/reference", "--budget", 200_000]
        as_model(folder, f"rows/{name}", f"lab/{name}", *flags, spoil=misspelling(share))


@contextmanager
def leaderboard(folder):
    """Gives its address."""
    port = free_port()
    database = ["--database", folder / "board.db"]
    token = repobench("token", "create", "the-lab", *database)
    options = {"cwd": folder, "env": os.environ | {"REPOBENCH_TOKEN": token}}
    repobench("register", "werkzeug", "--data", "rows.jsonl", "--about", "Mined from Werkzeug.", *database, **options)
    repobench("round", "open", "spring", "--deadline", "30d", *database)
    with serving([BINARY, "serve", "--listen", f"127.0.0.1:{port}", *database], port) as url:
        runs = ["edit", "more/short", "more/twin", "modes", "reach", "rows"]
        repobench("submit", *runs, "--to", url, **options)
        yield url
