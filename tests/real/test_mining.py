"""Rows mined from real TypeScript, Go and Rust, judged by each language's own tools."""

import os
import re
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest
from conftest import records, repobench
from resolvers.rust_analyzer import RustAnalyzer

PROJECTS = Path(os.environ["REPOBENCH_PROJECTS"])
RESOLVERS = Path(__file__).parent / "resolvers"


def mined(root, language):
    return records(repobench("mine", root, "--language", language, "--per-file", 5))


def gold_of(row):
    return row["context"][row["gold_snippet_index"]]


def is_gold(root, row, places):
    """Whether one of the places, each a file and a line, is where the gold snippet names its definition."""
    gold = gold_of(row)
    lines = (root / gold["path"]).read_text().split("\n")
    named = [text.strip() for text in gold["snippet"].split("\n") if gold["identifier"] in text]
    return any(path == gold["path"] and any(text in lines[line - 1] for text in named) for path, line in places)


def check(what, rows, is_right, unjudged):
    wrong = [row for row in rows if not is_right(row)]
    print(*(f"{row['file_path']}:{row['line']} {row['next_line']}" for row in wrong), sep="\n")
    print(f"{what}: {len(rows) - len(wrong)} of {len(rows)} are right, and {unjudged} are in code that is turned off")
    assert len(rows) > 100 and len(wrong) <= 0.01 * len(rows) and unjudged <= 0.1 * len(rows)


def check_golds(root, rows, places_of, is_judged):
    crossing = [row for row in rows if row["setting"] != "in_file"]
    judged = [row for row in crossing if is_judged(row)]
    check(root.name, judged, lambda row: is_gold(root, row, places_of(row)), len(crossing) - len(judged))


def resolved_by(*command):
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split("\n")
    places = defaultdict(list)
    for file, line, _, home, home_line in (line.split("\t") for line in lines if "\t" in line):
        places[file, int(line)].append((home, int(home_line)))
    return places, {line for line in lines if "\t" not in line}


@pytest.mark.parametrize("project", ["rxjs", "mongodb", "tldraw-editor"])
def test_typescript_golds_are_what_the_compiler_resolves(project):
    root = PROJECTS / project
    places, _ = resolved_by("node", RESOLVERS / "resolve.cjs", root)
    check_golds(root, mined(root, "typescript"), lambda row: places[row["file_path"], row["line"]], lambda _: True)


@pytest.mark.parametrize("project", ["go-git", "goldmark"])
def test_go_golds_and_settings_are_what_the_type_checker_resolves(project):
    root = PROJECTS / project
    module = re.search(r"^module (\S+)", (root / "go.mod").read_text(), re.MULTILINE)[1]
    places, built = resolved_by("go", "run", RESOLVERS / "resolve.go", root, module)
    rows = mined(root, "go")
    check_golds(root, rows, lambda row: places[row["file_path"], row["line"]], lambda row: row["file_path"] in built)

    def uses_nothing(row):
        return not any((root / path).is_relative_to(root) for path, _ in places[row["file_path"], row["line"]])

    check(f"{project}, in_file", [row for row in rows if row["setting"] == "in_file"], uses_nothing, 0)


@pytest.mark.parametrize("project", ["ast-grep", "regex-automata"])
def test_rust_golds_are_what_rust_analyzer_resolves(project):
    root = PROJECTS / project
    rows = [row for row in mined(root, "rust") if row["setting"] != "in_file"]
    analyzer = RustAnalyzer(root)
    try:
        places = {id(row): analyzer.definitions(row["file_path"], row["line"], row["next_line"]) for row in rows}
    finally:
        analyzer.process.kill()
    check_golds(root, rows, lambda row: places[id(row)], lambda row: places[id(row)])
