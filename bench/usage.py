"""Sets `usage` beside the other retrievers on projects that it was not fitted on. `bench/run usage` calls it."""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import parts
import timing
from measure import heading, row

PROJECTS = {
    "python": ["click", "httpx", "mkdocs", "networkx", "pip", "tornado", "werkzeug"],
    "java": ["java.net.http", "jdk.dynalink", "jdk.jdi", "jdk.jfr", "jsoup"],
    "typescript": ["mobx", "mongodb", "rxjs", "tldraw-editor", "trpc-server"],
    "go": ["gin", "go-git", "goldmark", "raft", "zap"],
    "rust": ["ast-grep", "clap_builder", "hyper", "jiff", "minijinja", "regex-automata"],
}
SETTINGS = ["cross_file_first", "cross_file_random"]
# So many that no file has more, for a sample of a small project is too uncertain.
EVERY_ROW = 100_000
POOLED = "all"


class Accuracy(NamedTuple):
    rows: int
    percent: float


# Hard acc@1, by project and setting.
Results = dict[tuple[str, str], Accuracy]


def mine(binary: Path, folder: Path) -> None:
    Path("rows").mkdir()
    for language, names in PROJECTS.items():
        subprocess.run([Path(__file__).with_name("projects"), folder, *names], check=True)
        options = ["--language", language, "--per-file", EVERY_ROW, "--out", f"rows/{language}.parquet"]
        timing.run_bare(binary, "mine", *(folder / name for name in names), *options)


def retrieve(binary: Path, retriever: str) -> Results:
    timing.run_bare(binary, "run", "retrieve", "--data", "rows", "--retriever", retriever, "--out", retriever)
    timing.run_bare(binary, "report", retriever, "--tables", "--json")
    results = {}
    for cell in json.loads(Path("stdout").read_text()):
        subset = cell["subset"]
        if cell["metric"] == "acc@1" and subset.get("difficulty") == "hard" and "language" not in subset:
            results[subset.get("repository", POOLED), subset["setting"]] = Accuracy(cell["rows"], cell["value"])
    return results


def side_by_side(jaccard: Accuracy, usage: Accuracy) -> list[str]:
    ratio = f"{usage.percent / jaccard.percent:.1f}" if jaccard.percent else "-"
    if usage.percent < 2 * jaccard.percent:
        ratio = f"**{ratio}**"
    return [f"{usage.rows:,}", f"{jaccard.percent:.1f}", f"{usage.percent:.1f}", ratio]


def print_projects(jaccard: Results, usage: Results) -> None:
    columns = ["`jaccard`", "`usage`", "ratio"]
    heading("project", "language", "first use: rows", *columns, "later use: rows", *columns)
    projects = [(name, language) for language, names in PROJECTS.items() for name in names]
    for name, language in [*projects, (POOLED, "")]:
        first, later = (side_by_side(jaccard[name, setting], usage[name, setting]) for setting in SETTINGS)
        row(name, language, *first, *later)


def main() -> None:
    work, binary = (Path(argument).resolve() for argument in sys.argv[1:])
    with parts.scratch_folder(work):
        mine(binary, work / "projects")
        print_projects(retrieve(binary, "jaccard"), retrieve(binary, "usage"))
        heading("retriever", "first use", "later use")
        for retriever in ["random", "edit", "bm25"]:
            results = retrieve(binary, retriever)
            row(retriever, *(f"{results[POOLED, setting].percent:.1f}" for setting in SETTINGS))


if __name__ == "__main__":
    main()
