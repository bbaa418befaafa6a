"""Ng's algorithms in plain Python, one document at a time, as the paper words them."""

import heapq
import math
from collections import Counter, defaultdict
from itertools import product
from typing import NamedTuple

THINGS = list(product(range(4), range(4, 8), range(8, 10)))
"""Each type, gender and number, as places among a mention's ten properties."""


def bell_tree(probabilities, n, start_penalty):
    """Figure 1. ``probabilities[i][k]`` is that of mentions k < i; returns (log score, clusters), best first."""
    beam = [(0.0, [[0]] if probabilities else [])]
    for i in range(1, len(probabilities)):
        row, extended = probabilities[i], []
        new = math.log(start_penalty * (1 - max(row[:i])))
        for score, clusters in beam:
            for c, cluster in enumerate(clusters):
                if link := max(row[k] for k in cluster):
                    extended.append((score + math.log(link), [*clusters[:c], [*cluster, i], *clusters[c + 1 :]]))
            extended.append((score + new, [*clusters, [i]]))
        beam = heapq.nlargest(2 * n, extended, key=lambda entry: entry[0])
    return beam[:n]


def all_partitions(count):
    """As labels: each mention's entity's first mention."""
    found = [[]]
    for i in range(count):
        found = [[*labels, label] for labels in found for label in (*sorted(set(labels)), i)]
    return found


def as_labels(clusters):
    first = {mention: cluster[0] for cluster in clusters for mention in cluster}
    return [first[mention] for mention in range(len(first))]


class Mention(NamedTuple):
    head: int
    pronoun: int
    vocabulary: float
    known: list
    marks: list
    bars: list
    salience: list


def mentions_of(seen, document, length):
    """One document of a `gibbs.Observed`, as lists."""
    return list(map(Mention, *(column[document, :length].tolist() for column in seen)))


class Entity:
    def __init__(self):
        self.size, self.heads, self.marks, self.properties = 0, Counter(), Counter(), [0.0] * 10

    def count(self, mention, properties, sign):
        self.size += sign
        if mention.head >= 0:
            self.heads[mention.head] += sign
        for mark, has in enumerate(mention.marks):
            if has:
                self.marks[mark] += sign
        self.properties = [total + sign * own for total, own in zip(self.properties, properties, strict=True)]


class Chain:
    """Haghighi & Klein's sampler."""

    def __init__(self, mentions, slots, properties, alpha, concentration, emission):
        self.mentions, self.slots, self.properties = mentions, slots, properties
        self.alpha, self.concentration, self.emission = alpha, concentration, emission
        self.entities = defaultdict(Entity)
        for mention, slot, own in zip(mentions, slots, properties, strict=True):
            self.entities[slot].count(mention, own, 1)
        self.counts = [[0.0] * len(THINGS) for _ in emission]

    def things(self, entity, pronoun):
        """P(type, gender, number, pronoun | entity)."""
        p = []
        for part in (entity.properties[:4], entity.properties[4:8], entity.properties[8:]):
            total = sum(part) + len(part) * self.concentration
            p += [(count + self.concentration) / total for count in part]
        return [p[t] * p[g] * p[n] * e for (t, g, n), e in zip(THINGS, self.emission[pronoun], strict=True)]

    def likelihood(self, entity, mention):
        if mention.head < 0:
            return sum(self.things(entity, mention.pronoun))
        smoothing = self.concentration
        return (entity.heads[mention.head] + smoothing) / (entity.heads.total() + mention.vocabulary * smoothing)

    def ranks(self, i):
        activity = defaultdict(float)
        for j in range(i):
            activity[self.slots[j]] += 0.5 ** (i - 1 - j)
        return {slot: min(rank, 6) for rank, slot in enumerate(sorted(activity, key=activity.get, reverse=True))}

    def conditional(self, i):
        """Take mention i out; the weight of each entity's slot, and that of a new entity."""
        mention, old = self.mentions[i], self.slots[i]
        self.entities[old].count(mention, self.properties[i], -1)
        if not self.entities[old].size:
            del self.entities[old]
        ranks, barred = self.ranks(i), [mark for mark, bars in enumerate(mention.bars) if bars]
        weights = {
            slot: entity.size * self.likelihood(entity, mention) * mention.salience[ranks.get(slot, 7)]
            for slot, entity in self.entities.items()
            if not any(entity.marks[mark] for mark in barred)
        }
        return weights, self.alpha * self.likelihood(Entity(), mention) * mention.salience[7]

    def join(self, i, slot):
        mention, entity = self.mentions[i], self.entities[slot]
        if mention.head < 0:
            joint, self.properties[i] = self.things(entity, mention.pronoun), [0.0] * 10
            total = sum(joint)
            for number, (thing, weight) in enumerate(zip(THINGS, joint, strict=True)):
                self.counts[mention.pronoun][number] += weight / total
                for place in thing:
                    self.properties[i][place] += weight / total
        self.slots[i] = slot
        entity.count(mention, self.properties[i], 1)

    def sweep(self, uniforms, power):
        for i in range(len(self.mentions)):
            weights, new = self.conditional(i)
            raised = {slot: weights[slot] ** power for slot in sorted(weights)}
            draw = uniforms[i] * (sum(raised.values()) + new**power)
            for slot, weight in raised.items():  # noqa: B007
                if (draw := draw - weight) < 0:
                    break
            else:
                slot = next(free for free in range(len(self.mentions)) if free not in self.entities)
            self.join(i, slot)


def chains_of(model, sampling):
    """A plain chain in the state of each of a sampling's, by document and chain."""
    group, seen, chains = sampling
    prior = model.prior()
    return [
        [
            Chain(
                mentions_of(seen, document, length),
                chains.slots[document, chain, :length].tolist(),
                chains.properties[document, chain, :length].tolist(),
                prior.alpha.item(),
                prior.concentration,
                prior.emission.tolist(),
            )
            for chain in range(model.chains)
        ]
        for document, length in enumerate(group.real.sum(1).tolist())
    ]


def probabilities_of(log_odds, candidates, lengths):
    """Each document's matrix for `bell_tree`, from packed tensors."""
    matrices, first = [], 0
    for length in lengths:
        matrix, own = [[0.0] * length for _ in range(length)], slice(first, first + length)
        rows = zip(matrix, log_odds[own].double().sigmoid().tolist(), candidates[own].tolist(), strict=True)
        for row, probabilities, antecedents in rows:
            for probability, antecedent in zip(probabilities, antecedents, strict=True):
                if antecedent >= first:
                    row[antecedent - first] = probability
        matrices.append(matrix)
        first += length
    return matrices
