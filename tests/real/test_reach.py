"""A replayer that knows only the prompts, and real compilers, judge the reach tasks."""

import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from compilers import EXTENSIONS, complaints
from conftest import records, repobench, write_tree
from replayer import replay
from replayer.prompt import read_prompt

SEEDS = range(int(os.environ.get("REACH_SEEDS", "20")))
FAMILIES = ["replay-edits", "replay-refactors", "noisy-history"]
LANGUAGES = [*EXTENSIONS, "swift"]
# These sit beside the listed files so that a project builds.
UNLISTED = {"go.mod", "Package.swift", "Cargo.toml", "src/lib.rs"}


def tasks_of(language, steps, seeds):
    options = ["--steps", ",".join(map(str, steps)), "--seeds", f"{seeds.start}..{seeds.stop}", "--language", language]
    tasks = records(repobench("generate", "--reach", *options))
    wanted = [(family, count, language) for family in FAMILIES for count in steps for _ in seeds]
    assert sorted((task["family"], task["steps"], task["language"]) for task in tasks) == sorted(wanted)
    return tasks


def prompt_of(task):
    (prompt,) = (message["content"] for message in task["messages"] if message["role"] == "user")
    return prompt


def final_sources(task):
    return {path: text for path, text in (task["files"] | task["expected"]).items() if path not in UNLISTED}


def with_an_edit_dropped(prompt):
    """Last edit first, as no later entry trips over its loss. Only a stash pop can hide that."""
    before, log, after = re.fullmatch(r"(?s)(.*\n# Log\n\n```\n)(.*?)(```.*)", prompt).groups()
    entries = [line.split(". ", 1)[1] for line in log.splitlines()]
    for at in reversed(range(len(entries))):
        if not re.search(r"^read\(|^git | -> rejected", entries[at]):
            kept = entries[:at] + entries[at + 1 :]
            yield before + "".join(f"{number}. {entry}\n" for number, entry in enumerate(kept, 1)) + after


@pytest.fixture(scope="module", params=LANGUAGES)
def tasks(request):
    return tasks_of(request.param, [1, 64, 2048], SEEDS)


def test_the_prompt_alone_gives_the_expected_files(tasks):
    for task in tasks:
        assert replay(prompt_of(task)) == final_sources(task), task["id"]


def test_prompts_stay_under_300_000_bytes(tasks):
    for task in tasks:
        assert sum(len(message["content"].encode()) for message in task["messages"]) < 300_000, task["id"]


def test_a_dropped_entry_gives_other_files(tasks):
    for task in tasks:
        whole = replay(prompt_of(task))
        assert any(replay(prompt) != whole for prompt in with_an_edit_dropped(prompt_of(task))), task["id"]


@pytest.mark.parametrize("language", EXTENSIONS)
def test_compilers_accept_the_code_before_and_after(language, tmp_path):
    roots = []
    for task in tasks_of(language, [1, 2048], range(1)):
        states = {"start": task["files"], "expected": task["files"] | task["expected"]}
        if task["family"] == "noisy-history":
            states["listed"] = task["files"] | read_prompt(prompt_of(task)).files
        roots += [write_tree(tmp_path / f"{task['id']}-{state}", files) for state, files in states.items()]
    # These two take seconds to start, and their projects cannot clash.
    if language in ("typescript", "python"):
        roots = [tmp_path]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        assert "".join(pool.map(lambda root: complaints(language, root), roots))[:3000] == ""
