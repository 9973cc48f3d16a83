"""The inputs of the measurements."""

import difflib
import json
from collections.abc import Iterable
from pathlib import Path

STEPS = [
    "value = request.get('field_{n}')",
    "if value is None:",
    "    raise KeyError('field_{n}')",
    "total = value * {factor}",
]
STEPS += ["context.record('handler_{n}', total)", "log.debug('done {n}')"]


def write_records(path: Path, records: Iterable[object]) -> Path:
    with path.open("w") as out:
        out.writelines(json.dumps(record) + "\n" for record in records)
    return path


def steps(number: int, margin: str) -> str:
    return "".join(f"{margin}{step.format(n=number, factor=number + 2)}\n" for step in STEPS)


def handlers(count: int) -> str:
    """Ten lines for each."""
    return "".join(
        f"def handler_{n}(request, context):\n{steps(n, '    ')}    return total\n\n\n" for n in range(count)
    )


def block(search: str, replace: str) -> str:
    return f"big.py\n```python\n<<<<<<< SEARCH\n{search}=======\n{replace}>>>>>>> REPLACE\n```\n\n"


def edited_handlers(edits: int, among: int) -> range:
    step = among // edits
    return range(step // 2, among, step)


def unified_diff(edits: int, among: int) -> str:
    """The edits of an exact `reply`."""
    before = after = handlers(among)
    for number in edited_handlers(edits, among):
        quote = steps(number, "    ")
        after = after.replace(quote, quote.replace("*", "+"))
    return "".join(difflib.unified_diff(before.splitlines(True), after.splitlines(True), "a/big.py", "b/big.py"))


def reply(kind: str, edits: int, among: int) -> str:
    quotes = [steps(n, "" if kind == "shifted" else "    ") for n in edited_handlers(edits, among)]
    return "".join(
        block(quote.replace("value *", "offset - scale /") if kind == "not found" else quote, quote.replace("*", "+"))
        for quote in quotes
    )


def completion_rows(path: Path, count: int) -> Path:
    """Each has a prompt of 8 KB."""
    code = handlers(40)[:8000]
    row = {"repo_name": "r", "file_path": "a.py", "import_statement": "", "context": [], "setting": "in_file"}
    return write_records(
        path, (row | {"cropped_code": f"# {n}\n{code}", "next_line": f"y = {n}"} for n in range(count))
    )


def predictions(path: Path, code: Path, count: int) -> Path:
    """Each distinct line of real code is scored against the next."""
    lines = list(
        dict.fromkeys(
            line for file in sorted(code.rglob("*.py")) for line in file.read_text().split("\n") if line.strip()
        )
    )
    return write_records(path, ({"pred": lines[n], "gt": lines[n + 1], "language": "python"} for n in range(count)))
