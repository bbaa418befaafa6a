"""Learns the cluster ranker's weights for a network's link scores.

The network is sure of texts that it has learnt from, so these must be others. Each epoch decodes them with the present
weights, and learns from the clusters that this builds, mistakes included, as they will be met in use.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pytorch_lightning as pl
import torch
from pytorch_lightning.plugins.environments import LightningEnvironment
from torch import Tensor, nn
from torch.utils.data import DataLoader

from corefnn import checkpoint
from corefnn.decoding.cluster_features import Features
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
_THIRD_PERSON = ("he or she", "it", "they")
_VETO = -4.0
"""A fixed weight this low isn't learnt. A few odd annotations would weaken it, and a long text depends on it."""
_RAREST = 0.002
"""Added to each feature's mean square, so that one that is seen only a few times is still held back."""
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
    start: Tensor  # [O], the score under the starting weights
    harm: Tensor  # [O], see `_harm`
    classes: Tensor  # [O], of the anaphor
    decision: Tensor  # [O]
    right: Tensor  # [O]
    is_new: Tensor  # [D], whether none of its options is right


class _JudgedOption(NamedTuple):
    features: Features
    is_right: bool
    harm: float


def histories(examples: Sequence[Example], change: RankerWeights, anaphors: Collection[str]) -> Histories:
    """The decisions that are met under each example's own weights plus ``change``."""
    features, starts, harms, classes, decisions, right, is_new = [], [], [], [], [], [], list[bool]()
    for example in examples:
        start = example.links.ranker_weights or FIXED_WEIGHTS
        for info_class, options in _judged_decisions(example, changed(start, change)):
            if info_class not in anaphors:
                continue
            for option in options:
                features.append([option.features.get(name, 0) for name in FEATURES])
                starts.append(sum(start[info_class].get(name, 0) * value for name, value in option.features.items()))
                harms.append(option.harm)
                right.append(option.is_right)
            classes += [ANAPHOR_CLASSES.index(info_class)] * len(options)
            decisions += [len(is_new)] * len(options)
            is_new.append(not any(option.is_right for option in options))
    return Histories(
        torch.from_numpy(np.array(features, np.float32).reshape(-1, len(FEATURES))),
        *(torch.tensor(column, dtype=torch.float32) for column in (starts, harms)),
        *(torch.tensor(column, dtype=torch.long) for column in (classes, decisions)),
        *(torch.tensor(column, dtype=torch.bool) for column in (right, is_new)),
    )


def _judged_decisions(example: Example, weights: RankerWeights) -> Iterator[tuple[str, list[_JudgedOption]]]:
    """A cluster is right if no entity has more members there than the mention's. Rules' decisions are left out."""
    clusters, tallies = Clusters(example.mentions), defaultdict[Cluster, Counter[int]](Counter)
    classes, sizes = list(map(anaphor_class, example.mentions.rows)), Counter(example.entities)
    pronouns = Counter(entity for entity, own in zip(example.entities, classes, strict=True) if own in _THIRD_PERSON)
    for decision in ClusterRanking().decisions(replace(example.links, ranker_weights=weights), clusters):
        info, entity = example.mentions.rows[decision.mention], example.entities[decision.mention]
        if entity == _UNKNOWN:
            continue
        options = []
        for option in decision.options:
            if tally := tallies[option.cluster]:
                both_have_phrases = option.cluster.heads and not info.is_pronoun
                harm = _harm(entity, tally, pronouns, sizes) if both_have_phrases else 0.0
                options.append(_JudgedOption(option.features, tally[entity] == max(tally.values()), harm))
        if options and not clusters.required(info):
            yield classes[decision.mention], options
        tallies[decision.cluster][entity] += 1


def _harm(entity: int, tally: Counter[int], pronouns: Counter[int], sizes: Counter[int]) -> float:
    """Of wrongly merging an entity with a cluster: the log of one more than the pronouns that would lose their name.

    Those are the pronouns of the side that has fewer. ``tally`` counts the cluster's members by entity.
    """
    theirs = sum(pronouns[other] * count / sizes[other] for other, count in tally.items() if other != entity)
    return math.log1p(min(pronouns[entity], theirs))


def changed(weights: RankerWeights, change: RankerWeights) -> RankerWeights:
    """Their sums, rounded, less those that are 0."""
    return {
        own: {name: total for name in FEATURES if (total := round(weights[own].get(name, 0) + change[own][name], 2))}
        for own in ANAPHOR_CLASSES
    }


