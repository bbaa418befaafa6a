"""Learns the cluster ranker's weights for a network's link scores.

The network is sure of texts that it has learnt from, so these must be others. Each epoch decodes them with the present
weights, and learns from the clusters that this builds, mistakes included, as they will be met in use.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pytorch_lightning as pl
import torch
from pytorch_lightning.plugins.environments import LightningEnvironment
from torch import Tensor, nn
from torch.utils.data import DataLoader

from corefnn import checkpoint
from corefnn.decoding.cluster_ranking import ClusterRanking
from corefnn.decoding.clusters import Cluster, Clusters
from corefnn.decoding.ranker_weights import ANAPHOR_CLASSES, FEATURES, FIXED_WEIGHTS, anaphor_class
from corefnn.discourse.table import mention_table
from corefnn.document import Document
from corefnn.engine import Request
from corefnn.formats.gap import GapExample
from corefnn.pipeline import Scored
from corefnn.scores import LinkScores, MentionTable, RankerWeights
from corefnn.trainers.tuned.annotation import is_reviewed
from corefnn.trainers.tuned.config import Config, Ranker
from corefnn.trainers.validation import annotated_spans, read_keys
from corefnn.tuned.engine import TunedEngine, stored_ranker
from corefnn.tuned.storage import Stored

_UNKNOWN = -1
_COLUMNS = {name: column for column, name in enumerate(FEATURES)}
_CLASS_PENALTY = 2.0
"""How much more a class's own weights are held back than those that all share."""


class Example(NamedTuple):
    links: LinkScores
    mentions: MentionTable
    entities: list[int]
    """Each mention's annotated entity."""

    @classmethod
    def of(cls, key: Document, scored: Scored, *, partial: bool = False) -> "Example":
        """With ``partial``, a mention that the key lacks may corefer with anything. Otherwise it is a singleton."""
        spans = annotated_spans(key, scored.document)
        found = [spans.pop(profile.phrase[:2], None) for profile in scored.profiles]
        # A mention with one edge wrong still refers to its entity.
        missed = defaultdict(list)
        for span in spans:
            missed["start", span[0]].append(span)
            missed["end", span[1]].append(span)
        entities = []
        for mention, (profile, entity) in enumerate(zip(scored.profiles, found, strict=True)):
            start, end, head = profile.phrase[:3]
            near = [span for span in missed["start", start] + missed["end", end] if span[0] <= head < span[1]]
            if entity is None and near and not profile.is_pronoun:
                entity = spans[near[0]]
            entities.append(entity if entity is not None else _UNKNOWN if partial else _UNKNOWN - 1 - mention)
        links = replace(scored.links, vectors=None)
        return cls(links, mention_table(scored.text, scored.profiles, links), entities)


class Histories(NamedTuple):
    """``D`` decisions with ``O`` options in all. Each also has the option "new entity", which scores 0."""

    features: Tensor  # [O, features]
    classes: Tensor  # [O], of the anaphor
    decision: Tensor  # [O]
    right: Tensor  # [O]
    is_new: Tensor  # [D], whether none of its options is right


def histories(examples: Sequence[Example], weights: RankerWeights, anaphors: Collection[str]) -> Histories:
    features, classes, decisions, right, is_new = [], [], [], [], list[bool]()
    for example in examples:
        for info_class, options in _judged_decisions(example, weights):
            if info_class not in anaphors:
                continue
            for own, is_right in options:
                row = np.zeros(len(_COLUMNS), np.float32)
                row[[_COLUMNS[name] for name in own]] = list(own.values())
                features.append(row)
                right.append(is_right)
            classes += [ANAPHOR_CLASSES.index(info_class)] * len(options)
            decisions += [len(is_new)] * len(options)
            is_new.append(not any(right[-len(options) :]))
    return Histories(
        torch.from_numpy(np.array(features, np.float32).reshape(-1, len(_COLUMNS))),
        *(torch.tensor(column, dtype=torch.long) for column in (classes, decisions)),
        *(torch.tensor(column, dtype=torch.bool) for column in (right, is_new)),
    )


def _judged_decisions(
    example: Example, weights: RankerWeights
) -> Iterator[tuple[str, list[tuple[Mapping[str, float], bool]]]]:
    """A cluster is right if no entity has more members there than the mention's. Rules' decisions are left out."""
    clusters, counts = Clusters(example.mentions), defaultdict[Cluster, Counter[int]](Counter)
    for decision in ClusterRanking().decisions(replace(example.links, ranker_weights=weights), clusters):
        info, entity = example.mentions.rows[decision.mention], example.entities[decision.mention]
        if entity == _UNKNOWN:
            continue
        options = [(own.features, counts[own.cluster]) for own in decision.options if counts[own.cluster]]
        if options and not clusters.required(info):
            yield anaphor_class(info), [(own, tally[entity] == max(tally.values())) for own, tally in options]
        counts[decision.cluster][entity] += 1


