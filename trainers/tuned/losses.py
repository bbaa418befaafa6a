"""The losses of a batch. Each is a sum, so that every mention counts alike.

An annotation gives the right answers. A teacher gives probabilities, which the student learns too.
"""

from collections.abc import Callable, Iterator
from typing import cast

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from corefnn.trainers.tuned.labels import IGNORED, LabelledBatch, Weighted
from corefnn.trainers.tuned.matching import UNKNOWN, Matched, by_mention
from corefnn.trainers.tuned.teachers import TeacherScores
from corefnn.tuned.detection import Candidates
from corefnn.tuned.linking import Links, Speakers
from corefnn.tuned.network.mentions import MASKED
from corefnn.tuned.scoring import Output

WEIGHTS = {
    "tags": 0.15,
    "relations": 0.15,
    "sentences": 0.5,
    "zeros": 0.5,
    "spans": 0.7,
    "mentions": 0.4,
    "heads": 0.4,
    "types": 0.25,
    "coarse": 0.4,
    "links": 1.0,
    "pairs": 1 / 6,
    "speech": 1.0,
    "speakers": 4.0,
}
"""``pairs`` makes each pair's own score mean something: decoding asks how well two names fit, on average."""
_FEW_MENTIONS, _FEW_WEIGHT = 6, 3
"""A GAP row costs a whole encoder pass for one choice, which so counts more."""

Terms = Iterator[tuple[str, Tensor]]


def losses(batch: LabelledBatch, output: Output) -> dict[str, Tensor]:
    """By the names of `WEIGHTS`. One that the batch has no label for may be missing."""
    matched, totals = cast(Matched, output.guide), dict[str, Tensor]()
    terms = [_words(batch, output.candidates), _mentions(batch, output.candidates, matched)]
    terms += [_links(links, matched) for links in output.links]
    terms += [_speakers(batch, output.speakers, matched)] if output.speakers else []
    with torch.autocast(output.candidates.span_scores.device.type, enabled=False):
        for name, loss in (term for own in terms for term in own):
            totals[name] = totals[name] + loss if name in totals else loss
    return totals


def _words(batch: LabelledBatch, candidates: Candidates) -> Terms:
    words = candidates.words
    heads: list[tuple[str, Callable[[Tensor, Weighted], Tensor], Tensor | None, Weighted]] = [
        ("tags", _choice, words.tags, batch.tags),
        ("relations", _choice, words.relations, batch.relations),
        ("sentences", _binary, words.sentence_starts, batch.sentence_starts),
        ("zeros", _binary, words.zeros, batch.zeros),
    ]
    for name, loss, scores, wanted in heads:
        if scores is not None and wanted.weights.any():
            yield name, loss(scores, wanted)


def _mentions(batch: LabelledBatch, candidates: Candidates, matched: Matched) -> Terms:
    wanted, chosen, widest = batch.spans.values.copy(), matched.detection.spans, batch.possible.shape[1]
    # Where phrases that are mentioned once are left out, the network's own stand in for them.
    own = matched.flag("repeated_only")[matched.task] & (chosen.logit > 0) & (chosen.end - chosen.start <= widest)
    wanted[chosen.start[own], (chosen.end - chosen.start - 1)[own]] = 1
    spans, scores = candidates.spans, candidates.scores
    if batch.spans.weights.any():
        yield "spans", _binary(candidates.span_scores, Weighted(wanted, batch.spans.weights))
    if not len(spans):
        return
    if batch.spans.weights.any():
        cells = spans.start, (spans.end - spans.start).clip(max=widest) - 1
        logits = (
            candidates.span_scores.detach()[tuple(_beside(scores.heads, own) for own in cells)] + scores.corrections
        )
        yield "mentions", _binary(logits, Weighted(wanted[cells], batch.spans.weights[cells] * candidates.is_proposed))
    heads, types = np.full(len(spans), IGNORED), np.zeros(candidates.types.shape, np.float32)
    heads[candidates.required], types[candidates.required] = batch.heads, batch.types
    yield "heads", functional.cross_entropy(scores.heads.float(), _beside(scores.heads, heads), reduction="sum")
    yield "types", functional.cross_entropy(scores.types.float(), _beside(scores.types, types), reduction="sum")


