"""The code has the shape that docs/architecture.md gives it. These tests need Cargo, and build nothing."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from rust_modules import Crate, cycles

ROOT = Path(__file__).resolve().parents[2]
LIBRARIES = [ROOT / "src/lib.rs", *sorted(ROOT.glob("crates/*/src/lib.rs"))]


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, text=True)


def documented_dependencies() -> dict[str, set[str]]:
    text = (ROOT / "docs/architecture.md").read_text()
    rows = dict(re.findall(r"^\| `(repobench[\w-]*)` \|.*\|([^|]*)\|$", text, re.M))
    table = {crate: {f"repobench-{name}" for name in re.findall(r"\w+", cell)} for crate, cell in rows.items()}
    return {crate: set(table) - {crate} if used == {"repobench-all"} else used for crate, used in table.items()}


def test_crates_use_what_the_table_says() -> None:
    packages = json.loads(cargo("metadata", "--no-deps", "--format-version=1"))["packages"]
    members = {package["name"] for package in packages}
    used = {package["name"]: members & {other["name"] for other in package["dependencies"]} for package in packages}
    assert used == documented_dependencies()


@pytest.mark.parametrize(("package", "most"), [("repobench-patch", 60), ("repobench", 370)])
def test_the_build_stays_light(package: str, most: int) -> None:
    tree = cargo("tree", "-p", package, "-e", "normal,build", "--prefix", "none")
    crates = {tuple(line.split()[:2]) for line in tree.splitlines() if line}
    print(f"{package} needs {len(crates)} crates")
    assert 1 < len(crates) <= most


def cycles_in(library: Path) -> list[str]:
    found = cycles(Crate(library).uses())
    return [" -> ".join(file.relative_to(library.parent).as_posix() for file in cycle) for cycle in found]


@pytest.mark.parametrize("library", LIBRARIES, ids=lambda library: str(library.parent.relative_to(ROOT)))
def test_no_modules_import_each_other(library: Path) -> None:
    found = cycles_in(library)
    assert not found, "\n".join(found)


def planted(folder: Path, leaf: str) -> Path:
    """A crate in which `top` uses `room/middle`, which uses `room/leaf`."""
    files = {
        "lib.rs": "mod room;\nmod top;\npub use top::{Top, top};",
        "top.rs": "use crate::room::Middle;\npub struct Top(Middle);\npub fn top() {}",
        "room/mod.rs": "mod leaf;\nmod middle;\npub use middle::*;",
        "room/middle.rs": "use super::leaf::{self, Leaf};\npub struct Middle(Leaf);",
        "room/leaf.rs": f"pub struct Leaf;\n{leaf}",
    }
    (folder / "room").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder / "lib.rs"


@pytest.mark.parametrize(
    ("leaf", "length"),
    [
        ("use super::middle::Middle;", 2),
        ("use crate::room::Middle as Other;", 2),
        ("use crate::{room::{Middle}};", 2),
        ("use crate::room;\nfn f(_: room::Middle) {}", 2),
        ("use crate::Top;", 3),
        ("fn f() { let _ = '\"'; crate::top() }", 3),
        ("#[cfg(test)]\nmod tests { fn f() {} }\nuse super::super::top::Top;", 3),
    ],
)
def test_a_planted_cycle_is_found(leaf: str, length: int, tmp_path: Path) -> None:
    [cycle] = cycles_in(planted(tmp_path, leaf))
    assert "room/leaf.rs" in cycle and cycle.count("->") == length


@pytest.mark.parametrize(
    "leaf",
    [
        "use std::fmt::{self, Display};",
        "/// See [`crate::Top`].",
        'const TEXT: &str = r#"a " use crate::Top;"#;',
        "#[cfg(test)]\nmod tests { fn f() {} use crate::Top; }",
    ],
)
def test_comments_strings_and_tests_make_no_cycle(leaf: str, tmp_path: Path) -> None:
    assert cycles_in(planted(tmp_path, leaf)) == []
