"""Generates and grades, or mines, across a Ray cluster. Ray does the scheduling and the retries.

Each seed or repository becomes one Parquet file in `out`: a folder that all nodes share, or a URI such as `s3://`.
"""

from collections.abc import Callable, Iterable
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import ray
from pyarrow import fs

import repobench

_VERDICTS = pa.schema(
    [(name, pa.string()) for name in ["id", "family", "language", "difficulty", "format", "reply", "reason", "detail"]]
    + [("seed", pa.uint64()), ("passed", pa.bool_()), ("points", pa.int64()), ("max_points", pa.int64())]
    + [("steps", pa.int64())]
)
Answerer = Callable[[list[repobench.Task]], list[str]]


def _write(table: pa.Table, out: str, name: str) -> int:
    filesystem, folder = fs.FileSystem.from_uri(out) if "://" in out else (fs.LocalFileSystem(), out)
    filesystem.create_dir(folder)
    pq.write_table(table, f"{folder}/{name}.parquet", filesystem=filesystem, compression="zstd")
    return int(table.num_rows)


def _grade_seed(seed: int, answer: Answerer, out: str, selection: dict[str, Any]) -> int:
    tasks = repobench.generate(seed, **selection)
    replies = answer(tasks)
    graded = zip(tasks, replies, repobench.grade_batch(tasks, replies), strict=True)
    rows = [{**task, **verdict, "reply": reply} for task, reply, verdict in graded]
    return _write(pa.Table.from_pylist(rows, schema=_VERDICTS), out, f"seed-{seed}")


def _mine_repository(number: int, repository: str, out: str, options: dict[str, Any]) -> int:
    rows = repobench.mine(repository, **options)
    return _write(pa.Table.from_pylist(rows), out, f"repository-{number:06}") if rows else 0


def grade_seeds(seeds: Iterable[int], answer: Answerer, out: str, **selection: Any) -> int:
    """`answer` runs on the workers and turns a seed's tasks into replies. Gives the number of verdicts."""
    remote = ray.remote(_grade_seed)
    return sum(ray.get([remote.remote(seed, answer, out, selection) for seed in seeds]))


def mine_repositories(repositories: Iterable[str], out: str, **options: Any) -> int:
    """Every node must see the repositories under these paths. Gives the number of rows."""
    remote = ray.remote(_mine_repository)
    return sum(ray.get([remote.remote(number, path, out, options) for number, path in enumerate(repositories)]))
