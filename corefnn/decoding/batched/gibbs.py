"""One Gibbs sweep of Haghighi & Klein's model, for many documents and chains at once.

Mentions are resampled one after another. A document of n mentions has n slots for entities, and what an
entity offers each class of mention is cached, so a step recomputes only the slots left and joined.
Everything is in 64 bits, so that how a kernel rounds, which padding can change, doesn't change a draw.
"""

from itertools import product
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from corefnn.support.keys import major_of, pair_key

PROPERTIES = (4, 4, 2)
"""How many semantic types, genders and numbers there are. A *kind of thing* is one of each: 32 in all."""
RANKS = 8
"""Salience tells apart the six most active entities, the others, and those not yet mentioned."""
_LOW, _NONE = RANKS - 2, RANKS - 1


class Observed(NamedTuple):
    """What the model observes of each mention: ``[M, ...]`` for a batch, and ``[D, n, ...]`` in a sweep."""

    head: Tensor
    """What the head model generates, or -1 where the pronoun model generates the mention."""
    pronoun: Tensor
    """The mention's row in the pronoun table, or 0."""
    vocabulary: Tensor
    known: Tensor  # [..., 10]: one-hot for each property that is observed
    marks: Tensor  # [..., H]: what it says of its entity, such as "plural"
    bars: Tensor  # [..., H]: the marks that its entity can't have
    salience: Tensor  # [..., RANKS]: its factor for an entity of each rank


class Chains(NamedTuple):
    slots: Tensor  # [D, C, n]
    properties: Tensor  # [D, C, n, 10]: each mention's counts, which are soft for a pronoun


class Prior(NamedTuple):
    alpha: Tensor
    concentration: float
    emission: Tensor  # [pronouns, 32]: P(pronoun | kind of thing)


def membership(device: torch.device) -> Tensor:  # [32, 10]
    """Each kind of thing's three properties, one-hot."""
    rows = [
        [float(value == own) for own, size in zip(kind, PROPERTIES, strict=True) for value in range(size)]
        for kind in product(*map(range, PROPERTIES))
    ]
    return torch.tensor(rows, dtype=torch.float64, device=device)


def start(seen: Observed, real: Tensor, prior: Prior, uniforms: Tensor) -> Chains:
    """Random entities, from ``[n, C]`` uniform numbers."""
    slots = (uniforms.T * real.sum(1)[:, None, None]).long()
    guess = functional.normalize(prior.emission[seen.pronoun], 1, 2) @ membership(real.device)
    properties = torch.where(seen.head[..., None] < 0, guess, seen.known)
    return Chains(slots, properties[:, None].repeat(1, uniforms.shape[1], 1, 1))


class _Step(NamedTuple):
    """One position's mentions, with a row for each chain of each document that reaches it."""

    place: Tensor  # [R]: where the row's slots begin among all slots
    offer: Tensor  # [R]: the row of `Sweep.offers` for the mention's class
    head: Tensor  # [R, 1]
    salience: Tensor  # [R, RANKS]
    new: Tensor  # [R, 1]: the weight of a new entity
    log_emission: Tensor  # [R, 32]
    is_pronoun: Tensor  # [R, 1]
    fixed: Tensor  # [R, totals]: what it adds to any slot
    added: Tensor  # [R, totals]: what it added to its present slot


