"""Decides which spans a piece's links are learnt on, and which of their links are right."""

from dataclasses import dataclass

import numpy as np

from corefnn.text import english
from corefnn.text.grammar import Determiner
from corefnn.trainers.tuned.annotation import Annotation
from corefnn.tuned.features import Facts, capitals
from corefnn.tuned.passage import Passage
from corefnn.tuned.spans import Spans, anchors, select

UNKNOWN = -1
_LEAST_LOGIT = -2.0
_DEFINITE = (Determiner.DEFINITE, Determiner.DEMONSTRATIVE)


@dataclass(frozen=True)
class Matched:
    chosen: np.ndarray  # [M], indices of spans in text order
    labels: np.ndarray  # [M], entity numbers or UNKNOWN
    taught: np.ndarray  # [M], whether its own link is learnt
    pronouns: np.ndarray  # [M]
    partial: bool

    def choices(self, facts: Facts) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The ``[A]`` anaphors, and their right and wrong options as ``[A, 1 + M]``, with "new entity" first."""
        anaphors = np.flatnonzero(self.taught[1:]) + 1
        earlier = facts.number < anaphors[:, None]
        known = earlier & (self.labels != UNKNOWN)
        if self.partial:  # schemes disagree on appositives and predicates, which are in the same sentence
            known &= self.pronouns[anaphors, None] | self.pronouns | (facts.sentence < facts.sentence[anaphors, None])
        right = known & (self.labels == self.labels[anaphors, None])
        wrong, is_first = known & ~right, ~right.any(1, keepdims=True)
        # What looks like a first mention may follow one that the annotation leaves out.
        return anaphors, np.hstack([is_first, right | (is_first & earlier & ~known)]), np.hstack([~is_first, wrong])


def match(passage: Passage, annotation: Annotation, spans: Spans, proposed: int) -> Matched:
    """The first ``proposed`` spans are the network's own, and the rest are annotated ones that it missed."""
    anchor = anchors(spans, capitals(passage))
    found = select(spans[:proposed], anchor[:proposed], _LEAST_LOGIT).tolist()
    edges = list(zip(spans.start.tolist(), spans.end.tolist(), strict=True))
    labels = {index: annotation.entities[span] for index, span in enumerate(edges) if span in annotation.entities}
    words = [{head, word} for head, word in zip(spans.head.tolist(), anchor.tolist(), strict=True)]

    if annotation.partial:
        labels = _on_found_spans(labels, found, words, edges)
    else:
        # A span that only draws an annotated mention wrongly gives way to it. Any other refers to nothing.
        taken = set().union(*(words[index] for index in labels))
        others = [index for index in found if index not in labels and taken.isdisjoint(words[index])]
        labels |= {index: number for number, index in enumerate(others, max(labels.values(), default=0) + 10**6)}

    chosen = spans.in_text_order(np.array(list(labels), np.int64))
    numbers = np.array([labels[index] for index in chosen], np.int64)
    phrases = [passage.words[slice(*edges[index])] for index in chosen]
    pronouns = np.array([len(phrase) == 1 and phrase[0].lower() in english.PRONOUNS for phrase in phrases], bool)
    taught = numbers != UNKNOWN
    if annotation.partial:  # schemes also disagree on whether "police" and "police" are one entity
        taught &= pronouns | np.array([_is_definite(phrase) for phrase in phrases], bool)
    return Matched(chosen, numbers, taught, pronouns, annotation.partial)


def _on_found_spans(
    annotated: dict[int, int], found: list[int], words: list[set[int]], edges: list[tuple[int, int]]
) -> dict[int, int]:
    """Each label goes to the found span with the same head and the nearest edges, if there is one."""
    labels = {index: annotated.get(index, UNKNOWN) for index in found}
    for index, label in annotated.items():
        start, end = edges[index]
        alike = [other for other in found if labels[other] == UNKNOWN and words[other] & words[index]]
        if index not in labels and alike:
            labels[min(alike, key=lambda other: abs(edges[other][0] - start) + abs(edges[other][1] - end))] = label
    return labels


def _is_definite(phrase: list[str]) -> bool:
    first = phrase[0].lower()
    is_name = phrase[-1][0].isupper()
    return is_name or english.DETERMINERS.get(first) in _DEFINITE or first in english.POSSESSIVE_PRONOUNS
