"""The edit and reach benchmarks for Inspect AI: `inspect eval repobench/edit --model NAME -T seed=7`."""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessage, ChatMessageSystem, ChatMessageUser, GenerateConfig, ModelOutput
from inspect_ai.scorer import CORRECT, INCORRECT, Metric, SampleScore, Score, Scorer, Target, accuracy, metric, scorer
from inspect_ai.solver import TaskState
from inspect_ai.solver import generate as ask
from inspect_ai.util import registry_info

import repobench
from repobench._native import confirm_overflow, is_known_refusal

# Inspect's default for some providers would cut a hard task's reply short.
_OUTPUT_LIMIT = 32_000
_FAILURES = {"max_tokens": "truncated", "content_filter": "refused"}
_CALLED_TOOLS = "The model called a tool, although it was offered none."


@metric
def points() -> Metric:
    """The benchmark's score: points out of 100, weighted by difficulty."""

    def compute(scores: list[SampleScore]) -> float:
        weights = [float((sample.score.metadata or {})["max_points"]) for sample in scores]
        earned = sum(weight * sample.score.as_float() for weight, sample in zip(weights, scores, strict=True))
        return 100 * earned / max(sum(weights), 1)

    return compute


def _confirm_refusal(message: str) -> None:
    """Inspect takes some rejected requests for refusals, such as any whose message says "blocked"."""
    if not is_known_refusal(message):
        raise RuntimeError(f"The provider rejected the request: {message}")


def _cause_of_failure(output: ModelOutput) -> str | None:
    """What the ending makes of a failed reply. A provider's fault raises, so that it is not scored."""
    was_never_asked = not output.choices and not output.error and output.time is None
    if was_never_asked:
        return None
    ending = output.stop_reason if output.choices else "unknown"
    if ending == "model_length":
        # Inspect says this for a rejected request, whose message it takes as the reply, and for a reply cut short.
        is_overflow = confirm_overflow(output.completion)
        has_replied = output.completion and output.usage and output.usage.output_tokens
        return "truncated" if has_replied and not is_overflow else "context-overflow"
    if ending == "content_filter" and not output.usage:
        _confirm_refusal(f"{output.completion} {output.error or ''}")
    if ending in _FAILURES:
        return _FAILURES[ending]
    if output.error or ending not in ("stop", "tool_calls"):
        raise RuntimeError(f"The provider did not say that the model finished: {output.error or ending}")
    return None


@scorer(metrics=[points(), accuracy()])
def syntax_trees() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        cause = _cause_of_failure(state.output)
        verdict = repobench.grade(state.metadata["task"], state.output.completion)
        if not verdict["passed"] and cause:
            verdict["reason"] = cause
        if not verdict["passed"] and state.output.choices and state.output.stop_reason == "tool_calls":
            verdict["detail"] = f"{_CALLED_TOOLS} {verdict.get('detail')}"
        value = CORRECT if verdict["passed"] else INCORRECT
        return Score(value=value, explanation=verdict.get("detail"), metadata=dict(verdict))

    return score


def _sample(one: repobench.Task | repobench.ReachTask, **facets: str | int) -> Sample:
    system, user = (message["content"] for message in one["messages"])
    metadata = {"task": {**one, "messages": []}, "family": one["family"], **facets}
    prompt: list[ChatMessage] = [ChatMessageSystem(content=system), ChatMessageUser(content=user)]
    return Sample(id=one["id"], input=prompt, target=one["solution"], metadata=metadata)


def _task_of(samples: list[Sample], edition: int) -> Task:
    config = GenerateConfig(max_tokens=_OUTPUT_LIMIT)
    return Task(dataset=samples, solver=ask(), scorer=syntax_trees(), config=config, version=edition)


@task
def edit(
    seed: int = 0,
    seeds: int = 1,
    family: repobench.Names = None,
    language: repobench.Names = None,
    difficulty: repobench.Names = None,
    format: repobench.Names = None,
    scale: int = 1,
) -> Task:
    """The tasks of `seeds` seeds in a row, from `seed` on."""
    samples = []
    for each in range(seed, seed + seeds):
        for one in repobench.generate(
            each, family=family, language=language, difficulty=difficulty, format=format, scale=scale
        ):
            samples.append(_sample(one, difficulty=one["difficulty"]))
    return _task_of(samples, repobench.EDITION)


@task
def reach(
    steps: repobench.Steps = (16, 64, 256),
    seed: int = 0,
    seeds: int = 1,
    family: repobench.Names = None,
    language: repobench.Names = None,
    format: repobench.Names = None,
) -> Task:
    """Reach tasks at fixed rungs. The ladder and the fit belong to the command line."""
    samples = []
    for each in range(seed, seed + seeds):
        for one in repobench.generate(each, steps=steps, family=family, language=language, format=format):
            samples.append(_sample(one, steps=one["steps"]))
    return _task_of(samples, repobench.REACH_EDITION)


# Inspect puts the import name before a task's name if the module lies in site-packages, or if an editable
# distribution has that very name. Ours is `repobench-rs`, so an editable install must give the prefix itself.
if registry_info(edit).name == "edit":
    edit = task(name="repobench/edit")(edit)
    reach = task(name="repobench/reach")(reach)
