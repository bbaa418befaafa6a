"""Decides which spans a batch's links are learnt on, and which of their links are right."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from corefnn.document import Span
from corefnn.text import english
from corefnn.text.grammar import Determiner
from corefnn.trainers.tuned.annotation import Annotation
from corefnn.trainers.tuned.teachers import TeacherScores
from corefnn.tuned.batch import Batch
from corefnn.tuned.detection import Candidates, Detection
from corefnn.tuned.linking import Pairs
from corefnn.tuned.network.mentions import MASKED
from corefnn.tuned.runtime import Block, Runtime
from corefnn.tuned.spans import anchors, select

Target = Annotation | TeacherScores
UNKNOWN = -1
_LEAST_LOGIT = -2.0
_NEEDED = 0.02
"""The teacher's probability above which an antecedent is among the student's options."""
_DEFINITE = (Determiner.DEFINITE, Determiner.DEMONSTRATIVE)


@dataclass(frozen=True)
class Matched:
    """The ``M`` mentions of a batch that links are learnt on."""

    detection: Detection
    targets: Sequence[Target]  # [B]
    bounds: np.ndarray  # [B + 1], each task's first mention
    task: np.ndarray  # [M]
    entities: np.ndarray  # [M], annotated entities, or UNKNOWN
    is_anaphor: np.ndarray  # [M], whether its own link is learnt
    is_pronoun: np.ndarray  # [M]
    anchors: np.ndarray  # [M], a hash of the word that best identifies it

    def blocks(self) -> Iterator[Block]:
        """Pieces are short, so each anaphor sees all of its own."""
        for first, end in pairwise(self.bounds.tolist()):
            if len(anaphors := np.flatnonzero(self.is_anaphor[first + 1 : end])):
                yield Block(anaphors + first + 1, np.arange(first, end))

    def needed(self, pairs: Pairs) -> np.ndarray:  # [A, N]
        """The likeliest right antecedent, or a teacher's likely ones, so that the scorer has something to learn."""
        right = self.choices(pairs)[0][:, 1:]
        needed = right & (np.arange(right.shape[1]) == np.where(right, pairs.coarse, -np.inf).argmax(1)[:, None])
        if (rows := self.flag("is_teacher")[self.task[pairs.anaphors]]).any():
            scores = self.teachers_links(pairs)[rows]
            needed[rows] = scores - np.logaddexp.reduce(scores, 1, keepdims=True, initial=0) > np.log(_NEEDED)
        return needed

    def flag(self, name: str) -> np.ndarray:  # [B]
        """One attribute of each task's target, or false where it has none."""
        return np.array([getattr(target, name, False) for target in self.targets])

    def choices(self, pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:  # [A, 1 + N] each
        """The right options and the wrong ones, by the annotation. The first is "new entity"."""
        k, j, task = pairs.anaphors[:, None], pairs.antecedents, self.task[pairs.anaphors, None]
        known = pairs.is_earlier & (self.entities[j] != UNKNOWN)
        if (is_partial := self.flag("partial")[task]).any():
            # Schemes disagree on appositives and predicates, which are in the same sentence.
            sentence = self.detection.sentences[self.detection.spans.start]
            known &= ~is_partial | self.is_pronoun[k] | self.is_pronoun[j] | (sentence[j] < sentence[k])
        right = known & (self.entities[j] == self.entities[k])
        is_first = ~right.any(1, keepdims=True)
        if (is_reviewed := self.flag("reviewed")[task]).any():
            # The reviewer preferred this link to any other, unless that is to another use of the same name.
            rows, columns = np.nonzero(right & ~self.is_pronoun[j])
            is_namesake = np.zeros_like(right)
            np.logical_or.at(is_namesake, rows, self.anchors[j[rows]] == self.anchors[j[rows, columns], None])
            known |= pairs.is_earlier & is_reviewed & (~is_first | self.is_pronoun[k]) & ~is_namesake
        # What looks like a first mention may follow one that the annotation leaves out.
        unmarked = is_first & pairs.is_earlier & ~known
        return np.hstack([is_first, right | unmarked]), np.hstack([~is_first, known & ~right])

    def teachers_links(self, pairs: Pairs) -> np.ndarray:  # [A, N]
        """Each teacher's scores for its own tasks' pairs, and `MASKED` for those that it left out."""
        scores, tasks = np.full_like(pairs.coarse, MASKED), self.task[pairs.anaphors]
        for task in np.unique(tasks).tolist():
            if isinstance(teacher := self.targets[task], TeacherScores):
                own = by_mention(teacher.antecedents, teacher.antecedent_scores, len(scores.T))
                scores[tasks == task] = own[1:]
        return scores


def by_mention(options: np.ndarray, scores: np.ndarray, mentions: int) -> np.ndarray:  # [rows, K] -> [rows, mentions]
    dense, is_real = np.full((len(options), mentions), MASKED, np.float32), np.isfinite(scores)
    dense[np.nonzero(is_real)[0], options[is_real]] = scores[is_real]
    return dense


def match_batch(runtime: Runtime, batch: Batch, targets: Sequence[Target], candidates: Candidates) -> Matched:
    """An annotation's mentions join the network's own. A teacher's mentions, heads and sentences replace them."""
    text, spans, types = batch.text, candidates.spans, candidates.types.copy()
    anchor, heads = anchors(spans, text.is_capitalized), spans.head.copy()
    proposed = np.flatnonzero(candidates.is_proposed)
    found = proposed[select(spans[proposed], anchor[proposed], _LEAST_LOGIT)]
    found_bounds = np.searchsorted(spans.start[found], text.offsets)
    edges = list(zip(spans.start.tolist(), spans.end.tolist(), strict=True))
    identities = [{head, word} for head, word in zip(heads.tolist(), anchor.tolist(), strict=True)]
    starts = np.where(text.has_sentences, text.sentence_starts, candidates.sentence_starts > 0) | text.breaks

    labels: dict[int, int] = {}
    required = np.split(candidates.required, np.cumsum([len(target.spans) for target in targets[:-1]], dtype=np.int64))
    for task, (target, own) in enumerate(zip(targets, required, strict=True)):
        if isinstance(target, TeacherScores):
            first, end = text.offsets[task : task + 2]
            starts[first:end] = np.diff(target.sentences, prepend=-1) > 0
            heads[own], types[own] = first + target.head, target.types
            labels |= dict.fromkeys(own.tolist(), 0)
        else:
            annotated = dict(sorted(zip(own.tolist(), target.entities.values(), strict=True)))
            own_found = found[found_bounds[task] : found_bounds[task + 1]].tolist()
            labels |= _match(target, annotated, own_found, identities, edges)

    chosen = spans.in_text_order(np.array(list(labels), np.int64))
    entities, spans = np.array([labels[index] for index in chosen], np.int64), replace(spans, head=heads)[chosen]
    phrases, tasks = [text.words[slice(*edges[index])] for index in chosen], text.passage[spans.start]
    is_pronoun = np.array([len(phrase) == 1 and phrase[0].lower() in english.PRONOUNS for phrase in phrases], bool)
    bounds, is_anaphor = np.searchsorted(spans.start, text.offsets), entities != UNKNOWN
    for target, rows in zip(targets, (slice(*pair) for pair in pairwise(bounds.tolist())), strict=True):
        if isinstance(target, Annotation) and target.partial:
            # Schemes also disagree on whether "police" and "police" are one entity.
            is_anaphor[rows] &= is_pronoun[rows] | np.array([_is_definite(phrase) for phrase in phrases[rows]], bool)
        elif isinstance(target, Annotation) and target.reviewed:
            # Nobody reviewed the link of a cluster's first mention.
            _, firsts = np.unique(entities[rows], return_index=True)
            firsts = firsts[~np.isin(entities[rows][firsts], list(target.unlinked))]
            is_anaphor[rows.start + firsts] = False

    vectors, marks = (
        runtime.take(candidates.scores.vectors, chosen),
        runtime.take(candidates.words.vectors, batch.marks),
    )
    tags = candidates.tags.argmax(1)
    detection = Detection(tags, candidates.relations, starts.cumsum(), spans, vectors, types[chosen], marks)
    return Matched(detection, targets, bounds, tasks, entities, is_anaphor, is_pronoun, text.form[anchor[chosen]])


def _match(
    annotation: Annotation, annotated: dict[int, int], found: list[int], identities: list[set[int]], edges: list[Span]
) -> dict[int, int]:
    """The entity of each candidate that is learnt from. A candidate's ``identities`` are its head and its anchor."""
    if annotation.partial:
        return _on_found_spans(annotated, found, identities, edges)
    # A span that only draws an annotated mention wrongly gives way to it. Any other refers to nothing.
    taken = set().union(*(identities[index] for index in annotated))
    others = [index for index in found if index not in annotated and taken.isdisjoint(identities[index])]
    if annotation.reviewed:
        return annotated | dict.fromkeys(others, UNKNOWN)
    return annotated | {
        index: number for number, index in enumerate(others, max(annotated.values(), default=0) + 10**6)
    }


def _on_found_spans(
    annotated: dict[int, int], found: list[int], identities: list[set[int]], edges: list[Span]
) -> dict[int, int]:
    """Each label goes to the found span with the same head and the nearest edges, if there is one."""
    labels = {index: annotated.get(index, UNKNOWN) for index in found}
    for index, label in annotated.items():
        start, end = edges[index]
        alike = [other for other in found if labels[other] == UNKNOWN and identities[other] & identities[index]]
        if index not in labels and alike:
            labels[min(alike, key=lambda other: abs(edges[other][0] - start) + abs(edges[other][1] - end))] = label
    return labels


def _is_definite(phrase: list[str]) -> bool:
    first = phrase[0].lower()
    is_name = phrase[-1][0].isupper()
    return is_name or english.DETERMINERS.get(first) in _DEFINITE or first in english.POSSESSIVE_PRONOUNS
