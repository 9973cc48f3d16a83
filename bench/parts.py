"""What `measure.py` and `against.py` share: their arguments, and a scratch folder for each part."""

import argparse
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

NAMES = ["parse", "harness", "apply", "metrics", "retrieval", "growth", "limits", "board"]


def arguments(*binaries: str) -> argparse.Namespace:
    """The folder of `bench/run`'s downloads as `work`, each of the `binaries`, and the chosen `parts`."""
    parser = argparse.ArgumentParser(usage="bench/run [against OLD_BINARY] [PART...]")
    for name in ["work", *binaries]:
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    parser.add_argument("parts", nargs="*")
    given = parser.parse_args()
    for name in given.parts:
        if name not in NAMES:
            parser.error(f"there is no part {name}; the parts are {', '.join(NAMES)}")
    given.parts = [name for name in NAMES if name in (given.parts or NAMES)]
    return given


@contextmanager
def scratch_folder(work: Path) -> Iterator[None]:
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        os.chdir(scratch)
        try:
            yield
        finally:
            os.chdir(work)
