"""The peers' side of each measurement. Each runs in its own environment and prints its seconds, imports left out."""

import contextlib
import difflib
import json
import sys
import time
from collections.abc import Callable
from typing import Any


def rows_of(path: str) -> list[dict[str, Any]]:
    with open(path) as lines:
        return [json.loads(line) for line in lines]


def harness(rows: str, url: str) -> Callable[[], object]:
    from inspect_ai import Task, eval
    from inspect_ai.dataset import Sample
    from inspect_ai.scorer import exact

    def work() -> None:
        task = Task(
            dataset=[Sample(input=row["cropped_code"], target=row["next_line"]) for row in rows_of(rows)],
            scorer=exact(),
        )
        [log] = eval(task, model="openai-api/mock/m", model_base_url=url, max_connections=32, display="none")
        assert log.status == "success", log.error

    return work


def metrics(predictions: str) -> Callable[[], object]:
    from codebleu import calc_codebleu
    from fuzzywuzzy import fuzz

    def work() -> object:
        predicted, gold = zip(*((row["pred"], row["gt"]) for row in rows_of(predictions)))
        exact = sum(a.split() == b.split() for a, b in zip(predicted, gold))
        return exact, sum(map(fuzz.ratio, gold, predicted)), calc_codebleu(list(gold), list(predicted), "python")

    return work


def retrieval(rows: str, method: str) -> Callable[[], object]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_pretrained("openai-community/gpt2")

    def similarity(query: list[int], snippet: list[int]) -> float:
        if method == "edit":
            return difflib.SequenceMatcher(None, query, snippet).ratio()
        return len(set(query) & set(snippet)) / max(len(set(query) | set(snippet)), 1)

    def ranking(row: dict[str, Any]) -> list[int]:
        query = tokenizer.encode("\n".join(row["cropped_code"].split("\n")[-3:])).ids
        scores = [similarity(query, tokenizer.encode(candidate["snippet"]).ids) for candidate in row["context"]]
        return sorted(range(len(scores)), key=scores.__getitem__, reverse=True)

    return lambda: [ranking(row) for row in rows_of(rows)]


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        work = globals()[sys.argv[1]](*sys.argv[2:])
        wall, cpu = time.perf_counter(), time.process_time()
        work()
    print(json.dumps({"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}))
