"""Compilers and formatters that owe nothing to our grammars judge the generated code and the grader."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from compilers import EXTENSIONS, complaints, sources
from conftest import records, repobench, write_tree

SEEDS = os.environ.get("JUDGE_SEEDS", "0..1")
PLANTED = {
    "typescript": "export const planted: number = 'text';\n",
    "go": 'var planted int = "text"\n',
    "python": "planted = undefined_name\n",
    "java": 'class Planted { int planted = "text"; }\n',
    "rust": 'pub const PLANTED: i64 = "text";\n',
}


def tasks_of(language, *more):
    return records(repobench("generate", "--seeds", SEEDS, "--language", language, *more))


@pytest.mark.parametrize("language", EXTENSIONS)
def test_compilers_accept_the_projects_and_reach_the_decoys(language, tmp_path):
    sound, broken = [], []
    for task in tasks_of(language):
        name, files = task["id"], task["files"]
        expected = files | task["expected"]
        sound.append(write_tree(tmp_path / "sound" / f"{name}-expected", expected))
        if task["family"] == "fix-braces":
            broken.append(write_tree(tmp_path / f"{name}-start", files))
        else:
            sound.append(write_tree(tmp_path / "sound" / f"{name}-start", files))
        if task["difficulty"] == "medium":
            names = {os.path.basename(path) for path in task["expected"]}
            decoy = next(path for path in files if path not in task["expected"] and os.path.basename(path) in names)
            broken.append(
                write_tree(tmp_path / f"{name}-planted", expected | {decoy: files[decoy] + PLANTED[language]})
            )
    # These two take seconds to start, and their projects cannot clash.
    if language in ("typescript", "python"):
        sound = [tmp_path / "sound"]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        assert "".join(pool.map(lambda root: complaints(language, root), sound))[:3000] == ""
        assert all(pool.map(lambda root: complaints(language, root), broken))


def formatter(language, width):
    narrow = width < 80
    return {
        "typescript": ["prettier", "--write", f"--print-width={width}", *["--single-quote", "--no-semi"] * narrow],
        # gofmt has no line width, so its second run simplifies instead.
        "go": ["gofmt", "-w", *["-s"] * narrow],
        "python": ["ruff", "format", "--isolated", f"--line-length={width}"],
        "rust": ["rustfmt", "--edition=2021", "--config", f"max_width={width}"],
    }[language]


@pytest.mark.parametrize("width", [44, 120])
@pytest.mark.parametrize("language", ["typescript", "go", "python", "rust"])
def test_formatted_answers_pass(language, width, tmp_path):
    tasks = tasks_of(language, "--format", "whole")
    for task in tasks:
        write_tree(tmp_path / task["id"], task["expected"])
    subprocess.run([*formatter(language, width), *sources(tmp_path, language)], check=True, capture_output=True)
    texts = [{path: (tmp_path / task["id"] / path).read_text() for path in task["expected"]} for task in tasks]
    if width < 80 and language != "go":
        assert sum(text != task["expected"] for text, task in zip(texts, tasks)) > len(tasks) / 2
    replies = ["".join(f"{path}\n```\n{text}```\n" for path, text in files.items()) for files in texts]
    (tmp_path / "tasks.jsonl").write_text("".join(json.dumps(task) + "\n" for task in tasks))
    lines = "".join(json.dumps({"id": task["id"], "reply": reply}) + "\n" for task, reply in zip(tasks, replies))
    verdicts = records(repobench("grade", tmp_path / "tasks.jsonl", "-", input=lines))
    assert len(verdicts) == len(tasks)
    assert [verdict for verdict in verdicts if not verdict["passed"]][:3] == []


def test_cpython_compiles_every_variant_that_passes(tmp_path):
    repobench("audit", "--seeds", "0..3", "--language", "python", "--variants", tmp_path / "variants.jsonl")
    passed = [variant for variant in records((tmp_path / "variants.jsonl").read_text()) if variant["passed"]]
    assert len(passed) > 500
    for variant in passed:
        compile(variant["text"], f"{variant['id']} ({variant['kind']})", "exec")
