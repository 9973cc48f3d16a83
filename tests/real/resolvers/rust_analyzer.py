"""Asks rust-analyzer where the names on a line are defined."""

import json
import re
import subprocess
from pathlib import Path
from typing import Any

SETTINGS = {
    "cargo": {"features": "all", "cfgs": ["debug_assertions"], "buildScripts": {"enable": False}},
    "procMacro": {"enable": False},
    "cachePriming": {"enable": False},
    "checkOnSave": False,
}


class RustAnalyzer:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.requests = 0
        self.process = subprocess.Popen(
            ["/usr/bin/rust-analyzer"],
            cwd=root,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        capabilities = {
            "experimental": {"serverStatusNotification": True},
            "general": {"positionEncodings": ["utf-32"]},
        }
        self.ask("initialize", rootUri=root.as_uri(), capabilities=capabilities, initializationOptions=SETTINGS)
        self.send(method="initialized", params={})
        while not self.receive().get("params", {}).get("quiescent"):
            pass

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(length))

    def ask(self, method: str, **params: Any) -> Any:
        self.requests += 1
        self.send(id=self.requests, method=method, params=params)
        while "method" in (message := self.receive()) or message["id"] != self.requests:
            pass
        return message["result"]

    def definitions(self, path: str, line: int, text: str) -> list[tuple[str, int]]:
        """The file and line of each. Lines count from 1. Code that `cfg` turns off gives none."""
        found = []
        for word in re.finditer(r"\w+", text):
            position = {"line": line - 1, "character": word.start()}
            document = {"uri": (self.root / path).as_uri()}
            for place in self.ask("textDocument/definition", textDocument=document, position=position) or []:
                found.append((place["uri"].removeprefix(self.root.as_uri() + "/"), place["range"]["start"]["line"] + 1))
        return found
