import os
from functools import partial

import pytest
import torch

from corefnn import Document, Resolver
from corefnn.parallel import stream
from tests.parallel.watched import Watched


def load(folder, on_gpu, only_in):
    if only_in not in (None, os.getpid()):
        raise RuntimeError("CUDA-capable device(s) is/are busy or unavailable")
    return Resolver(Watched(folder, on_gpu=on_gpu))


@pytest.mark.parametrize(
    ("on_gpu", "workers", "room", "is_exclusive", "shared"),
    [
        (True, None, 2, False, 3),
        (True, None, 2, True, 0),
        (True, None, 1, False, 0),
        (True, 1, 2, False, 0),
        (False, None, 2, False, 0),
    ],
)
def test_a_long_input_on_a_gpu_moves_to_workers(on_gpu, workers, room, is_exclusive, shared, watched, monkeypatch):
    monkeypatch.setattr(stream, "_gpu_workers", lambda: room)
    documents = [Document(str(number), "a" * 800_000) for number in range(5)]
    loader = partial(load, watched.folder, on_gpu, os.getpid() if is_exclusive else None)
    results = stream.resolve_stream(loader, [documents[:1], iter(documents[1:4]), documents[4:]], workers)
    assert [result.document.id for result in results] == list("01234")
    assert [int(process) != os.getpid() for process, *_ in watched.batches()] == [False] * (5 - shared) + [
        True
    ] * shared


def test_copies_are_counted_on_the_device_in_use(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "max_memory_reserved", [0, 4e9].__getitem__)
    monkeypatch.setattr(torch.cuda, "mem_get_info", [(80e9, 80e9), (22e9, 24e9)].__getitem__)
    assert stream.room_for_copies() == 3
