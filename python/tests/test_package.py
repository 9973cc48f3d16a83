"""Runs against the installed wheel. REPOBENCH names the command line's binary, which must agree with it."""

import json
import os
import shutil
import subprocess
import sys
import threading
from importlib import metadata
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import ray
import repobench
from inspect_ai import eval as inspect_eval
from inspect_ai.log import read_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from ray.cluster_utils import Cluster
from repobench import on_ray, training
from repobench.inspect_task import _cause_of_failure

TASKS = repobench.generate(4, difficulty=["easy", "medium"])
REPLIES = [[task["solution"], "No.", task["solution"][:-30]][index % 3] for index, task in enumerate(TASKS)]


def command_line(*arguments, stdin=None):
    done = subprocess.run(
        [os.environ["REPOBENCH"], *arguments], input=stdin, capture_output=True, text=True, check=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture
def cli_verdicts(tmp_path):
    (tmp_path / "tasks").write_text("".join(json.dumps(task) + "\n" for task in TASKS))
    replies = "".join(json.dumps({"id": task["id"], "reply": reply}) + "\n" for task, reply in zip(TASKS, REPLIES))
    return command_line("grade", tmp_path / "tasks", "-", stdin=replies)


def test_all_stands_for_every_choice():
    tasks = repobench.generate(0, family="swap-args", difficulty="easy", language=["All"], format="all")
    assert len({(task["language"], task["format"]) for task in tasks}) == 6 * 7


def test_tasks_and_verdicts_are_the_command_lines(cli_verdicts):
    assert TASKS == command_line("generate", "--seed", "4", "--difficulty", "easy,medium")
    assert repobench.grade_batch(TASKS, REPLIES) == cli_verdicts
    assert {verdict["reason"] for verdict in cli_verdicts} == {None, "no-edits", "truncated"}


def test_other_threads_run_while_a_batch_is_graded():
    tasks, replies = [json.dumps(TASKS[-1])], [(0, TASKS[-1]["solution"])] * 100
    inside = threading.Event()
    interval = sys.getswitchinterval()
    worker = threading.Thread(target=lambda: (inside.set(), repobench._native.grade(tasks, replies), inside.clear()))
    # With no forced switches, this thread runs again before the worker ends only if the worker lets go of the GIL.
    sys.setswitchinterval(1000)
    try:
        worker.start()
        assert inside.is_set()
    finally:
        sys.setswitchinterval(interval)
        worker.join()


def test_apply_and_metrics():
    reply = '[{"path": "a.py", "search": "x = 1", "replace": "x = 2"}]'
    assert repobench.apply({"a.py": "x = 1\r\n"}, reply)["files"] == {"a.py": "x = 2\r\n"}
    with pytest.raises(repobench.Refused) as refusal:
        repobench.apply({"a.py": "x = 1\nx = 1\n"}, reply)
    assert refusal.value.args[0] == "ambiguous"
    scores = repobench.metrics(["a  =  1", "abbbbbbb"], ["a = 1", "accccccc"], language="python")
    assert (scores["em"], scores["es"]) == (50, (83 + 12) / 2)


@pytest.mark.parametrize(
    "call",
    [
        lambda: repobench.generate(-1),
        lambda: repobench.generate(0, family="nope"),
        lambda: repobench.generate(0, scale=0),
        lambda: repobench.grade({"id": "x"}, ""),
        lambda: repobench.grade({**TASKS[0], "expected": {}}, ""),
        lambda: repobench.grade_batch(TASKS, []),
        lambda: repobench.apply({}, "", format="nope"),
        lambda: repobench.metrics(["a"], ["a"], language="swift"),
        lambda: repobench.mine("no/such/folder"),
    ],
)
def test_bad_input_is_an_input_error(call):
    with pytest.raises(repobench.InputError):
        call()


def test_the_reward_takes_what_trl_passes():
    row = next(training.examples([4], difficulty="easy"))
    completions = [[{"role": "assistant", "content": TASKS[0]["solution"]}], "half a pair: \ud83d"]
    rewards = training.reward(
        prompts=[row["prompt"]] * 2, completions=completions, task=[row["task"]] * 2, trainer_state=None
    )
    assert rewards == [1.0, 0.0]


def test_inspect_scores_as_grade_does(cli_verdicts, tmp_path):
    replies = {task["messages"][1]["content"]: reply for task, reply in zip(TASKS, REPLIES)}

    def answer(messages, *_):
        output = ModelOutput.from_content("mockllm", replies[messages[-1].text])
        output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
        return output

    model = get_model("mockllm/model", custom_outputs=answer)
    choice = {"seed": 4, "difficulty": "easy,medium"}
    [log] = inspect_eval("repobench/edit", model=model, task_args=choice, log_dir=str(tmp_path), display="none")
    assert log.status == "success", log.error
    assert {sample.id: sample.scores["syntax_trees"].metadata for sample in log.samples} == {
        v["id"]: v for v in cli_verdicts
    }
    score = 100 * sum(v["points"] for v in cli_verdicts) / sum(v["max_points"] for v in cli_verdicts)
    assert log.results.scores[0].metrics["points"].value == pytest.approx(score)


@pytest.mark.parametrize(
    ("ending", "text", "outcome"),
    [
        ("unknown", "Half", "did not say"),
        ("model_length", "maximum context length is 9. However, you requested 8 output tokens", "--max-tokens"),
        ("model_length", "not enough memory for context length 9", "memory"),
        ("model_length", "prompt is too long", "context-overflow"),
        ("model_length", "Half", "truncated"),
        ("tool_calls", "", "offered none"),
    ],
)
def test_inspect_scores_only_what_the_model_did(ending, text, outcome, tmp_path):
    output = ModelOutput.from_content("mockllm/model", text, stop_reason=ending)
    output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
    model = get_model("mockllm/model", custom_outputs=[output])
    choice = {"difficulty": "easy", "family": "swap-args"}
    [log] = inspect_eval("repobench/edit", model=model, task_args=choice, log_dir=str(tmp_path), display="none")
    [sample] = log.samples
    assert outcome in (sample.error.message if sample.error else str(sample.scores["syntax_trees"].metadata))
    assert bool(sample.scores) == (outcome in ["context-overflow", "truncated", "offered none"])


@pytest.mark.parametrize(
    ("text", "is_scored"),
    [
        ("It violates our usage policy", True),
        ("The response was filtered due to the prompt triggering Azure OpenAI's content management policy", True),
        ("Request blocked: account suspended", False),
        ("Request blocked: the safety filter is unavailable", False),
    ],
)
def test_inspect_scores_a_rejected_request_only_if_it_is_a_refusal(text, is_scored):
    output = ModelOutput.from_content("mockllm/model", text, stop_reason="content_filter")
    if is_scored:
        assert _cause_of_failure(output) == "refused"
    else:
        with pytest.raises(RuntimeError, match="Request blocked"):
            _cause_of_failure(output)


def test_inspect_does_not_score_a_response_without_choices():
    with pytest.raises(RuntimeError, match="did not say"):
        _cause_of_failure(ModelOutput(model="m", time=0.1))


def test_the_distribution_is_repobench_rs():
    assert set(metadata.packages_distributions()["repobench"]) == {"repobench-rs"}


@pytest.mark.parametrize("install", ["wheel", "editable"])
def test_a_fresh_inspect_finds_the_task_by_name(install, tmp_path):
    environment = dict(os.environ)
    if install == "editable":
        # All that Inspect sees of an editable install: the entry point, and a module outside site-packages.
        shutil.copytree(Path(repobench.__file__).parent, tmp_path / "source/repobench")
        environment["PYTHONPATH"] = str(tmp_path / "source")
    inspect = Path(sys.executable).with_name("inspect")
    task = ["repobench/edit", "-T", "difficulty=easy", "--limit", "1"]
    no_model = ["--model", "none", "--solver", "system_message", "-S", "template=unused"]
    command = [inspect, "eval", *task, *no_model, "--display", "none", "--log-dir", tmp_path / "logs"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    [log] = map(read_eval_log, (tmp_path / "logs").iterdir())
    assert (log.status, log.eval.task_registry_name) == ("success", "repobench/edit")


def test_two_ray_workers_give_the_verdicts_and_rows_of_one_process(tmp_path):
    def answer(tasks):
        return [task["solution"] if index % 2 else "No." for index, task in enumerate(tasks)]

    node = {"node_ip_address": "127.0.0.1", "object_store_memory": 100 << 20}
    cluster = Cluster(initialize_head=True, head_node_args={**node, "num_cpus": 0, "include_dashboard": False})
    source = str(Path(json.__file__).parent)
    try:
        for _ in range(2):
            cluster.add_node(**node, num_cpus=1)
        ray.init(address=cluster.address, _node_ip_address="127.0.0.1")
        assert on_ray.grade_seeds(range(6), answer, str(tmp_path / "verdicts"), difficulty="easy") == 60
        assert on_ray.mine_repositories([source], str(tmp_path / "rows")) > 0
    finally:
        ray.shutdown()
        cluster.shutdown()
    tasks = [task for seed in range(6) for task in repobench.generate(seed, difficulty="easy")]
    alone = {v["id"]: (v["passed"], v["reason"]) for v in repobench.grade_batch(tasks, answer(tasks))}
    assert {v["id"]: (v["passed"], v["reason"]) for v in pq.read_table(tmp_path / "verdicts").to_pylist()} == alone
    assert pq.read_table(tmp_path / "rows").to_pylist() == repobench.mine(source)


def test_reach_tasks_are_those_of_the_command_line_and_grade_like_any_other():
    tasks = repobench.generate(3, steps=[4, 40], language="go")
    assert tasks == command_line("generate", "--reach", "--seed", "3", "--steps", "4,40", "--language", "go")
    mixed = [*tasks, TASKS[0]]
    assert all(verdict["passed"] for verdict in repobench.grade_batch(mixed, [task["solution"] for task in mixed]))
    assert not repobench.grade(tasks[0], tasks[3]["solution"])["passed"]
    rows = list(training.examples([3], steps=4, language="go"))
    assert training.reward([tasks[0]["solution"], "No."], [row["task"] for row in rows[:2]]) == [1.0, 0.0]


@pytest.mark.parametrize(
    "choice",
    [{"steps": 0}, {"steps": -1}, {"steps": 16385}, {"steps": []}, {"reach": True}, {"steps": 4, "difficulty": "easy"}],
)
def test_a_wrong_choice_of_reach_tasks_is_refused(choice):
    with pytest.raises(repobench.InputError):
        repobench.generate(0, **choice)


def test_inspect_runs_reach_by_name(tmp_path):
    (log,) = inspect_eval("repobench/reach", task_args={"steps": 2}, model=_silent_model(), log_dir=str(tmp_path))
    assert log.status == "success"
    assert [sample.scores["syntax_trees"].metadata["reason"] for sample in log.samples] == ["no-edits"] * 3


def _silent_model():
    output = ModelOutput.from_content("mockllm/model", "No.")
    output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
    return get_model("mockllm/model", custom_outputs=[output] * 3)
