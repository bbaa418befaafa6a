"""Connects to Ray, and says how many workers it has room for."""

import logging
import multiprocessing
import os
import shutil
import signal
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from corefnn.errors import CorefnnError, import_extra

HOME_VARIABLES = ("HOME", "USERPROFILE")
"""Python finds the home folder by the second on Windows."""


def room_for_workers(nodes: Iterable[Mapping[str, float]], gpus: float) -> int:
    """How many fit on nodes with these resources. Each takes a CPU and ``gpus``, and a fraction is of one GPU."""

    def on_gpus(count: float) -> float:
        return count // gpus if gpus >= 1 else count * int(1 / gpus)

    return sum(
        int(min(node.get("CPU", 0), on_gpus(node.get("GPU", 0))) if gpus else node.get("CPU", 0)) for node in nodes
    )


@contextmanager
def connected(address: str | None, workers: int | None) -> Iterator[Any]:
    """A running cluster, or else a private one that talks to nothing but this machine's loopback."""
    # Ray's core warns that a restarted worker may have lost its arguments, though Ray Data holds on to them.
    settings = {"RAY_BACKEND_LOG_LEVEL": os.environ.get("RAY_BACKEND_LOG_LEVEL", "fatal")}
    settings["RAY_USAGE_STATS_ENABLED"] = "0"
    with TemporaryDirectory() as home:
        if address is None:
            # Even with usage reporting off, Ray asks cloud metadata hosts where it runs unless this file exists.
            (Path(home) / "ray_bootstrap_config.yaml").write_text("{}")
            settings |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", **dict.fromkeys(HOME_VARIABLES, home)}
        with _environment(settings), _without_standard_error():
            ray = import_extra("ray", "ray")
            import_extra("ray.data", "ray")
            local = {"num_cpus": workers, "include_dashboard": False, "_node_ip_address": "127.0.0.1"}
            earlier = _descendants()
            try:
                ray.init(address or "local", logging_level="error", log_to_driver=False, **({} if address else local))
            except ConnectionError as error:
                raise CorefnnError(f"no Ray cluster answers at {address}: start one, or leave out --address") from error
            except Exception as error:  # Ray gives up on a slow start with a bare Exception
                cause = str(error).strip().partition("\n")[0]
                raise CorefnnError(f"Ray didn't start, perhaps because the machine is busy: {cause}") from error
        ray.data.DataContext.get_current().enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        with _cleared_if_we_die(_descendants() - earlier, home):
            try:
                yield ray
            finally:
                ray.shutdown()


def _descendants() -> set[tuple[int, float]]:
    """Their ids and starting times, since an id may be used again."""
    psutil = import_extra("psutil", "ray")
    return {(child.pid, child.create_time()) for child in psutil.Process().children(recursive=True)}


@contextmanager
def _cleared_if_we_die(processes: set[tuple[int, float]], folder: str) -> Iterator[None]:
    """Most of a private instance dies with a killed parent, but its agents would stay."""
    watcher = multiprocessing.get_context("spawn").Process(target=_clear, args=(processes, folder), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        watcher.kill()
        watcher.join()


def _clear(processes: set[tuple[int, float]], folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent, psutil = multiprocessing.parent_process(), import_extra("psutil", "ray")
    assert parent is not None
    parent.join()
    for pid, started in processes:
        with suppress(psutil.Error):
            if (process := psutil.Process(pid)).create_time() == started:
                process.kill()
    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _without_standard_error() -> Iterator[None]:
    """As it starts, Ray's core reports its token and its log level there, whatever that level is."""
    sys.stderr.flush()
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    """Set environment variables for a block, and then undo those and whatever the block set."""
    before = dict(os.environ)
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)
