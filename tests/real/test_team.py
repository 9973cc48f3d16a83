"""The commands of docs/team.md, as they stand there, on real repositories and scripted models."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from conftest import BINARY, records, repobench
from scripted import scripted_server

PAGE = (Path(__file__).parents[2] / "docs/team.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def models(tasks):
    """LARGE solves all tasks, MEDIUM all but one, and SMALL the easy ones."""

    def play(body):
        sent = json.dumps(body)
        task = next(task for task in tasks if json.dumps(task["messages"][1]["content"]) in sent)
        solves = {"LARGE": True, "MEDIUM": task is not tasks[0]}.get(body.get("model"), task["difficulty"] == "easy")
        return task["solution"] if solves else "I cannot."

    return play


def test_the_page_leads_to_a_ranking_and_a_gate(tmp_path):
    for name, project in [("api", "httpx"), ("web", "rxjs")]:
        shutil.copytree(Path(os.environ["REPOBENCH_PROJECTS"]) / project, tmp_path / name)
    (tmp_path / "repobench.toml").write_text(blocks("toml")[0])
    tasks = records(repobench("generate", "--from", "api", "web", "--seeds", "0..2", cwd=tmp_path))
    with scripted_server(models(tasks)) as (url, _):
        environment = {"PATH": f"{Path(BINARY).parent}:{os.defpath}", "OPENAI_BASE_URL": f"{url}/v1"}
        environment |= dict.fromkeys(["ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"], url)
        environment |= dict.fromkeys(["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"], "none")

        def follow(script):
            return subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True)

        steps = [follow(script) for script in blocks("sh")]
        failing_gate = follow(blocks("sh")[-1].replace("medium", "small"))
    for step in steps:
        print(step.args[-1], step.stdout, step.stderr)
        assert step.returncode == 0
    ranking = steps[2].stdout.rsplit("Ranking on the same", 1)[1]
    assert re.search(
        r"1 +anthropic/LARGE .*\n +2 +openai/MEDIUM .* within noise .*\n +3 +google/SMALL .* real +\$", ranking
    )
    assert re.search(r"\n +2 +openai/MEDIUM \[acme\]", steps[3].stdout)
    assert failing_gate.returncode == 3
