"""Turns a batch into the `Rows` of sparse features that a scorer reads."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefnn.decoding.batched import partition
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.features import lexical
from corefnn.parsed.features.sets import FeatureSet
from corefnn.parsed.features.templates import Templates, mention_columns
from corefnn.scorers import Rows

NONE, MOST_FALSE, MOST_TRUE, ALL = range(4)


def predicate(holding: Tensor, members: Tensor) -> Tensor:
    """Rahman & Ng's cluster predicate: whether a feature holds for NONE, a minority, a majority or ALL members."""
    return (holding > 0).int() + (2 * holding >= members).int() + (holding == members).int()


class Featurizer(nn.Module):
    """Lays a feature set out in one index space: pair indicators, the others, "new entity", hashed features."""

    def __init__(self, features: FeatureSet, buckets: int, *, clusters: bool) -> None:
        super().__init__()
        self.lexical_means = False
        """Whether a cluster's lexical features are means over its members, rather than sums."""
        # The empty template is a bias.
        self.relational = Templates(features.of_pair)
        self.plain = Templates(("", *features.of_anaphor, *(() if clusters else features.of_antecedent)))
        self.new = Templates(("", *features.of_anaphor))
        self.conjunctions = Templates(features.conjunctions, buckets)
        self.new_conjunctions = Templates(features.new_conjunctions, buckets)
        self.lexical = lexical.Lexical(buckets) if features.lexical else None
        self.plain_start = self.relational.size * (ALL if clusters else 1)
        self.new_start = self.plain_start + self.plain.size
        self.hashed_start = self.new_start + self.new.size
        self.size = self.hashed_start + buckets * (features.lexical or bool(features.conjunctions))

    def names(self, *, new: bool) -> tuple[str, ...]:
        """What each column of `Rows.features` is."""
        if new:
            return self.new.templates + self.new_conjunctions.templates + ("k.word",) * bool(self.lexical)
        templates = self.relational.templates + self.plain.templates + self.conjunctions.templates
        return templates + lexical.NAMES * bool(self.lexical)

    def pair_rows(self, batch: ParsedBatch, parts: "MentionParts", anaphors: Tensor) -> Rows:
        antecedent, codes = batch.candidates[anaphors].clamp(min=0), batch.codes[anaphors]
        blocks = []
        for templates, start in (
            (self.relational, 0),
            (self.plain, self.plain_start),
            (self.conjunctions, self.hashed_start),
        ):
            if templates:
                k_part, j_part = parts.of[templates]
                blocks.append(
                    templates.indices(k_part[anaphors, None], functional.embedding(antecedent, j_part), codes) + start
                )
        if not self.lexical:
            return Rows(anaphors[:, None], antecedent, False, torch.cat(blocks, -1))
        words, present = self.lexical.pair_indices(parts.words[anaphors, None], parts.words[antecedent], codes)
        features = torch.cat([*blocks, words + self.hashed_start], -1)
        values = functional.pad(present.float(), (features.shape[-1] - present.shape[-1], 0), value=1)
        return Rows(anaphors[:, None], antecedent, False, features, values)

    def new_rows(self, parts: "MentionParts", anaphors: Tensor) -> Rows:
        blocks = [parts.of[self.new][0][anaphors] + self.new_start]
        if self.new_conjunctions:
            blocks.append(parts.of[self.new_conjunctions][0][anaphors] + self.hashed_start)
        if self.lexical:
            blocks.append(self.lexical.new_indices(parts.words[anaphors]) + self.hashed_start)
        return Rows(anaphors[:, None], anaphors[:, None], True, torch.cat(blocks, -1)[:, None])

    def cluster_rows(self, rows: Rows, labels: Tensor) -> Rows:
        """Merge pair rows by ``[A, K]`` cluster labels, into the row of each cluster's nearest member.

        A feature shared by t members gets the value 1/t in each, so that it sums to one. NONE is coded by
        absence: each indicator has exactly one predicate, so a fourth weight would add nothing.
        """
        cluster = partition.canonical(labels)  # [A, K]
        members = torch.zeros_like(cluster).scatter_add_(1, cluster, torch.ones_like(cluster)).gather(1, cluster)
        members = members[..., None].int()
        relational, others = rows.features.tensor_split([len(self.relational)], -1)
        size = self.relational.size
        slots = (cluster[..., None] * size + relational).flatten(1)
        counts = slots.new_zeros((len(slots), cluster.shape[1] * size), dtype=torch.int16)
        counts.scatter_add_(1, slots, counts.new_ones(()).expand_as(slots))
        holding = counts.gather(1, slots).view_as(relational)

        features = torch.cat([relational + size * (predicate(holding, members) - MOST_FALSE), others], -1)
        # The anaphor's own features count once, and our conjunctions are averaged.
        averaged = (1 / members).expand(-1, -1, len(self.plain) + len(self.conjunctions))
        values = [1 / holding, averaged]
        if rows.values is not None:
            present = rows.values[..., -len(lexical.NAMES) :]
            values.append(present / members if self.lexical_means else present)
        return replace(rows, features=features, values=torch.cat(values, -1), cluster=cluster)

    def parts(self, batch: ParsedBatch) -> "MentionParts":
        columns = mention_columns(batch)
        blocks = (self.relational, self.plain, self.new, self.conjunctions, self.new_conjunctions)
        words = self.lexical.mention_parts(batch.mentions) if self.lexical else batch.position
        return MentionParts({block: block.mention_parts(columns) for block in blocks if block}, words)


@dataclass(frozen=True)
class MentionParts:
    """The part of each feature index that depends on one mention alone, computed once per batch."""

    of: dict[Templates, tuple[Tensor, Tensor]]
    words: Tensor  # [M, 2]
