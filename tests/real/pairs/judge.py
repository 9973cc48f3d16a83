"""Asks a language's own parser for the tree of each source, less what carries no meaning."""

import os
import subprocess
from pathlib import Path

JUDGES = Path(__file__).parent / "judges"
REJECTED = "!"


def command(language: str) -> list[str]:
    syn = str(JUDGES / "syn/Cargo.toml")
    return {
        "python": [os.environ["REPOBENCH_NEW_PYTHON"], str(JUDGES / "tree.py")],
        "go": ["go", "run", str(JUDGES / "tree.go")],
        "typescript": ["node", str(JUDGES / "tree.cjs")],
        "java": ["java", str(JUDGES / "Shape.java")],
        "rust": ["cargo", "run", "--quiet", "--locked", "--manifest-path", syn],
    }[language]


def trees(language: str, sources: list[str]) -> list[str | None]:
    """A judge reads sources parted by NUL, and writes a line for each. `None` is a source that it rejects."""
    done = subprocess.run(command(language), input="\0".join(sources).encode(), stdout=subprocess.PIPE, check=True)
    lines = done.stdout.decode().split("\n")[:-1]
    assert len(lines) == len(sources)
    return [None if line == REJECTED else line for line in lines]
