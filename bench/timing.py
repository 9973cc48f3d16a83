"""What a process costs, and how to compare two of them on a machine whose speed drifts."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    """Times are in seconds, and `cpu` is user and system time together."""

    wall: float
    cpu: float
    megabytes: float


def run_bare(*command: object, status: int = 0) -> Cost:
    """Times a command, whose output goes to the files `stdout` and `stderr`. It leaves the memory at zero."""
    with open("stdout", "w") as out, open("stderr", "w") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=out, stderr=errors)
        _, code, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(code)
    assert child.returncode == status, Path("stderr").read_text()[-2000:]
    return Cost(wall, usage.ru_utime + usage.ru_stime, megabytes=0)


def run(*command: object, status: int = 0) -> Cost:
    """GNU time reports the peak memory, for a child of this process would inherit its own."""
    cost = run_bare("time", "-qo", "peak", "-f", "%M", *command, status=status)
    return cost._replace(megabytes=int(Path("peak").read_text()) / 1024)


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs)))


class Alternation:
    """Runs its sides in turns, so that a slow spell of the machine falls on all of them."""

    def __init__(self, *sides: Callable[[], Cost]) -> None:
        self.turns = 0
        self._sides = sides
        self._costs: list[list[Cost]] = [[] for _ in sides]

    def take_turn(self) -> None:
        order = list(zip(self._sides, self._costs))
        if self.turns % 2:
            order.reverse()
        for side, costs in order:
            costs.append(side())
        self.turns += 1

    def medians(self) -> list[Cost]:
        return [median(costs) for costs in self._costs]


class Server(NamedTuple):
    url: str
    pid: int

    def cost_of(self, work: Callable[[], object]) -> Cost:
        """What the server spends while `work` runs, and its peak memory so far."""
        start, cpu = time.perf_counter(), self._cpu()
        work()
        return Cost(time.perf_counter() - start, self._cpu() - cpu, self._peak())

    def _cpu(self) -> float:
        after_name = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2]
        user, system = after_name.split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def _peak(self) -> float:
        kilobytes = Path(f"/proc/{self.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
        return int(kilobytes) / 1024


@contextmanager
def serving(*command: object) -> Iterator[Server]:
    """Starts a server whose first line ends in its port."""
    arguments = list(map(str, command))
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            assert process.stdout
            port = int(process.stdout.readline().split(":")[-1])
            yield Server(f"http://127.0.0.1:{port}", process.pid)
        finally:
            process.kill()
