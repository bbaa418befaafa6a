"""Asks teachers for their scores on pieces of text. Each answer is kept in the cache, so it is worked out once."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from corefnn import checkpoint
from corefnn.document import Span
from corefnn.errors import CorefnnError
from corefnn.support.files import atomic_path, cache_folder
from corefnn.trainers.data.digest import digest
from corefnn.trainers.tuned.examples import Example
from corefnn.tuned import engine
from corefnn.tuned.batch import Task
from corefnn.tuned.passage import Passage
from corefnn.tuned.runtime import Array, Runtime
from corefnn.tuned.scoring import score
from corefnn.tuned.storage import Stored
from corefnn.tuned.subwords import Window

_LEAST_MENTION = 0.1


class TeacherScores(NamedTuple):
    """A teacher's `NetworkScores`, less its vectors."""

    tags: np.ndarray  # [T]
    relations: np.ndarray  # [T]
    sentences: np.ndarray  # [T]
    start: np.ndarray  # [M]
    end: np.ndarray  # [M]
    head: np.ndarray  # [M]
    logit: np.ndarray  # [M]
    types: np.ndarray  # [M, types]
    antecedents: np.ndarray  # [M, K]
    antecedent_scores: np.ndarray  # [M, K]
    is_speech: np.ndarray  # [Q]
    speakers: np.ndarray  # [Q, K]
    speaker_scores: np.ndarray  # [Q, K]

    @property
    def spans(self) -> list[Span]:
        return list(zip(self.start.tolist(), self.end.tolist(), strict=True))

    @property
    def is_teacher(self) -> bool:
        return True


class Teachers:
    def __init__(self) -> None:
        self.device = torch.device("cpu")
        self._stored: dict[str, Stored] = {}
        self._runtimes: dict[str, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {"_stored": {}, "_runtimes": {}, "device": torch.device("cpu")}  # for a worker process

    def scores_of(self, piece: Example) -> list[TeacherScores]:
        return [self._scores(teacher, piece.original or piece.passage, scheme) for teacher, scheme in piece.taught]

    def _scores(self, teacher: str, passage: Passage, scheme: str) -> TeacherScores:
        if teacher not in self._stored:
            self._stored[teacher] = open_teacher(teacher)
        stored = self._stored[teacher]
        if scheme not in stored.design.schemes:
            raise CorefnnError(
                f"the teacher {teacher} knows no scheme {scheme!r}, only {', '.join(stored.design.schemes)}"
            )
        path = cache_folder() / "lessons" / digest(stored.config["weights_sha256"], scheme, vars(passage))
        with suppress(OSError, SafetensorError):  # a missing or damaged one is made again
            return _widened(load_file(path))
        if teacher not in self._runtimes:
            self._runtimes[teacher] = _CachingRuntime(engine.load(stored.folder, self.device).runtime)
        narrow = _narrowed(_ask(self._runtimes[teacher], passage, scheme))
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(path) as draft:
            save_file(narrow, draft)
        return _widened(narrow)


def open_teacher(name: str) -> Stored:
    folder = checkpoint.locate(name)
    if checkpoint.engine_of(checkpoint.read_config(folder)) != "tuned":
        raise CorefnnError(f"the teacher {name} is not a checkpoint of the tuned engine")
    return Stored.open(folder)


class _CachingRuntime:
    """A runtime that encodes a piece once for all its schemes, and passes on doubtful mentions too."""

    def __init__(self, runtime: Runtime) -> None:
        self.design = runtime.design.model_copy(update={"least_mention": _LEAST_MENTION})
        self._runtime = runtime
        self._last: tuple[bytes, Array] = b"", np.zeros(0)

    def encode(self, windows: Sequence[Window]) -> Array:
        key = b"".join(window.ids.tobytes() + window.shapes.tobytes() for window in windows)
        if key != self._last[0]:
            self._last = key, self._runtime.encode(windows)
        return self._last[1]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._runtime, name)


def _ask(runtime: Runtime, passage: Passage, scheme: str) -> TeacherScores:
    (scored,) = score(runtime, [Task(passage, scheme)])
    detection, spans = scored.detection, scored.detection.spans
    words, mentions = (
        (detection.tags, detection.relations, detection.sentences),
        (spans.start, spans.end, spans.head, spans.logit),
    )
    return TeacherScores(*words, *mentions, detection.types, *scored.antecedents, scored.is_speech, *scored.speakers)


def _narrowed(scores: TeacherScores) -> dict[str, np.ndarray]:
    return {
        name: own.astype(np.float16 if own.dtype.kind == "f" else np.int16, "C")
        for name, own in scores._asdict().items()
    }


def _widened(arrays: dict[str, np.ndarray]) -> TeacherScores:
    return TeacherScores(
        **{name: own.astype(np.float32 if own.dtype.kind == "f" else np.int64) for name, own in arrays.items()}
    )
