"""Rows as other tools write them: pyarrow, pickle, and a server that speaks the hub's API."""

import gzip
import hashlib
import http.server
import json
import os
import pickle
import threading

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import as_json, records, repobench

SNIPPETS = [{"identifier": f"f{n}", "path": "lib.py", "snippet": f"def f{n}(): pass"} for n in range(10)]
COMMON = {"repo_name": "r", "file_path": "a.py", "import_statement": "import lib", "next_line": "f3()"}
ROW = COMMON | {
    "context": SNIPPETS,
    "cropped_code": "x = 1\n",
    "all_code": "x = 1\n",
    "token_num": 700,
    "gold_snippet_index": 3,
}
CONTROL = ["--model", "control/reference"]


def test_a_hub_data_set_is_listed_downloaded_and_filtered(tmp_path):
    dates = [
        "2023-11-30 23:00:00+00:00",
        "2023-12-05 10:00:00+00:00",
        "2023-12-05 10:00:00+00:00",
        "2023-12-31 09:00:00+00:00",
    ]
    rows = [ROW | {"created_at": date, "level": level} for date, level in zip(dates, ["2k", "2k", "32k", "2k"])]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "rows.parquet")
    content = (tmp_path / "rows.parquet").read_bytes()
    names = [f"data/{split}-00000-of-00001-abc.parquet" for split in ["cross_file_first", "in_file"]]
    listing = json.dumps(
        [{"type": "file", "path": name, "oid": "0", "size": len(content)} for name in [*names, "README.md"]]
    )

    class Hub(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            is_listing = self.path.startswith("/api/datasets/lab/repobench_python/tree/main")
            is_file = self.path.removeprefix("/datasets/lab/repobench_python/resolve/main/") in names
            body = listing.encode() if is_listing else content
            self.send_response(200 if is_listing or is_file else 404)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
            self.send_header("X-Repo-Commit", "a" * 40)
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        do_HEAD = do_GET

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        environment = os.environ | {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path / "hub"),
        }
        run = ["run", "complete", "--data", "hf://lab/repobench_python", *CONTROL]
        everything = as_json(*run, env=environment, cwd=tmp_path)
        official = as_json(*run, "--preset", "official", env=environment, cwd=tmp_path)
        hub.shutdown()
    assert {name: part["rows"] for name, part in everything["settings"].items()} == {
        "cross_file_first": 4,
        "in_file": 4,
    }
    assert (official["tasks"], official["em"]) == (2, 100)


@pytest.mark.parametrize("protocol", [3, 4, 5])
def test_the_papers_pickles_are_read(protocol, tmp_path):
    row = COMMON | {"context": [snippet["snippet"] for snippet in SNIPPETS], "code": "f3\n", "golden_snippet_index": 3}
    nested = {
        "train": {"easy": [], "hard": [row] * 5},
        "test": {"easy": [row | {"context": row["context"][:5]}], "hard": [row, row]},
    }
    (tmp_path / "python_cff.gz").write_bytes(gzip.compress(pickle.dumps(nested, protocol)))
    subsets = as_json("run", "retrieve", "--data", "python_cff.gz", "--retriever", "jaccard", cwd=tmp_path)["subsets"]
    assert [(part["setting"], part["difficulty"], part["rows"], part["acc@1"]) for part in subsets] == [
        ("cross_file_first", "easy", 1, 100),
        ("cross_file_first", "hard", 2, 100),
    ]


def test_a_pickle_is_never_executed(tmp_path):
    class Code:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (tmp_path / "python_cff.gz").write_bytes(gzip.compress(pickle.dumps([Code()])))
    repobench("run", "retrieve", "--data", "python_cff.gz", "--retriever", "bm25", cwd=tmp_path, status=1)
    assert not (tmp_path / "ran").exists()


def prompt_of(row, tmp_path, name, *flags):
    (tmp_path / "cff.jsonl").write_text(json.dumps(row))
    as_json("run", *flags, "--data", "cff.jsonl", *CONTROL, "--out", name, cwd=tmp_path)
    return records((tmp_path / name / "tasks.jsonl").read_text())[0]["prompt"]


def test_the_other_layouts_get_their_own_prompts(tmp_path):
    paper = COMMON | {"context": "# lib", "code": "x = 1\n"}
    assert prompt_of(paper, tmp_path, "paper", "complete") == "# lib\n# Path: a.py\nimport lib\n\nx = 1\n"
    longbench = {"input": "x = 1\n", "context": "lib\n", "answers": ["f3()"], "language": "python"}
    assert (
        prompt_of(longbench, tmp_path, "long", "complete")
        == "Please complete the code given below. \nlib\nx = 1\nNext line of code:\n"
    )


def test_the_strategies_place_the_gold_and_keep_the_budget(tmp_path):
    row = ROW | {"cropped_code": "f3\n"}
    file, gold = "# Path: a.py\nimport lib\nf3\n", "# Path: lib.py\n# def f3(): pass"

    def prompt(strategy, budget=6400):
        flags = ["pipeline", "--retriever", "jaccard", "--strategy", strategy, "--budget", budget]
        return prompt_of(row, tmp_path, f"{strategy}-{budget}", *flags)

    assert prompt("no-context") == file
    assert prompt("gold-only") == f"{gold}\n{file}"
    assert prompt("gold-filled-head").startswith(gold) and prompt("gold-filled-tail").endswith(f"{gold}\n{file}")
    assert prompt("best-first").startswith(f"\n{gold}") and prompt("best-last").endswith(f"{gold}\n\n{file}")
    assert prompt("random").count("def f") == 10 > prompt("best-last", 80).count("def f") > 1


def test_pyarrow_reads_mined_parquet(tmp_path):
    source = os.path.dirname(json.__file__)
    repobench("mine", source, "--out", tmp_path / "rows.parquet")
    assert pq.read_table(tmp_path / "rows.parquet").to_pylist() == records(repobench("mine", source))
