"""Chooses the spans that are mentions, from the network's scores."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

import numpy as np

from corefnn.document import Span
from corefnn.text import english, scripts
from corefnn.tuned.labels import RELATIONS
from corefnn.tuned.passage import Passage

if TYPE_CHECKING:
    from corefnn.tuned.features import PackedText

_PROPOSED = -3.5
"""The log odds above which a span gets a vector and a second look."""
_MOST_PER_WORD = 0.6


@dataclass(frozen=True)
class Spans:
    """Stretches of words, ``[M]`` each."""

    start: np.ndarray
    end: np.ndarray
    head: np.ndarray
    logit: np.ndarray
    """The log odds that it is a mention."""

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, chosen: np.ndarray | slice) -> "Spans":
        return Spans(self.start[chosen], self.end[chosen], self.head[chosen], self.logit[chosen])

    def shifted(self, words: int) -> "Spans":
        return Spans(self.start + words, self.end + words, self.head + words, self.logit)

    @staticmethod
    def joined(parts: Sequence["Spans"]) -> "Spans":
        return Spans(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Spans)))

    def in_text_order(self, chosen: np.ndarray) -> np.ndarray:
        """The indices by first word, and the longer first."""
        return chosen[np.lexsort((-self.end[chosen], self.start[chosen]))]


def possible_spans(text: "PackedText", widest: int) -> np.ndarray:  # [T, widest]
    """By first word and width less one: whether it stays inside its passage, its paragraph and any given sentence."""
    ends = np.append(np.flatnonzero(text.breaks | text.sentence_starts | (text.position == 0)), len(text))
    words = np.arange(len(text))
    room = ends[np.searchsorted(ends, words, side="right")] - words
    # The encoder never sees the underscores that mark italics, so they have the vectors of their neighbours.
    is_word = np.array([bool(word.strip("_")) for word in text.words] + [False] * widest)
    return (np.arange(widest) < room[:, None]) & is_word[words, None] & is_word[words[:, None] + np.arange(widest)]


def without_particles(logits: np.ndarray, passage: Passage) -> np.ndarray:  # [T, widest]
    """A span that ends in a particle gives its score to the phrase before it. None starts with one, or inside a word.

    Most schemes were learnt from languages with no particles, where the network takes them for endings or pronouns.
    """
    count, widest = logits.shape
    is_particle = np.array(scripts.particles(passage.words, passage.spaced) + [False] * widest)
    ends_in_particle = is_particle[np.arange(count)[:, None] + np.arange(widest)]
    moved = logits.copy()
    for width in range(widest - 1, 0, -1):
        longer = np.where(ends_in_particle[:, width], moved[:, width], -np.inf)
        moved[:, width - 1] = np.maximum(moved[:, width - 1], longer)
    is_inside = is_particle[:count] | scripts.endings(passage.words)
    return np.where(ends_in_particle | is_inside[:, None], -np.inf, moved)


def propose(logits: np.ndarray, possible: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The starts and ends of the likelier spans, from the ``[T, widest]`` scores of passages with these offsets."""
    start, extra = np.nonzero(possible & (logits > _PROPOSED))
    bounds, most = np.searchsorted(start, offsets), (_MOST_PER_WORD * np.diff(offsets)).astype(np.int64) + 8
    kept = np.ones(len(start), bool)
    for passage in np.flatnonzero(np.diff(bounds) > most):
        own = slice(*bounds[passage : passage + 2])
        kept[own.start + np.argsort(-logits[start[own], extra[own]], kind="stable")[most[passage] :]] = False
    return start[kept], (start + extra + 1)[kept]


def anchors(spans: Spans, capitalized: np.ndarray) -> np.ndarray:  # [M]
    """The word that best identifies each span: its head, or the last word of the name that its head begins."""
    run_ends = np.append(np.flatnonzero(~capitalized), len(capitalized))
    run_end = run_ends[np.searchsorted(run_ends, spans.head)]
    return np.maximum(np.minimum(run_end, spans.end) - 1, spans.head)


def select(spans: Spans, anchor: np.ndarray, least: float) -> np.ndarray:
    """The indices of the mentions, in text order: the surest first, less any that crosses or repeats one.

    Two spans with one head are two guesses at the same phrase, unless both are likely: "Tom" and "Tom and Mary".
    """
    starts, ends, heads, anchored, logits = (
        column.tolist() for column in (spans.start, spans.end, spans.head, anchor, spans.logit)
    )
    chosen: list[int] = []
    taken: set[int] = set()  # heads and anchors
    last_end: dict[int, int] = {}  # by first word
    first_start: dict[int, int] = {}  # by end
    for index in np.argsort(-spans.logit, kind="stable").tolist():
        start, end, identity = starts[index], ends[index], (heads[index], anchored[index])
        if logits[index] < least:
            break
        repeats = logits[index] < 0 and not taken.isdisjoint(identity)
        if repeats or any(last_end.get(i, 0) > end or first_start.get(i, end) < start for i in range(start + 1, end)):
            continue
        chosen.append(index)
        taken.update(identity)
        last_end[start], first_start[end] = max(end, last_end.get(start, 0)), min(start, first_start.get(end, end))
    return spans.in_text_order(np.array(chosen, np.int64))


def surer_twins(spans: Spans, words: list[str]) -> np.ndarray:  # [M]
    """Which mentions, in text order, to keep: "Jane's" and the "Jane" in it are one, so the less likely goes."""
    has_ending = np.array(
        [english.normal_form(words[end - 1]) in english.POSSESSIVE_ENDINGS for end in spans.end.tolist()], bool
    )
    longer = np.flatnonzero(has_ending[:-1] & (np.diff(spans.start) == 0) & (np.diff(spans.end) == -1))
    kept = np.ones(len(spans), bool)
    kept[longer + (spans.logit[longer] >= spans.logit[longer + 1])] = False
    return kept


def coordinations(
    spans: Spans, words: list[str], relations: np.ndarray, position: np.ndarray | None = None
) -> list[Span]:
    """The lists, such as "Tom, Ida and the cook", that mentions in text order make and that aren't among them.

    ``position`` has each word's place in its own passage, where there are several.
    """
    room = spans.start if position is None else position[spans.start]
    is_conjunct = relations == RELATIONS.index("conj")
    is_joiner, is_comma = (np.array([word in own for word in words]) for own in (("and", "&"), (",",)))
    edges = list(zip(spans.start.tolist(), spans.end.tolist(), strict=True))
    ending_at = {end: index for index, (_, end) in reversed(list(enumerate(edges)))}  # the longest
    found = []
    for last in np.flatnonzero(is_conjunct[spans.head] & is_joiner[spans.start - 1] & (room > 1)).tolist():
        member, gap = last, 1 + is_comma[edges[last][0] - 2]
        while is_conjunct[spans.head[member]] and 0 < gap < room[member] and edges[member][0] - gap in ending_at:
            member = ending_at[edges[member][0] - gap]
            gap = int(edges[member][0] > 0 and is_comma[edges[member][0] - 1])
        if member != last:
            found.append((edges[member][0], edges[last][1]))
    known = set(edges)
    return [span for span in dict.fromkeys(found) if span not in known]
