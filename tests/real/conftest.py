"""Tests against real compilers, servers and clients. `.ci/run` installs them; a missing one fails."""

import json
import os
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager

pytest_plugins = ["browsers"]

BINARY = os.environ["REPOBENCH"]


def repobench(*arguments, status=0, **options):
    done = subprocess.run([BINARY, *map(str, arguments)], capture_output=True, text=True, **options)
    assert done.returncode == status, done.stderr
    return done.stdout


def as_json(*arguments, **options):
    return json.loads(repobench(*arguments, "--json", **options))


def records(text):
    return [json.loads(line) for line in text.split("\n") if line]


def write_tree(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return root


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command, port):
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    url = f"http://127.0.0.1:{port}"
    try:
        for _ in range(600):
            assert process.poll() is None, f"{command[0]} did not start"
            try:
                urllib.request.urlopen(f"{url}/health").close()
                break
            except OSError:
                time.sleep(0.1)
        yield url
    finally:
        process.kill()
        process.wait()
