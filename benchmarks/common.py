"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from resource import struct_rusage  # Windows has no such module

# Before torch or numpy is imported, here and in child processes.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")

NOVEL = "books/pride-and-prejudice.txt"


def options(description: str | None) -> ArgumentParser:
    from corefnn.corpora import data_folder  # fastcoref's interpreter imports this module, and has no corefnn

    parser = ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=data_folder(), help="the corpora")
    return parser


def run_corefnn(*arguments: object) -> str:
    return subprocess.check_output([sys.executable, "-m", "corefnn", *map(str, arguments)], text=True)


def megabytes(usage: "struct_rusage") -> float:
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def cost(command: list) -> Cost:
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit(f"failed: {command}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes(usage))


def peak_megabytes() -> float:
    """The most memory that this process has held."""
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    return megabytes(resource.getrusage(resource.RUSAGE_SELF))


def table_row(cells: Sequence[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [table_row(row) for row in (header, *rows)]
    return "\n".join([lines[0], "|---|" + "--:|" * (len(header) - 1), *lines[1:], ""])
