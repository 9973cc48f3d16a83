"""Real agents, from the recipes in the docs, against a scripted model. Only loopback can be reached."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import as_json, records, repobench, write_tree
from scripted import INPUT_TOKENS, scripted_server

DOCS = (Path(__file__).parents[2] / "docs/agents.md").read_text()
CHOICE = ["--seed", "1", "--difficulty", "easy", "--family", "swap-args", "--language", "python"]
AGENTS = ["aider", "codex", "claude-code", "gemini-cli", "opencode"]


def moves_of(agent, task, body):
    """What a model that knows the answer says to this agent, turn by turn."""
    [(path, text)] = task["expected"].items()
    folder = re.search(r"/[\w/.-]*/work-\w+/project", json.dumps(body))
    absolute = f"{folder and folder[0]}/{path}"
    whole_block = f"<<<<<<< SEARCH\n{task['files'][path]}=======\n{text}>>>>>>> REPLACE"
    return {
        "aider": [f"{path}\n```\n{whole_block}\n```\n"],
        "codex": [("exec_command", {"cmd": f"apply_patch <<'PATCH'\n{task['solution']}PATCH"})],
        "claude-code": [("Read", {"file_path": absolute}), ("Write", {"file_path": absolute, "content": text})],
        "gemini-cli": [("write_file", {"file_path": path, "content": text})],
        "opencode": [("read", {"filePath": absolute}), ("write", {"filePath": absolute, "content": text})],
    }[agent]


def solver(agent, task):
    request = task["messages"][1]["content"].rsplit("# Task\n\n", 1)[1]
    turns = []

    def play(body):
        # Some ask for a title on the side.
        if agent != "aider" and not body.get("tools"):
            return "A title"
        assert json.dumps(request)[1:-1] in json.dumps(body)
        turns.append(body)
        moves = moves_of(agent, task, body)
        return moves[len(turns) - 1] if len(turns) <= len(moves) else "Done."

    return play


def environment(home, url):
    """Points each agent at the server, and turns its updates and telemetry off."""
    gemini = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{url}/v1"}, "models": {"m": {}}}
    codex = f'model = "m"\nmodel_provider = "l"\n[model_providers.l]\nname = "l"\nbase_url = "{url}/v1"\n'
    write_tree(
        home,
        {
            ".codex/config.toml": codex + "request_max_retries = 0\nstream_max_retries = 0\n",
            ".gemini/settings.json": json.dumps(gemini),
        },
    )
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "OPENAI_API_BASE": f"{url}/v1",
        "ANTHROPIC_BASE_URL": url,
        "GOOGLE_GEMINI_BASE_URL": url,
        "OPENCODE_CONFIG_CONTENT": json.dumps({"provider": {"l": provider}, "model": "l/m", "autoupdate": False}),
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    } | dict.fromkeys(["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"], "none")


def run_recipe(agent, url, folder, status):
    (folder / "repobench.toml").write_text(re.search(r"```toml\n(.*?)```", DOCS, re.DOTALL)[1])
    arguments = ["run", "edit", *CHOICE, "--model", agent, "--timeout", 200, "--out", "run"]
    return as_json(*arguments, cwd=folder, env=environment(folder / "home", url), status=status)


def solves_a_task(agent, folder):
    [task] = records(repobench("generate", *CHOICE, "--format", "patch"))
    with scripted_server(solver(agent, task)) as (url, answered):
        run = run_recipe(agent, url, folder, 0)
    assert run["score"] == 100, (folder / "run/log.jsonl").read_text()
    of_the_task = [body for body in answered if agent == "aider" or body.get("tools")]
    assert run["usage"]["input"] == INPUT_TOKENS * len(of_the_task)
    assert (run["cost"] is not None) == (agent in ["aider", "claude-code"])


def gives_a_fault_when_refused(agent, folder):
    with scripted_server(lambda _: 401) as (url, _):
        run = run_recipe(agent, url, folder, 1)
    assert (run["score"], run["errors"]) == (None, 1)


@pytest.mark.parametrize("check", [solves_a_task, gives_a_fault_when_refused])
@pytest.mark.parametrize("agent", AGENTS)
def test_a_recipe(agent, check, tmp_path):
    """The check runs in a network namespace of its own, with its server."""
    script = 'ip link set lo up && exec "$@"'
    inner = [sys.executable, __file__, check.__name__, agent, tmp_path]
    subprocess.run(["unshare", "--net", "sh", "-c", script, "sh", *inner], check=True)


def test_the_documented_sandbox_hides_the_run_and_the_seed(tmp_path):
    sandbox = re.search(r"```sh\n(bwrap.*?)AGENT", DOCS, re.DOTALL)[1]
    agent = f"sh -c 'ls {tmp_path}/run; cat /proc/*/cmdline; cat $REPOBENCH_REQUEST; touch new.py'"
    flags = ["--seed", 987654, "--limit", 1, "--model", "agent/a", "--command", sandbox + agent]
    assert as_json("run", "edit", *flags, "--out", tmp_path / "run")["reasons"] == {"wrong-file": 1}
    [entry] = records((tmp_path / "run/log.jsonl").read_text())
    assert "# Task" in entry["reply"]
    assert "987654" not in entry["reply"] and "tasks.jsonl" not in entry["reply"]


if __name__ == "__main__":
    name, agent, folder = sys.argv[1:]
    globals()[name](agent, Path(folder))