class RankerTraining(pl.LightningModule):
    """Maximizes the likelihood of the right clusters, less a penalty on the distance from the starting weights."""

    start: Tensor  # [classes, features]
    is_learnt: Tensor  # [classes, 1]

    def __init__(self, examples: Sequence[Example], start: RankerWeights, settings: Ranker) -> None:
        super().__init__()
        self.examples, self.settings = examples, settings
        table = [[start[own].get(name, 0.0) for name in FEATURES] for own in ANAPHOR_CLASSES]
        self.register_buffer("start", torch.tensor(table))
        self.register_buffer("is_learnt", torch.tensor([[own in settings.anaphors] for own in ANAPHOR_CLASSES]))
        self.shared_change = nn.Parameter(torch.zeros(len(FEATURES)))
        self.class_change = nn.Parameter(torch.zeros_like(self.start))

    def weights(self) -> Tensor:  # [classes, features]
        return self.start + (self.shared_change + self.class_change) * self.is_learnt

    def named_weights(self) -> dict[str, dict[str, float]]:
        return {
            own: {name: round(weight, 2) for name, weight in zip(FEATURES, row, strict=True) if round(weight, 2)}
            for own, row in zip(ANAPHOR_CLASSES, self.weights().tolist(), strict=True)
        }

    def train_dataloader(self) -> DataLoader:
        batches: Any = [histories(self.examples, self.named_weights(), self.settings.anaphors)]
        return DataLoader(batches, batch_size=None)

    def on_train_epoch_start(self) -> None:
        self.trainer.optimizers[0].state.clear()  # its curvature is that of the last epoch's histories

    def training_step(self, batch: Histories, _: int) -> Tensor:
        scores = (batch.features @ self.weights().T).gather(1, batch.classes[:, None])[:, 0]
        odds, nothing = scores.double().clamp(-200, 200).exp(), torch.zeros_like(batch.is_new, dtype=torch.float64)
        total = 1 + nothing.index_add(0, batch.decision, odds)
        right = batch.is_new + nothing.index_add(0, batch.decision, odds * batch.right)
        distance = self.shared_change.square().sum() + _CLASS_PENALTY * self.class_change.square().sum()
        return ((total / right).log().sum() + self.settings.penalty * distance) / max(len(total), 1)

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.LBFGS(self.parameters(), max_iter=100, line_search_fn="strong_wolfe")


def fit(examples: Sequence[Example], start: RankerWeights, settings: Ranker) -> RankerWeights:
    """It takes little time, in one process on a CPU, so nothing is logged, or saved to resume from."""
    module = RankerTraining(examples, start, settings)
    trainer = pl.Trainer(
        accelerator="cpu",
        devices=1,
        plugins=[LightningEnvironment()],  # even inside a cluster's job
        max_epochs=settings.epochs,
        reload_dataloaders_every_n_epochs=1,
        logger=False,
        enable_checkpointing=False,
        enable_progress_bar=False,
        enable_model_summary=False,
    )
    trainer.fit(module)
    return module.named_weights()


def fit_ranker(engine: TunedEngine, config: Config) -> dict[str, RankerWeights]:
    """By scheme, the weights for the engine's scores. A scheme with no documents keeps those that it starts from."""
    settings, given = config.ranker, config.mentions == "given"
    origin = settings.init or config.init
    start = stored_ranker(Stored.open(checkpoint.locate(origin))) if origin else {}
    examples: dict[str, list[Example]] = defaultdict(list)
    for source in (settings.train or config.dev) if settings.epochs else ():
        keys = read_keys(source, config.data)
        requests = [Request(key.question(given=given), given, scheme=source.scheme) for key in keys]
        for key, scored in zip(keys, engine.score(requests), strict=True):
            is_partial = source.partial or isinstance(key.source, GapExample) or is_reviewed(key)
            example = Example.of(key, scored, partial=is_partial)
            examples[source.scheme or config.default_scheme(scored.language)].append(example)
    fitted = {scheme: fit(own, start.get(scheme, FIXED_WEIGHTS), settings) for scheme, own in examples.items()}
    return {scheme: weights for scheme, weights in start.items() if scheme in config.schemes} | fitted