class Sweep:
    """One pass over the mentions. Its state has a row per document and chain, dropped when the document ends."""

    def __init__(
        self, seen: Observed, real: Tensor, active: list[int], prior: Prior, chains: Chains, power: float
    ) -> None:
        """``power`` anneals: every factor of every weight is raised to it."""
        self.power = power
        _, self.chain_count, width = chains.slots.shape
        self.result = chains.slots.clone(memory_format=torch.contiguous_format)  # `slots` is a view of it
        self.membership = membership(real.device)
        self.real = real.repeat_interleave(self.chain_count, 0)
        seen = Observed._make(column.repeat_interleave(self.chain_count, 0) for column in seen)
        self.slots = self.result.flatten(0, 1)  # [R, n]
        self.heads = seen.head.masked_fill(~self.real, -1).int()
        self.ranks = torch.full_like(self.slots, _NONE)
        self.pronouns, self.pronoun_count = seen.pronoun.T[self.real.T], len(prior.emission)
        self.posteriors: list[Tensor] = []

        # A slot's totals, smoothing included: its mentions, its heads, its marks, and its properties.
        is_pronoun = seen.head[..., None] < 0
        hard = torch.cat([self.real[..., None], ~is_pronoun, seen.marks], 2).double()
        self.parts = [1, 1, seen.marks.shape[2], sum(PROPERTIES)]
        self.to_totals = functional.pad(self.membership, (hard.shape[2], 0))
        added = torch.cat([hard, chains.properties.flatten(0, 1)], 2) * self.real[..., None]
        totals = torch.zeros_like(added).scatter_add_(1, self.slots[..., None].expand_as(added), added)
        totals[..., 1] += seen.vocabulary[:, :1] * prior.concentration
        totals[..., hard.shape[2] :] += prior.concentration
        self.totals, self.sizes = totals.flatten(0, 1), totals[..., 0].clone()

        # Mentions of one class get the same offers.
        bits = 2 ** torch.arange(seen.bars.shape[2], device=real.device)
        keys, classes = pair_key(seen.pronoun, (seen.bars * bits).sum(2)).unique(return_inverse=True)
        self.class_emission, self.class_has_head = prior.emission[major_of(keys)].T, (major_of(keys) == 0).double()
        self.class_bars = (keys & bits[:, None] > 0).double()  # [H, classes]
        used = (self.sizes.flatten() > 0).nonzero()[:, 0]
        self.offers = totals.new_zeros((len(totals), len(keys), width))
        self.offers[used // width, :, used % width] = self._offers(self.totals[used])

        row = torch.arange(len(totals), device=real.device)[:, None]
        likelihood = torch.where(seen.head < 0, prior.emission.mean(1)[seen.pronoun], 1 / seen.vocabulary)
        # A pronoun has no head, so every slot gives it the factor for no uses: a new entity must too.
        likelihood = torch.where(seen.head < 0, likelihood * prior.concentration, likelihood)
        self.by_uses = (torch.arange(width, dtype=torch.float64, device=real.device) + prior.concentration) ** power
        columns = _Step(
            place=(row * width).expand_as(classes),
            offer=row * len(keys) + classes,
            head=seen.head[..., None].int().masked_fill(is_pronoun, -2),
            salience=seen.salience**power,
            new=(prior.alpha * likelihood * seen.salience[..., _NONE])[..., None] ** power,
            log_emission=prior.emission.log().index_fill(0, row[0], 0)[seen.pronoun],
            is_pronoun=is_pronoun,
            fixed=torch.cat([hard, seen.known * ~is_pronoun], 2),
            added=added,
        )
        sizes = [rows * self.chain_count for rows in active]
        by_position = (column.transpose(0, 1)[self.real.T].split(sizes) for column in columns)
        self.steps = list(map(_Step, *by_position))

    def run(self, uniforms: Tensor) -> tuple[Chains, Tensor]:
        """Resample every mention from its conditional, by ``[n, C]`` uniform numbers.

        Also returns the ``[pronouns, 32]`` soft counts, as a mean over chains.
        """
        uniforms, added = uniforms.repeat(1, len(self.result))[..., None], []
        for mention in range(len(self.steps)):
            weights, new = self.conditional(mention)
            bounds = weights.cumsum_(1)
            draw = (bounds[:, -1:] + new) * uniforms[mention, : len(new)]
            slot = torch.searchsorted(bounds, draw, right=True)
            free = self.sizes.min(1, keepdim=True).indices
            added.append(self.join(mention, torch.where(slot < bounds.shape[1], slot, free)))
        properties = self.totals.new_zeros((*self.real.shape, sum(PROPERTIES)))
        properties.transpose(0, 1)[self.real.T] = torch.cat(added)[:, -sum(PROPERTIES) :]
        counts = properties.new_zeros((self.pronoun_count, len(self.membership)))
        counts.index_add_(0, self.pronouns, torch.cat(self.posteriors), alpha=1 / self.chain_count)
        counts[0] = 0
        return Chains(self.result, properties.unflatten(0, (-1, self.chain_count))), counts

    def conditional(self, mention: int) -> tuple[Tensor, Tensor]:  # [R, n], [R, 1]
        """Take the mention out of its entity, and weigh each slot and a new entity."""
        step = self.steps[mention]
        if (rows := len(step.place)) < len(self.slots):
            self.slots, self.heads, self.ranks, self.sizes, self.offers = (
                state[:rows] for state in (self.slots, self.heads, self.ranks, self.sizes, self.offers)
            )
        self._count(step, self.slots[:, mention], step.added, -1)
        same_head = (self.heads == step.head).long()
        same_head[:, mention] = 0
        uses = torch.zeros_like(same_head).scatter_add_(1, self.slots, same_head)
        weights = self.by_uses.expand_as(uses).gather(1, uses)
        weights *= self.offers.flatten(0, 1).index_select(0, step.offer)
        return weights.mul_(step.salience.gather(1, self.ranks)), step.new

    def join(self, mention: int, slot: Tensor) -> Tensor:  # [R, totals]
        """Put the mention in the ``[R, 1]`` slots, and return what it adds to them."""
        step, flat = self.steps[mention], slot[:, 0]
        properties = self.totals.index_select(0, step.place + flat)[:, -sum(PROPERTIES) :]
        posterior = step.log_emission.addmm(properties.log(), self.membership.T).softmax(1)  # [R, 32]
        self.posteriors.append(posterior)
        added = step.fixed.addcmul(posterior @ self.to_totals, step.is_pronoun)
        self.slots[:, mention] = flat
        self._count(step, flat, added, 1)
        # Activity halves at every mention, so the latest mention outweighs all before: rank is recency.
        self.ranks += self.ranks < self.ranks.gather(1, slot).clamp_(max=_LOW)
        self.ranks.scatter_(1, slot, 0)
        return added

    def _count(self, step: _Step, slot: Tensor, added: Tensor, sign: int) -> None:
        place = step.place + slot
        totals = self.totals.index_select(0, place).add_(added, alpha=sign)
        self.totals.index_copy_(0, place, totals)
        offers = self._offers(totals)[..., None]
        self.offers.scatter_(2, slot.view(-1, 1, 1).expand_as(offers), offers)
        self.sizes.put_(place, totals[:, 0])

    def _offers(self, totals: Tensor) -> Tensor:  # [slots, classes]
        """Each entity's weight for each class of mention: its size times the likelihood, or 0 if they disagree.

        The factor for the entity's earlier uses of the mention's head is left to `conditional`.
        """
        size, heads, marks, properties = totals.split_with_sizes(self.parts, 1)
        things = (properties.log() @ self.membership.T).softmax(1)  # the product of three distributions
        offers = (things @ self.class_emission).addcdiv_(self.class_has_head, heads).mul_(size)
        return offers.pow_(self.power).masked_fill_((marks @ self.class_bars).bool(), 0)
