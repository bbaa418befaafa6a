"""The network's whole flow over a batch, which training, torch and the exported graphs share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from corefnn.document import Span
from corefnn.support.batching import by_budget
from corefnn.text import english
from corefnn.tuned.batch import Batch, Task
from corefnn.tuned.detection import Candidates, Detection, find_candidates, select_mentions
from corefnn.tuned.features import PackedText, mention_features
from corefnn.tuned.linking import (
    Links,
    Options,
    Pairs,
    Speakers,
    best_antecedents,
    best_speakers,
    local_blocks,
    score_links,
    score_speakers,
)
from corefnn.tuned.passage import Passage
from corefnn.tuned.runtime import Block, Runtime

STRETCH_WORDS = 4000
"""How much of a passage is encoded at once. Only the mentions' vectors are kept for the whole."""


class Guide(Protocol):
    """What training decides in place of the network: the mentions to link, and the pairs that the scorer must see."""

    @property
    def detection(self) -> Detection: ...

    def blocks(self) -> Iterable[Block]: ...

    def needed(self, pairs: Pairs) -> np.ndarray: ...


@runtime_checkable
class Labelled(Protocol):
    def guide(self, runtime: Runtime, candidates: Candidates) -> Guide: ...


class Output(NamedTuple):
    """Every stage's scores for a batch."""

    candidates: Candidates
    detection: Detection
    links: list[Links]
    speakers: Speakers | None
    guide: Guide | None


@dataclass(frozen=True)
class NetworkScores:
    """One passage's, in numpy."""

    passage: Passage
    detection: Detection
    antecedents: Options  # [M, K]
    is_speech: np.ndarray  # [Q], log odds
    speakers: Options  # [Q, K]


def forward(runtime: Runtime, batch: Batch) -> Output:
    """If the batch has labels, the annotated mentions are linked too, and each right antecedent reaches the scorer."""
    candidates = find_candidates(runtime, batch, training=isinstance(batch, Labelled))
    guide = batch.guide(runtime, candidates) if isinstance(batch, Labelled) else None
    detection = guide.detection if guide else select_mentions(runtime, batch, candidates)
    links, speakers = _link(runtime, batch.text, detection, guide)
    return Output(candidates, detection, list(links), speakers, guide)


def _link(
    runtime: Runtime, text: PackedText, detection: Detection, guide: Guide | None = None
) -> tuple[Iterator[Links], Speakers | None]:
    mentions = mention_features(text, detection.sentences, detection.spans)
    blocks = guide.blocks() if guide else local_blocks(np.searchsorted(mentions.start, text.offsets), mentions)
    links = score_links(runtime, detection, mentions, blocks, guide.needed if guide else None)
    return links, score_speakers(runtime, text, detection, mentions)


def score(runtime: Runtime, tasks: Sequence[Task]) -> list[NetworkScores]:
    """Each task's scores, in order. Passages may be of any length but 0."""
    found: dict[int, NetworkScores] = {}
    for numbers in plan_batches(tasks, runtime.batch_words):
        own = [tasks[number] for number in numbers]
        if len(own[0].passage) > STRETCH_WORDS:
            scores = _score_long(runtime, own[0])
        else:
            scores = score_batch(runtime, Batch(own, runtime.design, runtime.vocabulary))
        found.update(zip(numbers, scores, strict=True))
    return [found[number] for number in range(len(tasks))]


def plan_batches(tasks: Sequence[Task], words: int) -> Iterator[list[int]]:
    """The numbers of tasks that can share a batch, and are of like length. A long passage goes alone."""

    def kind(number: int) -> tuple[bool, str, bool]:
        return len(tasks[number].passage) > STRETCH_WORDS, tasks[number].scheme, tasks[number].given is None

    order = sorted(range(len(tasks)), key=lambda number: (kind(number), len(tasks[number].passage)))
    for (is_long, *_), numbers in groupby(order, kind):
        yield from by_budget(numbers, lambda number: len(tasks[number].passage), 1 if is_long else words)


def score_batch(runtime: Runtime, batch: Batch) -> list[NetworkScores]:
    output = forward(runtime, batch)
    return _by_passage(runtime, batch.text, output.detection, output.links, output.speakers)


def _score_long(runtime: Runtime, task: Task) -> list[NetworkScores]:
    """`forward` in bounded memory: the mentions are found a stretch at a time, and then linked as a whole."""
    text, parts = PackedText([task.passage]), []
    marks, given = (text.quotations - (0, 1)).ravel(), np.array(task.given or (), np.int64).reshape(-1, 2)
    for start, end in _stretches(task.passage):
        inside = None if task.given is None else (given[(start <= given[:, 0]) & (given[:, 0] < end)] - start).tolist()
        stretch = task._replace(passage=task.passage.part(start, end), given=inside)
        batch = Batch([stretch], runtime.design, runtime.vocabulary)
        batch.marks = marks[(start <= marks) & (marks < end)] - start  # a quotation may run on into the next stretch
        parts.append(select_mentions(runtime, batch, find_candidates(runtime, batch)))
    detection = Detection.joined(parts)
    parts.clear()
    return _by_passage(runtime, text, detection, *_link(runtime, text, detection))


def _stretches(passage: Passage) -> Iterator[Span]:
    """Cut at a paragraph if one starts near, or else after a full stop."""
    start = 0
    while len(passage) - start > STRETCH_WORDS:
        cuts = range(start + STRETCH_WORDS, start + STRETCH_WORDS // 2, -1)
        starts_sentence = passage.sentence_starts or passage.breaks
        likely = (cut for cut in cuts if passage.words[cut - 1] in english.SENTENCE_ENDS and passage.spaced[cut])
        end = next((cut for cut in cuts if starts_sentence[cut]), None) or next(likely, cuts[0])
        yield start, end
        start = end
    yield start, len(passage)


def _by_passage(
    runtime: Runtime, text: PackedText, detection: Detection, links: Iterable[Links], speakers: Speakers | None
) -> list[NetworkScores]:
    antecedents = best_antecedents(runtime, links, len(detection.spans))
    is_speech, speaking = best_speakers(runtime, speakers, len(text.quotations))
    bounds = (
        text.offsets,
        *(np.searchsorted(own, text.offsets) for own in (detection.spans.start, text.quotations[:, 0])),
    )
    slices = ([slice(*pair) for pair in pairwise(own.tolist())] for own in bounds)
    found = []
    for passage, words, mentions, quotations in zip(text.passages, *slices, strict=True):
        people = quotations, slice(None if mentions.stop > mentions.start else 0)
        found.append(
            NetworkScores(
                passage,
                detection.part(words, mentions, quotations),
                Options(np.maximum(antecedents.mentions[mentions] - mentions.start, 0), antecedents.scores[mentions]),
                is_speech[quotations],
                Options(np.maximum(speaking.mentions[people] - mentions.start, -1), speaking.scores[people]),
            )
        )
    return found
