"""The official SDKs' types judge the mocks' responses and our requests."""

import json
import os
import subprocess
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import ollama
import pydantic
import pytest
from anthropic.types import RawMessageStreamEvent
from anthropic.types.message_create_params import MessageCreateParamsStreaming
from conftest import as_json, write_tree
from google.genai import types as gemini
from mistralai.client.models import FIMCompletionStreamRequest
from openai.types import completion_create_params
from openai.types.chat import ChatCompletionChunk
from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming
from openai.types.responses import ResponseStreamEvent
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming
from scripted import scripted_server

FIXTURES = Path(__file__).parents[1] / "fixtures"
EVENTS = {
    "openai-chat": ChatCompletionChunk,
    "openai-responses": ResponseStreamEvent,
    "anthropic": RawMessageStreamEvent,
    "google": gemini.GenerateContentResponse,
    "ollama": ollama.ChatResponse,
}
# What OpenRouter and DeepSeek add to OpenAI's usage.
OTHER_USAGE = {"cost", "is_byok", "cost_details", "prompt_cache_hit_tokens"}
EDIT = "edit --seed 1 --difficulty easy --family swap-args"
# Gemini's SDK only warns of a word that is not in an enum.
pytestmark = pytest.mark.filterwarnings("error:.*is not a valid")


class GeminiRequest(pydantic.BaseModel, extra="forbid"):
    contents: list[gemini.Content]
    systemInstruction: gemini.Content
    generationConfig: gemini.GenerationConfig
    tools: list[gemini.Tool] = []


class OllamaRequest(ollama._types.ChatRequest, extra="forbid"):
    # The server has these two, and the SDK does not.
    truncate: bool
    shift: bool


class OllamaInfill(ollama._types.GenerateRequest, extra="forbid"):
    truncate: bool
    shift: bool


class MistralInfill(FIMCompletionStreamRequest, extra="forbid"):
    pass


@pytest.mark.parametrize("fixture", ["provider-streams.json", "provider-cases.json"])
def test_the_mocks_responses_have_the_sdks_shapes(fixture):
    streams = [stream for stream in json.loads((FIXTURES / fixture).read_text()) if "sdk" in stream]
    assert {stream["sdk"] for stream in streams} == set(EVENTS)
    for stream in streams:
        adapter = pydantic.TypeAdapter(EVENTS[stream["sdk"]])
        for event in stream["events"]:
            # The SDKs let unknown fields through, so the usage, which we read, is checked for them.
            usage = getattr(adapter.validate_python(event), "usage", None)
            assert set(getattr(usage, "model_extra", None) or {}) <= OTHER_USAGE


def request_of(arguments, folder):
    bodies = []

    class Rejecter(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            self.send_error(400)

    with HTTPServer(("127.0.0.1", 0), Rejecter) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        subprocess.run([os.environ["REPOBENCH"], "run", *arguments.split(), "--base-url", address], cwd=folder)
        server.shutdown()
    return bodies[0]


def unrolled(value):
    """pydantic checks an iterable only as it is read."""
    if isinstance(value, dict):
        return {name: unrolled(item) for name, item in value.items()}
    return [unrolled(item) for item in value] if isinstance(value, list | Iterator) else value


def check_shape(body, shape):
    adapter = pydantic.TypeAdapter(shape)
    checked = adapter.validate_python(body)
    # A typed dictionary drops the fields that it does not know.
    assert isinstance(checked, pydantic.BaseModel) or unrolled(checked) == body


@pytest.mark.parametrize(
    ("model", "shape"),
    [
        ("openai/m --effort high --temperature 0 --top-p 0.5", CompletionCreateParamsStreaming),
        ("azure/m --effort none", CompletionCreateParamsStreaming),
        ("openai/m --api completions", completion_create_params.CompletionCreateParamsStreaming),
        ("openai/m --api responses --effort low", ResponseCreateParamsStreaming),
        ("anthropic/claude-sonnet-4-5 --effort high", MessageCreateParamsStreaming),
        ("anthropic/claude-sonnet-4-6 --effort high", MessageCreateParamsStreaming),
        ("anthropic/m --effort 32000", MessageCreateParamsStreaming),
        ("anthropic/m --effort none", MessageCreateParamsStreaming),
        ("google/m --effort none", GeminiRequest),
        ("google/m --effort high --top-p 0.5", GeminiRequest),
        ("google/gemini-2.5-pro --effort high", GeminiRequest),
        ("ollama/m --effort low", OllamaRequest),
    ],
)
def test_our_requests_have_the_sdks_shapes(model, shape, tmp_path):
    check_shape(request_of(f"{EDIT} --model {model}", tmp_path), shape)


@pytest.mark.parametrize(
    ("model", "shape"),
    [
        ("openai/m", completion_create_params.CompletionCreateParamsStreaming),
        ("deepseek/m", completion_create_params.CompletionCreateParamsStreaming),
        ("mistral/m", MistralInfill),
        ("ollama/m", OllamaInfill),
    ],
)
def test_infill_requests_have_the_sdks_shapes(model, shape, tmp_path):
    write_tree(tmp_path, {"repo/a.py": "X = 1\n", "repo/b.py": "from a import X\ny = X\nz = y\n"})
    body = request_of(f"complete --data repo --setting cff --infill api --top-p 0.5 --model {model}", tmp_path)
    check_shape(body, shape)
    assert body["prompt"].endswith("from a import X\n") and body["suffix"] == "\nz = y\n"


@pytest.mark.parametrize("mode", ["--tools str-replace", "--tools apply-patch", "--turns 4"])
@pytest.mark.parametrize(
    ("model", "shape"),
    [
        ("openai/m", CompletionCreateParamsStreaming),
        ("openai/m --api responses", ResponseCreateParamsStreaming),
        ("anthropic/claude-sonnet-4-6", MessageCreateParamsStreaming),
        ("google/m", GeminiRequest),
        ("ollama/m", OllamaRequest),
    ],
)
def test_every_turn_of_a_conversation_has_the_sdks_shape(model, shape, mode, tmp_path):
    failing = ("view", {"path": "/"})
    if "responses" in model:
        failing = ("apply_patch_call", {"type": "delete_file", "path": "none.py"})
    moves = ["No edit."] * 3 if "turns" in mode else [("search", {"pattern": "total"}), failing, ("nope", {})]
    script = iter([*moves, "Done."])
    with scripted_server(lambda _: next(script)) as (url, bodies):
        as_json("run", *f"{EDIT} --model {model} {mode} --base-url {url}".split(), cwd=tmp_path)
    assert len(bodies) == 4
    for body in bodies:
        check_shape(body, shape)


@pytest.mark.parametrize(
    ("model", "sampling"),
    [
        ("openai/m", {"temperature", "top_p"}),
        ("anthropic/claude-sonnet-4-5", {"temperature"}),
        ("anthropic/claude-sonnet-4-5 --effort low", set()),
        ("anthropic/claude-opus-4-7", set()),
    ],
)
def test_the_official_preset_sends_only_the_sampling_that_a_model_takes(model, sampling, tmp_path):
    row = {"repo_name": "r", "file_path": "a.py", "context": [], "import_statement": "", "cropped_code": "x = 1\n"}
    row |= {"next_line": "y", "gold_snippet_index": -1, "level": "2k", "created_at": "2023-12-05 00:00:00+00:00"}
    (tmp_path / "rows.jsonl").write_text(json.dumps(row | {"language": "python", "setting": "in_file"}))
    body = request_of(f"complete --data rows.jsonl --preset official --model {model}", tmp_path)
    assert body.keys() & {"temperature", "top_p"} == sampling
