"""The network's input: passages packed end to end, with all that can be worked out before it runs."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from corefnn.document import Span
from corefnn.tuned.design import Design
from corefnn.tuned.features import PackedText
from corefnn.tuned.passage import Passage
from corefnn.tuned.spans import possible_spans
from corefnn.tuned.subwords import SHAPES, Vocabulary, Window


class Task(NamedTuple):
    """One passage to score under one scheme."""

    passage: Passage
    scheme: str
    given: Sequence[Span] | None = None
    """Its own mentions in text order, if those are to be linked."""
    language: str | None = None
    """None is English."""


class Batch:
    """``B`` tasks. It holds only numpy arrays and plain data, so a worker process can make it.

    Consecutive tasks with the same passage share its encoding, so ``U`` of the ``T`` words are encoded.
    """

    def __init__(self, tasks: Sequence[Task], design: Design, vocabulary: Vocabulary) -> None:
        self.tasks, self.text = tasks, PackedText([task.passage for task in tasks])
        self.schemes = np.array([design.schemes.index(task.scheme) for task in tasks])  # [B]
        self.windows: list[Window] = []
        is_new = [not number or task.passage is not tasks[number - 1].passage for number, task in enumerate(tasks)]
        edges, shapes, subword_count = [], [], 0
        for task in (task for task, own in zip(tasks, is_new, strict=True) if own):
            subwords = vocabulary.encode(task.passage)
            self.windows += vocabulary.windows(subwords, design.encoder.window, design.encoder.overlap)
            edges.append(np.array([subwords.first, subwords.last]).T + subword_count)
            shapes.append(subwords.shapes[subwords.first])
            subword_count += len(subwords.ids)

        text, is_encoded = self.text, np.array(is_new)
        self.edges = np.concatenate(edges)  # [U, 2], each word's first and last subword
        self.kinds = np.concatenate(shapes) + SHAPES * (text.quotation[is_encoded[text.passage]] > 0)  # [U]
        ends = (np.diff(text.offsets) * is_encoded).cumsum()
        self.rows = None if all(is_new) else np.arange(len(text)) + (ends - text.offsets[1:])[text.passage]  # [T]
        """Each word's place among the encoded ones."""

        is_given = np.array([task.given is not None for task in tasks])
        self.possible = possible_spans(text, design.widest_mention) & ~is_given[text.passage, None]  # [T, widest]
        self.required = self.packed_spans([task.given or () for task in tasks])  # [W, 2]
        """The spans that are candidate mentions whatever their scores."""
        self.marks = (text.quotations - (0, 1)).ravel()  # [2 * Q], each quotation's first and last word

    def packed_spans(self, spans: Sequence[Sequence[Span]]) -> np.ndarray:  # [W, 2]
        """Each task's spans, counted in the words of the whole batch."""
        shifts = np.repeat(self.text.offsets[:-1], [len(own) for own in spans])
        return np.array(list(chain.from_iterable(spans)), np.int64).reshape(-1, 2) + shifts[:, None]
