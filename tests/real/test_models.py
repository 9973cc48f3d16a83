"""Real models: llama.cpp's server through four APIs, and the in-process decoder and encoders."""

import json
import os
from pathlib import Path

import pytest
from conftest import as_json, free_port, records, repobench, serving, write_tree

EASY = ["run", "edit", "--seed", "1", "--difficulty", "easy", "--family", "swap-args", "--max-output-tokens", "12"]
APIS = {
    "chat": ["--model", "openai-compatible/smol"],
    "llamacpp": ["--model", "llamacpp/smol"],
    "openai-chat": ["--model", "openai/smol"],
    "responses": ["--model", "openai/smol", "--api", "responses"],
    "completions": ["--model", "openai-compatible/smol", "--api", "completions"],
    "anthropic": ["--model", "anthropic/smol"],
}
SOURCE = Path(json.__file__).parent


@pytest.fixture(scope="module")
def llama():
    port = free_port()
    with serving(
        ["llama-server", "-m", os.environ["REPOBENCH_GGUF"], "--host", "127.0.0.1", "--port", port, "-c", 4096], port
    ) as url:
        yield url


@pytest.mark.parametrize("api", APIS)
def test_an_edit_task_is_answered_and_an_overflow_is_told_apart(llama, api, tmp_path):
    run = as_json(
        *EASY, *APIS[api], "--base-url", llama, "--difficulty", "medium", "--temperature", 0, "--out", tmp_path / "run"
    )
    easy, medium = sorted(records((tmp_path / "run/log.jsonl").read_text()), key=lambda entry: entry["id"])
    assert (run["errors"], run["score"], run["suspected_cut_prompts"]) == (0, 0, 0)
    assert 1500 < easy["usage"]["input"] < 4096 and 0 < easy["usage"]["output"] <= 12
    assert easy["finish"] == ("length" if easy["usage"]["output"] == 12 else "stop")
    assert medium["verdict"]["reason"] == "context-overflow"


@pytest.fixture(scope="module")
def llama_with_tools():
    """SmolLM2's own template has no tools, and the server holds the model to the calls of this one."""
    port = free_port()
    command = ["llama-server", "-m", os.environ["REPOBENCH_GGUF"], "--host", "127.0.0.1", "--port", port, "-c", 16384]
    template = Path(__file__).with_name("tools.jinja")
    with serving([*command, "--jinja", "--chat-template-file", template], port) as url:
        yield url


@pytest.mark.parametrize("toolset", ["str-replace", "apply-patch"])
@pytest.mark.parametrize("api", ["llamacpp", "responses", "anthropic"])
def test_tool_calls_are_read_and_their_results_go_back(llama_with_tools, api, toolset, tmp_path):
    flags = [*EASY[:-1], 60, *APIS[api], "--base-url", llama_with_tools, "--temperature", 0]
    forced = {"tool_choice": {"type": "any"} if api == "anthropic" else "required"}
    flags += ["--tools", toolset, "--turns", 2, "--extra-body", json.dumps(forced)]
    run = as_json(*flags, "--out", tmp_path / "run")
    first, second = records((tmp_path / "run/log.jsonl").read_text())
    assert (run["errors"], run["score"]) == (0, 0)
    assert first["calls"] and not {"unknown-tool", "bad-arguments"} & set(second["conversation"]["tool_errors"])
    assert second["usage"]["input"] > first["usage"]["input"] + first["usage"]["output"]


def test_the_embedded_model_continues_a_text_as_llama_cpp_does(llama, tmp_path):
    flags = [
        "run",
        "pipeline",
        "--data",
        SOURCE,
        "--retriever",
        "usage",
        "--budget",
        300,
        "--limit",
        3,
        "--api",
        "completions",
    ]
    flags += ["--tokenizer", "HuggingFaceTB/SmolLM2-135M-Instruct", "--temperature", 0, "--max-output-tokens", 24]
    as_json(*flags, "--out", tmp_path / "local")
    as_json(*flags, *APIS["chat"], "--base-url", llama, "--out", tmp_path / "served")
    local, served = (
        {entry["id"]: entry["verdict"]["prediction"] for entry in records((tmp_path / run / "log.jsonl").read_text())}
        for run in ["local", "served"]
    )
    # Rounding may tip one close choice of token.
    assert sum(local[key] == served[key] != "" for key in local) >= 2, (local, served)


def test_the_default_model_never_cuts_a_prompt(tmp_path):
    run = as_json(*EASY, "--difficulty", "hard", "--out", tmp_path / "run")
    assert run["context_overflow"] == 1 and run["usage"]["input"] > 1500 and run["usage"]["output"] > 0


@pytest.mark.parametrize(
    "encoder", ["sentence-transformers/all-MiniLM-L6-v2", "FacebookAI/roberta-base", "distilbert/distilgpt2"]
)
def test_an_encoder_ranks_the_snippet_on_the_same_subject_first(encoder, tmp_path):
    texts = [
        "class Socket: connect to a host",
        "x = [1, 2, 3]",
        "def bake_bread(flour, yeast): knead the dough",
        "import os",
        "{}",
    ]
    row = {"repo_name": "r", "file_path": "a.py", "context": texts, "import_statement": "", "next_line": "x"}
    row |= {"code": "def bake_rolls(flour, water): knead some dough", "gold_snippet_index": 2}
    (tmp_path / "cff.jsonl").write_text(json.dumps(row))
    assert (
        as_json("run", "retrieve", "--data", "cff.jsonl", "--retriever", "dense", "--encoder", encoder, cwd=tmp_path)[
            "score"
        ]
        == 100
    )


def test_llama_cpp_infills_with_the_suffix_and_the_other_files(tmp_path):
    """SmolLM2 has no infill tokens, so three of its other special ones stand in."""
    port = free_port()
    command = ["llama-server", "-m", os.environ["REPOBENCH_GGUF"], "--host", "127.0.0.1", "--port", port, "-c", 4096]
    tokens = ",".join(
        f"tokenizer.ggml.fim_{name}_token_id=int:{id}" for id, name in enumerate(["pre", "suf", "mid"], 8)
    )
    write_tree(tmp_path, {"repo/a.py": "X = 1\n", "repo/b.py": "from a import X\ny = X\n"})
    row = records(repobench("mine", tmp_path / "repo"))[0]
    padding = "# one more line\n" * 10
    rows = [row, row | {"suffix": padding}, row | {"context": [row["context"][0] | {"snippet": padding}]}]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    flags = "run complete --data rows.jsonl --infill api --model llamacpp/smol --max-output-tokens 4 --out run".split()
    with serving([*command, "--override-kv", tokens], port) as url:
        assert as_json(*flags, "--base-url", url, cwd=tmp_path)["errors"] == 0
    log = sorted(records((tmp_path / "run/log.jsonl").read_text()), key=lambda entry: entry["id"])
    bare, with_suffix, with_file = (entry["usage"]["input"] for entry in log)
    assert min(with_suffix, with_file) > bare + 30
    assert all(entry["finish"] == "stop" or entry["usage"]["output"] == 4 for entry in log)
