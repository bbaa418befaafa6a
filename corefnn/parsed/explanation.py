"""Explains a link by a linear model's strongest features, and by an ensemble's votes."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor

from corefnn.decoding.batched import partition
from corefnn.document import Mention
from corefnn.explanation import Vote
from corefnn.parsed import attributes as a
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.features import lexical, pairs
from corefnn.parsed.features.templates import MENTION_LEVELS, mention_columns
from corefnn.parsed.models import Model
from corefnn.parsed.models.ensemble import Ensemble, Member
from corefnn.parsed.models.mention_pair import MentionPairModel
from corefnn.parsed.models.supervised import Supervised, cluster_labels
from corefnn.parsed.syntax.parse import Parse
from corefnn.parsed.system import System
from corefnn.scorers import Rows
from corefnn.scorers.standard import Linear
from corefnn.support.files import printable
from corefnn.text.grammar import Animacy, Determiner, Gender, Kind, Number, Role, SemanticClass

_ENUMS = {
    "kind": Kind,
    "gender": Gender,
    "number": Number,
    "animacy": Animacy,
    "semantic_class": SemanticClass,
    "role": Role,
    "determiner": Determiner,
}
_SIDES = {"k": "mention", "j": "antecedent"}
_ANSWERS = ("no", "yes")


class FeatureNamer:
    """Writes out a feature template with one pair's values, for explanations. It takes a batch of one document."""

    def __init__(self, batch: ParsedBatch, parse: Parse) -> None:
        self.batch, self.parse, self.columns = batch, parse, mention_columns(batch)
        self.words = {a.word_hash(word): word for word in {*parse.forms, *parse.lemmas}}

    def __call__(self, template: str, anaphor: int, column: int) -> str:
        places = {"k": anaphor, "j": int(self.batch.candidates[anaphor, column])}
        if template in lexical.NAMES:
            return printable(f"{template} ({self._head(places['j'])}, {self._head(anaphor)})")
        atoms = []
        for atom in template.split():
            side, _, name = atom.rpartition(".")
            value = self._of_mention(name, places[side]) if side else self._of_pair(name, anaphor, column)
            atoms.append(f"{_SIDES.get(side, '')} {name.replace('_', ' ')} = {value}".strip())
        return printable(" & ".join(atoms)) or "bias"

    def _head(self, mention: int) -> str:
        return self.parse.forms[self.batch.mentions.head[mention]]

    def _of_pair(self, name: str, anaphor: int, column: int) -> str:
        code = int(self.batch.codes[anaphor, column, pairs.AXIS[name]])
        return pairs.VALUES[name][code]

    def _of_mention(self, name: str, mention: int) -> str:
        if name == "word" or (name in ("pronoun", "type") and self.batch.mentions.pronoun[mention]):
            return self._head(mention)
        if name == "type":
            return f"{self._of_mention('kind', mention)} with determiner {self._of_mention('determiner', mention)}"
        value = int(self.columns[name][mention])
        if name in _ENUMS:
            return _ENUMS[name](value).name.lower()
        if name not in MENTION_LEVELS:
            return self.words.get(value, "several words" if value else "none")
        return _ANSWERS[value] if MENTION_LEVELS[name] == 2 else f"level {value}"


def votes(
    system: System, parse: Parse, batch: ParsedBatch, index: int, antecedents: Sequence[Mention | None]
) -> tuple[Vote, ...]:
    """The model's choice for the mention at ``index``, or each member's, in a batch of one document."""
    model = system.model
    voters: list[tuple[str, float, Any]] = [(system.design.model["name"], 1.0, model)]
    if isinstance(model, Ensemble):
        voters = [
            (str(own.label), weight, own) for own, weight in zip(model.members, model.weights.tolist(), strict=True)
        ]
    found, namer = [], FeatureNamer(batch, parse)
    for label, weight, voter in voters:
        links = voter(batch).antecedents
        features = _features(voter.model if isinstance(voter, Member) else voter, batch, links, index, namer)
        found.append(Vote(label, weight, antecedents[int(links[index])], features))
    return tuple(found)


def _features(
    model: Model, batch: ParsedBatch, links: Tensor, index: int, namer: FeatureNamer
) -> tuple[tuple[str, float], ...]:
    real = batch.candidates[index] >= 0
    if not (isinstance(model, Supervised) and isinstance(model.scorer, Linear) and real.any()):
        return ()
    featurizer, weights, anaphor = model.featurizer, model.scorer.weight[:, 0], batch.index[index : index + 1]
    parts = featurizer.parts(batch)
    rows, new = featurizer.pair_rows(batch, parts, anaphor), featurizer.new_rows(parts, anaphor)
    if model.ranks_clusters:
        rows = featurizer.cluster_rows(rows, cluster_labels(partition.from_links(links), batch.candidates[anaphor]))
    owner = rows.cluster[0] if rows.cluster is not None else torch.arange(len(real), device=real.device)
    linked = bool(links[index] != index)
    scores = model.scorer(rows, batch.detection)[0].masked_fill(
        ~real | (owner != torch.arange(len(real), device=real.device)), -torch.inf
    )
    option = owner[(batch.candidates[index] == links[index]).byte().argmax()] if linked else scores.argmax()

    def terms(of: Rows, columns: list[int], sign: int) -> Iterator[tuple[str, float]]:
        for column in columns:
            added = weights[of.features[0, column]] * (1 if of.values is None else of.values[0, column])
            for template, weight in zip(featurizer.names(new=of.new), added.tolist(), strict=True):
                yield ("as new entity: " if of.new else "") + namer(template, index, column), sign * weight

    sign = 1 if linked else -1
    as_new = [] if isinstance(model, MentionPairModel) else [0]  # it scores that option 0, whatever its features
    totals: dict[str, float] = {}
    for name, weight in (*terms(rows, (owner == option).nonzero()[:, 0].tolist(), sign), *terms(new, as_new, -sign)):
        totals[name] = totals.get(name, 0.0) + weight
    return tuple(sorted(((name, weight) for name, weight in totals.items() if weight), key=lambda item: -abs(item[1])))
