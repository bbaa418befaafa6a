"""Trains mention detectors."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.nn import functional

from corefnn.document import Span
from corefnn.parsed.cache import is_cached, keep
from corefnn.parsed.detectors import ScoredSpans, select
from corefnn.parsed.detectors.candidates import CandidateClassifier
from corefnn.parsed.features.packing import pack_text
from corefnn.parsed.system import System
from corefnn.support.files import cache_folder
from corefnn.support.keys import pair_key
from corefnn.support.registry import DETECTORS
from corefnn.trainers.data.digest import digest
from corefnn.trainers.parsed.examples import Example

_FOLDS, _EPOCHS, _LEAST_STEPS, _SPANS_PER_STEP = 5, 3, 100, 512
_LEARNING_RATE, _FEATURE_DROPOUT = 0.01, 0.15


def _among(scored: ScoredSpans, examples: Sequence[Example], spans: Sequence[Iterable[Span]]) -> Tensor:  # [S]
    offsets = accumulate((len(example.parse) for example in examples), initial=0)
    keys = [pair_key(start + at, end + at) for at, own in zip(offsets, spans, strict=False) for start, end in own]
    listed, wanted = scored.start.new_tensor(sorted([-1, *keys])), pair_key(scored.start, scored.end)
    return listed[torch.searchsorted(listed[:-1], wanted)] == wanted


def _within(scored: ScoredSpans, examples: Sequence[Example], chosen: Sequence[bool]) -> Tensor:  # [S]
    by_token = np.repeat(chosen, [len(example.parse) for example in examples])
    return torch.from_numpy(by_token).to(scored.start.device)[scored.start] & scored.logit.isfinite()


def annotated(scored: ScoredSpans, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:  # [S], [S]
    """Which spans are annotated mentions, and which lie in a document whose mentions are all annotated."""
    return (
        _among(scored, examples, [example.gold_spans for example in examples]),
        _within(scored, examples, [not example.partial for example in examples]),
    )


def detection_loss(scored: ScoredSpans, examples: Sequence[Example]) -> Tensor:
    loss = _cross_entropy(scored.logit, *annotated(scored, examples))
    if scored.phrase_logit is not None and any(has_phrases := [bool(example.phrases) for example in examples]):
        is_phrase = _among(scored, examples, [{*example.gold_spans, *example.phrases} for example in examples])
        loss = loss + _cross_entropy(scored.phrase_logit, is_phrase, _within(scored, examples, has_phrases))
    return loss


def _cross_entropy(logits: Tensor, holds: Tensor, known: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logits.masked_fill(~known, 0), holds.float(), known.float(), reduction="sum"
    )


class PhraseTypes(nn.Module):
    """A side task that only shapes the encoder: telling an entity's type from the head of its phrase."""

    def __init__(self, width: int, examples: Sequence[Example]) -> None:
        super().__init__()
        self.types = sorted({type or "" for example in examples for type in example.phrases.values()})
        self.classify = nn.Linear(width, max(len(self.types), 1))

    def loss(self, vectors: Tensor, examples: Sequence[Example]) -> Tensor:
        offsets = accumulate((len(example.parse) for example in examples), initial=0)
        pairs = [
            (at + example.parse.head_of(*span), self.types.index(type or ""))
            for at, example in zip(offsets, examples, strict=False)
            for span, type in example.phrases.items()
        ]
        heads, types = torch.tensor(pairs, dtype=torch.long, device=vectors.device).view(-1, 2).T
        return functional.cross_entropy(self.classify(vectors[heads]), types, reduction="sum") / 2


def jackknife(system: System, examples: Sequence[Example], seed: int) -> list[Example]:
    """Train the system's candidate classifier, and give each example the mentions that a classifier finds
    without having seen it. A model then learns from mentions as noisy as those that it will meet.
    """
    detector = system.detector
    assert isinstance(detector, CandidateClassifier)
    texts = [pack_text([example.parse]) for example in examples]
    features = [detector.cpu().features(text) for text in texts]
    blank = [ScoredSpans(text.spans.start, text.spans.end, torch.zeros(len(text.spans.start))) for text in texts]
    is_mention, known = (
        torch.cat(column)
        for column in zip(*(annotated(s, [e]) for s, e in zip(blank, examples, strict=True)), strict=True)
    )
    # All forms of one document share a fold.
    ids = {id: number for number, id in enumerate(dict.fromkeys(example.document.text for example in examples))}
    folds = torch.cat(
        [torch.full((len(own),), ids[e.document.text] % _FOLDS) for own, e in zip(features, examples, strict=True)]
    )
    rows, spec = torch.cat(features), system.design.detector | {"threshold": 0.5}

    contents = (hashlib.sha256(tensor.numpy().tobytes()).hexdigest() for tensor in (rows, is_mention, known, folds))
    path = cache_folder() / "detectors" / digest(spec, seed, _EPOCHS, _LEARNING_RATE, _FEATURE_DROPOUT, *contents)
    if not is_cached(path):
        final = _fit(spec, rows[known], is_mention[known], seed)
        logits = torch.empty(len(rows))
        for fold in folds.unique():
            held, rest = folds == fold, (folds != fold) & known
            classifier = _fit(spec, rows[rest], is_mention[rest], seed) if len(ids) >= _FOLDS else final
            logits[held] = classifier.classify(rows[held]).detach()
        keep(path, save(final.state_dict() | {"logits": logits}))
    saved = load_file(path)
    held_out = saved.pop("logits").split([len(own) for own in features])
    detector.load_state_dict(saved)
    detector.to(system.device)
    return [
        replace(example, found=select(scored._replace(logit=own), detector.threshold, [example.parse])[0])
        for example, scored, own in zip(examples, blank, held_out, strict=True)
    ]


def _fit(spec: dict, rows: Tensor, is_mention: Tensor, seed: int) -> CandidateClassifier:
    generator = torch.Generator().manual_seed(seed)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        classifier: CandidateClassifier = DETECTORS.build(spec, 0)
    per_epoch = -(-len(rows) // _SPANS_PER_STEP)
    if not per_epoch:
        return classifier
    epochs = max(_EPOCHS, -(-_LEAST_STEPS // per_epoch))
    # A large epsilon lets rare features learn slowly, where Adam would otherwise memorize them.
    table: dict[str, Any] = {"params": [classifier.table], "lr": 3 * _LEARNING_RATE, "eps": 3e-3, "weight_decay": 0.3}
    optimizer = torch.optim.AdamW([table, {"params": classifier.output.parameters()}], _LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, epochs * per_epoch)
    for _ in range(epochs):
        for step in torch.randperm(len(rows), generator=generator).split(_SPANS_PER_STEP):
            kept = (torch.rand(len(step), rows.shape[1], generator=generator) > _FEATURE_DROPOUT) / (
                1 - _FEATURE_DROPOUT
            )
            optimizer.zero_grad()
            functional.binary_cross_entropy_with_logits(
                classifier.classify(rows[step], kept), is_mention[step].float()
            ).backward()
            optimizer.step()
            schedule.step()
    return classifier
