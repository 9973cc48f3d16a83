"""A leaderboard in the current folder, to fill and to load."""

import json
import subprocess
import urllib.request
from contextlib import AbstractContextManager
from pathlib import Path

import inputs
import timing
from timing import Cost, Server

RUNS_PER_MODEL = 10
# Fewer than the server takes from one token in a minute.
UPLOADS_PER_TOKEN = 25
LOADS = 500


class Board:
    def __init__(self, binary: Path) -> None:
        rows = inputs.completion_rows(Path("rows.jsonl"), 1)
        timing.run(binary, "register", "one", "--data", rows)
        timing.run(binary, "run", "complete", "--data", rows, "--model", "control/empty", "--out", "run")
        self._digest = json.loads(Path("run/manifest.json").read_text())["prepared"]["digest"]
        self._binary = binary
        self._models = 0
        self._token = ""

    def grow_to(self, runs: int) -> None:
        with serve(self._binary) as server:
            while self._models * RUNS_PER_MODEL < runs:
                self._add_model(server.url)

    def _add_model(self, url: str) -> None:
        if self._models % UPLOADS_PER_TOKEN == 0:
            create = [str(self._binary), "token", "create", f"sender{self._models}"]
            self._token = subprocess.check_output(create, text=True).strip()
        runs = [
            {"repeat": repeat, "replies": [{"id": "python/in_file/0", "reply": f"y = {repeat % 2}"}]}
            for repeat in range(RUNS_PER_MODEL)
        ]
        model = f"m{self._models}"
        upload = {"format_version": 1, "benchmark": "complete", "model": model, "data": self._digest, "runs": runs}
        headers = {"Authorization": f"Bearer {self._token}"}
        request = urllib.request.Request(f"{url}/api/v1/runs", json.dumps(upload).encode(), headers)
        urllib.request.urlopen(request).read()
        self._models += 1


def serve(binary: Path) -> AbstractContextManager[Server]:
    return timing.serving(binary, "serve", "--listen", "127.0.0.1:0")


def load_pages(binary: Path) -> Cost:
    """What the server spends on `LOADS` requests for the board's page."""
    with serve(binary) as server:
        page = f"{server.url}/boards/complete-one"
        return server.cost_of(lambda: [urllib.request.urlopen(page).read() for _ in range(LOADS)])
