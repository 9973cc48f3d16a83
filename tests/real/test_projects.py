"""Mining, retrieval and planted tasks on real projects. REPOBENCH_PROJECTS holds a folder for each."""

import ast
import functools
import importlib
import inspect
import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import as_json, records, repobench

PROJECTS = Path(os.environ["REPOBENCH_PROJECTS"])
PYTHON = ["httpx", "werkzeug", "networkx"]
JAVA = ["java.net.http", "jdk.jfr"]


def rows_with_gold(project):
    rows = records(repobench("mine", PROJECTS / project, "--per-file", 5))
    for row in rows:
        assert all(
            row["next_line"].strip() not in text for text in [row["all_code"], *(s["snippet"] for s in row["context"])]
        )
    return [(row, row["context"][row["gold_snippet_index"]]) for row in rows if row["setting"] != "in_file"]


def check_share(project, rows, is_right):
    verdicts = [is_right(row, gold) for row, gold in rows]
    print([(row["file_path"], row["line"], gold["identifier"]) for (row, gold), ok in zip(rows, verdicts) if not ok])
    print(f"{project}: {sum(verdicts)} of {len(verdicts)} gold snippets are right")
    assert len(verdicts) > 50 and sum(verdicts) >= 0.99 * len(verdicts)


@pytest.mark.parametrize("project", PYTHON)
def test_python_golds_are_what_the_interpreter_binds(project, monkeypatch):
    monkeypatch.syspath_prepend(PROJECTS / project)
    # Another test may have imported an installed copy.
    for name in [name for name in sys.modules if name.split(".")[0] == project]:
        monkeypatch.delitem(sys.modules, name)

    @functools.cache
    def load(path):
        text = (PROJECTS / project / path).read_text()
        module = importlib.import_module(path.removesuffix(".py").removesuffix("/__init__").replace("/", "."))
        assert Path(module.__file__) == PROJECTS / project / path
        tree, names = ast.parse(text), dict(vars(module))
        # Imports that only a type checker runs.
        for node in (inner for outer in tree.body if isinstance(outer, ast.If) for inner in outer.body):
            if ast.unparse(node).startswith(("from .", f"from {project}", f"import {project}")):
                exec(ast.unparse(node), names)
        return text.split("\n"), list(ast.walk(tree)), names

    def value_of(node, names):
        if isinstance(node, ast.Attribute) and inspect.ismodule(owner := value_of(node.value, names)):
            return getattr(owner, node.attr, node)
        return names.get(node.id, node) if isinstance(node, ast.Name) else node

    def is_right(row, gold):
        (lines, nodes, names), (gold_lines, gold_nodes, gold_names) = load(row["file_path"]), load(gold["path"])
        on_line = [node for node in nodes if getattr(node, "lineno", 0) == row["line"]]
        kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)
        first_lines = [gold_lines[node.lineno - 1] for node in gold_nodes if isinstance(node, kinds)]
        return (
            lines[row["line"] - 1] == row["next_line"]
            and any(value_of(node, names) is gold_names.get(gold["identifier"], gold) for node in on_line)
            and gold["identifier"] in gold["snippet"].split("\n")[0]
            and any(line.startswith(gold["snippet"].split("\n")[0]) for line in first_lines)
        )

    # A test module can need a library that is not installed, and then cannot be imported to be checked.
    check_share(project, [pair for pair in rows_with_gold(project) if "test" not in pair[0]["file_path"]], is_right)


@pytest.mark.parametrize("project", JAVA)
def test_java_golds_are_what_javac_resolves(project):
    root = PROJECTS / project
    resolved = subprocess.run(
        ["java", Path(__file__).with_name("Resolve.java"), root], capture_output=True, text=True, check=True
    )
    known = set(resolved.stdout.split("\n"))

    def is_right(row, gold):
        return f"{root / row['file_path']}\t{row['line']}\t{gold['identifier']}\t{root / gold['path']}" in known

    check_share(project, rows_with_gold(project), is_right)


def hard_accuracy(retriever, folder, *flags):
    """By repository and setting. `None` stands for all repositories."""
    repobench(
        "run", "retrieve", "--data", "rows.jsonl", "--retriever", retriever, *flags, "--out", retriever, cwd=folder
    )
    cells = as_json("report", folder / retriever, "--tables")
    return {
        (cell["subset"].get("repository"), cell["subset"]["setting"]): cell["value"]
        for cell in cells
        if cell["metric"] == "acc@1" and cell["subset"].get("difficulty") == "hard" and "language" not in cell["subset"]
    }


def test_usage_beats_jaccard_on_projects_that_it_was_not_fitted_on(tmp_path):
    projects = [PROJECTS / name for name in ["networkx", "jdk.jfr", "mongodb", "go-git", "regex-automata"]]
    repobench("mine", *projects, "--per-file", 5, "--out", tmp_path / "rows.jsonl")
    theirs, ours = (hard_accuracy(retriever, tmp_path) for retriever in ["jaccard", "usage"])
    assert len(ours) == 12
    assert all(ours[key] >= (2 if key[0] else 3) * theirs[key] for key in ours), (ours, theirs)


def test_the_retriever_in_the_docs_beats_chance(tmp_path):
    page = (Path(__file__).parents[2] / "docs/retrievers.md").read_text()
    script = page.split("```python\n")[1].split("```")[0]
    assert script.count("\n") <= 20
    (tmp_path / "retriever.py").write_text(script)
    repobench("mine", PROJECTS / "werkzeug", "--per-file", 5, "--out", tmp_path / "rows.jsonl")
    own = hard_accuracy("cmd", tmp_path, "--command", "python3 retriever.py")
    chance = hard_accuracy("random", tmp_path)
    assert own[None, "cross_file_random"] > 2 * chance[None, "cross_file_random"]


# The Rust project is this one, in `cargo test`.
@pytest.mark.parametrize("project", ["werkzeug", "jdk.jfr", "go-http", "rxjs", "capacitor"])
def test_planted_tasks_pass_the_audit(project):
    audit = as_json("audit", "--from", PROJECTS / project, "--seed", 0)
    assert audit["tasks"] >= 21 and (audit["false_passes"], audit["false_failures"]) == (0, 0)
