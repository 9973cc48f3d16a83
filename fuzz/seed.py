"""Writes each worked case of a file as an input of the fuzzer: its first file, a NUL, and its reply."""

import sys
import tomllib
from pathlib import Path

cases, corpus = map(Path, sys.argv[1:])
for case in tomllib.loads(cases.read_text())["case"]:
    first_file = next(iter(case.get("files", {}).values()), "")
    (corpus / case["id"]).write_bytes(f"{first_file}\0{case['reply']}".encode())