class RankerTraining(pl.LightningModule):
    """Learns one change for the weights of every scheme, by softmax-margin (Gimpel & Smith 2010).

    That is the likelihood of the right clusters, where each mistake's score is first raised by what it costs.
    """

    scale: Tensor  # [features]
    is_learnt: Tensor  # [classes, features]

    def __init__(self, examples: Sequence[Example], settings: Ranker) -> None:
        super().__init__()
        self.examples, self.settings = examples, settings
        self.register_buffer("scale", torch.ones(len(FEATURES)))
        is_learnt = [[own in settings.anaphors and w > _VETO for w in FEATURES.values()] for own in ANAPHOR_CLASSES]
        self.register_buffer("is_learnt", torch.tensor(is_learnt))
        self.shared_change = nn.Parameter(torch.zeros(len(FEATURES)))
        self.class_change = nn.Parameter(torch.zeros(len(ANAPHOR_CLASSES), len(FEATURES)))

    def change(self) -> Tensor:  # [classes, features]
        return (self.shared_change + self.class_change) / self.scale * self.is_learnt

    def named_change(self) -> RankerWeights:
        rows = zip(ANAPHOR_CLASSES, self.change().tolist(), strict=True)
        return {own: dict(zip(FEATURES, row, strict=True)) for own, row in rows}

    def train_dataloader(self) -> DataLoader:
        batch = histories(self.examples, self.named_change(), self.settings.anaphors)
        if self.current_epoch == 0:
            # A rare cue, such as another owner, may then move far, while those of every decision hardly do.
            mean_square = batch.features.square().sum(0) / max(len(batch.features), 1)
            self.scale = (mean_square + _RAREST).clamp(max=1).sqrt()
        batches: Any = [batch]
        return DataLoader(batches, batch_size=None)

    def on_train_epoch_start(self) -> None:
        self.trainer.optimizers[0].state.clear()  # its curvature is that of the last epoch's histories

    def training_step(self, batch: Histories, _: int) -> Tensor:
        scores = batch.start + (batch.features @ self.change().T).gather(1, batch.classes[:, None])[:, 0]
        costs = (self.settings.merge_cost * batch.harm - self.settings.boldness) * ~batch.right
        odds = (scores + costs).double().clamp(-200, 200).exp()
        nothing = torch.zeros_like(batch.is_new, dtype=torch.float64)
        total = 1 + nothing.index_add(0, batch.decision, odds)
        right = batch.is_new + nothing.index_add(0, batch.decision, odds * batch.right)
        distance = self.shared_change.square().sum() + _CLASS_PENALTY * self.class_change.square().sum()
        return ((total / right).log().sum() + self.settings.penalty * distance) / max(len(total), 1)

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.LBFGS(self.parameters(), max_iter=100, line_search_fn="strong_wolfe")


def fit(examples: Sequence[Example], settings: Ranker) -> RankerWeights:
    """What to add to the weights that the examples' links hold.

    It takes little time, in one process on a CPU, so nothing is logged, or saved to resume from.
    """
    module = RankerTraining(examples, settings)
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
    return module.named_change()


def fit_ranker(engine: TunedEngine, config: Config) -> dict[str, RankerWeights]:
    """By scheme, the weights for the engine's scores. A scheme with no documents keeps those that it starts from."""
    settings, given = config.ranker, config.mentions == "given"
    origin = settings.init or config.init
    start = stored_ranker(Stored.open(checkpoint.locate(origin))) if origin else {}
    weights = {scheme: own for scheme, own in start.items() if scheme in config.schemes}
    examples, schemes = [], set()
    for source in (settings.train or config.dev) if settings.epochs else ():
        keys = read_keys(source, config.data)
        requests = [Request(key.question(given=given), given, scheme=source.scheme) for key in keys]
        for key, scored in zip(keys, engine.score(requests), strict=True):
            schemes.add(scheme := source.scheme or config.default_scheme(scored.language))
            scored = replace(scored, links=replace(scored.links, ranker_weights=weights.get(scheme)))
            is_partial = source.partial or isinstance(key.source, GapExample) or is_reviewed(key)
            examples.append(Example.of(key, scored, partial=is_partial))
    change = fit(examples, settings) if examples else {}
    return weights | {scheme: changed(weights.get(scheme, FIXED_WEIGHTS), change) for scheme in sorted(schemes)}