def _links(links: Links, matched: Matched) -> Terms:
    pairs, options = links.pairs, links.options
    coarse = links.coarse.float().masked_fill(_beside(links.coarse, ~pairs.is_earlier), MASKED)  # [A, N]
    scores = coarse.gather(1, _beside(coarse, options)) + links.fine.float()  # [A, K]
    tasks = matched.task[pairs.anaphors]
    is_taught = matched.flag("is_teacher")[tasks]
    if is_taught.any():
        teacher = matched.teachers_links(pairs)
        wanted = np.take_along_axis(teacher, options, 1)
        yield "coarse", _imitation(coarse, teacher, is_taught)
        yield "links", _imitation(scores, wanted, is_taught)
        yield "pairs", _binary(scores, Weighted(np.exp(-np.logaddexp(0, -wanted)), is_taught[:, None]))
    if not is_taught.all():
        right, wrong = matched.choices(pairs)
        columns = np.pad(options + 1, ((0, 0), (1, 0)))
        right_options, wrong_options = (np.take_along_axis(own, columns, 1) for own in (right, wrong))
        is_few = matched.flag("partial") & [len(target.spans) < _FEW_MENTIONS for target in matched.targets]
        weights = np.where(is_few, _FEW_WEIGHT, 1)[tasks] * ~is_taught
        yield "coarse", _marginal(coarse, right, wrong, ~is_taught)
        yield "links", _marginal(scores, right_options, wrong_options, weights)
        coreferent = right_options[:, 1:] & ~right_options[:, :1]
        yield "pairs", _binary(scores, Weighted(coreferent, (coreferent | wrong_options[:, 1:]) & ~is_taught[:, None]))


def _speakers(batch: LabelledBatch, speakers: Speakers, matched: Matched) -> Terms:
    rows, options = speakers.quotations, speakers.options
    tasks = batch.text.passage[batch.text.quotations[rows, 0]]
    is_known = (batch.speech.weights[rows] > 0) & (np.diff(matched.bounds)[tasks] > 1)
    if not is_known.any():
        return
    yield "speech", _binary(speakers.is_speech, Weighted(batch.speech.values[rows], is_known))
    scores = speakers.scores.float().masked_fill(_beside(speakers.scores, options < 0), MASKED)
    is_speech, is_taught = is_known & (batch.speech.values[rows] > 0.5), matched.flag("is_teacher")[tasks]
    right = (matched.entities[options] == batch.speakers[rows, None]) & (options >= 0)
    right = np.column_stack([~right.any(1), right])
    yield "speakers", _marginal(scores, right, ~right, is_speech & (batch.speakers[rows] != UNKNOWN))
    if (is_speech & is_taught).any():
        wanted = np.full(options.shape, MASKED, np.float32)
        for task in np.unique(tasks[is_speech & is_taught]).tolist():
            teacher, own = cast(TeacherScores, matched.targets[task]), tasks == task
            dense = by_mention(teacher.speakers, teacher.speaker_scores, len(teacher.start))
            wanted[own] = np.take_along_axis(dense, (options[own] - matched.bounds[task]).clip(0), 1)
        yield "speakers", _imitation(scores, np.where(options < 0, MASKED, wanted), is_speech & is_taught)


def _binary(logits: Tensor, wanted: Weighted) -> Tensor:
    values, weights = (_beside(logits, own.astype(np.float32)) for own in wanted)
    return functional.binary_cross_entropy_with_logits(logits.float(), values, weights, reduction="sum")


def _choice(scores: Tensor, wanted: Weighted) -> Tensor:
    values, weights = (_beside(scores, own) for own in wanted)
    return functional.cross_entropy(scores.float(), values, reduction="none") @ weights


def _marginal(scores: Tensor, right: np.ndarray, wrong: np.ndarray, weights: np.ndarray) -> Tensor:
    """The negative log probability of the right options, among those known to be right or wrong.

    ``scores`` is ``[A, K]``. The masks are ``[A, 1 + K]``: their first column is "none", which scores 0.
    """
    excluded = _beside(scores, ~np.stack([right | wrong, right]))
    known, correct = functional.pad(scores, (1, 0)).masked_fill(excluded, MASKED).logsumexp(2)
    return (known - correct) @ _beside(scores, weights.astype(np.float32))


def _imitation(scores: Tensor, teacher: np.ndarray, rows: np.ndarray) -> Tensor:
    """The cross-entropy with the teacher's choice among ``[A, K]`` options and "none", for the marked rows."""
    wanted = _beside(scores, np.pad(teacher.astype(np.float32), ((0, 0), (1, 0)))).softmax(1)
    loss = functional.cross_entropy(functional.pad(scores, (1, 0)), wanted, reduction="none")
    return loss @ _beside(scores, rows.astype(np.float32))


def _beside(tensor: Tensor, array: np.ndarray) -> Tensor:
    """The array on the tensor's device, without waiting for it."""
    return torch.from_numpy(np.ascontiguousarray(array)).to(tensor.device, non_blocking=tensor.is_cuda)
