"""The Gibbs sweep of `gibbs.Sweep`, compiled for the CPU. The two make the same draws from the same uniforms.

It takes one chain at a time and weighs only the entities that have mentions, where the tensors weigh every slot.
Importing this module imports numba, so import it only to sample.
"""

from collections.abc import Callable
from typing import NamedTuple

import numba
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from corefnn.decoding.batched import gibbs, partition

_LOW, _NONE = gibbs.RANKS - 2, gibbs.RANKS - 1
_PROPERTIES = sum(gibbs.PROPERTIES)
_THINGS = gibbs.membership(torch.device("cpu")).nonzero()[:, 1].view(-1, 3).numpy().copy()
"""``[32, 3]``: where each kind of thing's type, gender and number are among the properties."""
_STALE = -1.0


class _Mentions(NamedTuple):
    """`gibbs.Observed`, with a row for each real mention."""

    head: NDArray  # the first position in the document with that head, or -1
    pronoun: NDArray
    marks: NDArray  # as bits
    bars: NDArray  # as bits
    salience: NDArray  # [M, RANKS], annealed
    new: NDArray  # the weight of a new entity, annealed


class _Model(NamedTuple):
    emission: NDArray  # [pronouns, 32]
    concentration: float
    power: float
    by_uses: NDArray  # [n]: the annealed factor for an entity that has had a head so many times


class _Entities(NamedTuple):
    """One chain's totals, by slot."""

    sizes: NDArray
    heads: NDArray  # with smoothing
    uses: NDArray  # [heads, slots]
    marks: NDArray  # as bits
    mark_counts: NDArray  # [slots, H]
    properties: NDArray  # [slots, 10]
    offers: NDArray  # [slots, pronouns]: cached until the slot changes; column 0 is for mentions with heads
    ranks: NDArray
    # Room to work in, made here because allocating in compiled code is slow to compile.
    live: NDArray  # the slots that have mentions, in order
    bounds: NDArray  # their weights, summed so far
    joint: NDArray  # [32]


def sweep(
    seen: gibbs.Observed, real: Tensor, prior: gibbs.Prior, chains: gibbs.Chains, power: float, uniforms: Tensor
) -> tuple[gibbs.Chains, Tensor]:
    """What ``gibbs.Sweep(...).run(uniforms)`` returns."""
    rows = real.flatten().nonzero()[:, 0]
    seen = seen._replace(head=partition.canonical(seen.head).masked_fill(seen.head < 0, -1))
    heads, pronouns, vocabulary, _, marks, bars, salience = (
        column.flatten(0, 1).index_select(0, rows).numpy() for column in seen
    )
    emission, bits = prior.emission.contiguous().numpy(), 2 ** np.arange(marks.shape[1])
    likelihood = np.where(heads < 0, emission.mean(1)[pronouns], 1 / vocabulary)
    new = (prior.alpha.item() * likelihood * salience[:, _NONE]) ** power
    mentions = _Mentions(heads, pronouns, marks @ bits, bars @ bits, salience**power, new)
    by_uses = (np.arange(real.shape[1]) + prior.concentration) ** power
    model = _Model(emission, float(prior.concentration), float(power), by_uses)

    result = gibbs.Chains._make(state.clone(memory_format=torch.contiguous_format) for state in chains)
    counts = np.zeros_like(emission)
    slots, properties, by_chain = result.slots.numpy(), result.properties.numpy(), uniforms.T.contiguous().numpy()
    first = 0
    for document, n in enumerate(real.sum(1).tolist()):
        for chain, own_uniforms in enumerate(by_chain):
            entities = _no_entities(n, vocabulary[first] * prior.concentration, len(bits), len(emission))
            state = slots[document, chain, :n], properties[document, chain, :n]
            _resample(mentions, first, model, entities, own_uniforms, *state, counts)
        first += n
    return result, torch.from_numpy(counts / len(by_chain))


def _no_entities(n: int, smoothing: float, mark_count: int, pronoun_count: int) -> _Entities:
    return _Entities(
        sizes=np.zeros(n, np.int64),
        heads=np.full(n, smoothing),
        uses=np.zeros((n, n), np.int32),
        marks=np.zeros(n, np.int64),
        mark_counts=np.zeros((n, mark_count), np.int32),
        properties=np.zeros((n, _PROPERTIES)),
        offers=np.zeros((n, pronoun_count)),
        ranks=np.full(n, _NONE),
        live=np.empty(n, np.int64),
        bounds=np.empty(n),
        joint=np.empty(len(_THINGS)),
    )


def _compiled(function: Callable) -> Callable:
    try:
        return numba.njit(function, cache=True, error_model="numpy")
    except RuntimeError:  # there is no folder that numba can keep the machine code in
        return numba.njit(function, error_model="numpy")


_inner = numba.njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)  # type: ignore[call-overload]
"""For what only compiled code calls, and so needs no wrapper for Python to be compiled."""


@_compiled
def _resample(
    mentions: _Mentions,
    first: int,
    model: _Model,
    entities: _Entities,
    uniforms: NDArray,  # [n]
    slots: NDArray,  # [n], resampled in place
    properties: NDArray,  # [n, 10], likewise
    counts: NDArray,  # [pronouns, 32], added to
) -> None:
    """One chain's pass over the document whose mentions start at ``first``. The entities start out empty."""
    n, live, bounds, joint = len(slots), entities.live, entities.bounds, entities.joint
    for i in range(n):
        _count(entities, slots[i], mentions.head[first + i], mentions.marks[first + i], properties[i], 1.0)
    live_count = _list_live(entities.sizes, live)

    for i in range(n):
        mention = first + i
        head, pronoun, marks = mentions.head[mention], mentions.pronoun[mention], mentions.marks[mention]
        _count(entities, slots[i], head, marks, properties[i], -1.0)
        emptied = entities.sizes[slots[i]] == 0

        total = 0.0
        for place in range(live_count):
            slot = live[place]
            if not entities.marks[slot] & mentions.bars[mention]:
                if entities.offers[slot, pronoun] == _STALE:
                    if head < 0:
                        likelihood = _joint(entities.properties[slot], model.emission[pronoun], model, joint)
                    else:
                        likelihood = 1 / entities.heads[slot]
                    entities.offers[slot, pronoun] = (entities.sizes[slot] * likelihood) ** model.power
                weight = entities.offers[slot, pronoun] * mentions.salience[mention, entities.ranks[slot]]
                total += weight if head < 0 else weight * model.by_uses[entities.uses[head, slot]]
            bounds[place] = total
        draw, place = uniforms[i] * (total + mentions.new[mention]), 0
        while place < live_count and bounds[place] <= draw:
            place += 1
        slot = live[place] if place < live_count else _first_free(entities.sizes)

        if head < 0:
            likelihood = _joint(entities.properties[slot], model.emission[pronoun], model, joint)
            _count_softly(joint, likelihood, properties[i], counts[pronoun])
        _count(entities, slot, head, marks, properties[i], 1.0)
        if slot != slots[i] and (emptied or place == live_count):
            live_count = _list_live(entities.sizes, live)
        slots[i] = slot

        # Activity halves at every mention, so the latest mention outweighs all before: rank is recency.
        overtaken = min(entities.ranks[slot], _LOW)
        for place in range(live_count):
            entities.ranks[live[place]] += entities.ranks[live[place]] < overtaken
        entities.ranks[slot] = 0


@_inner
def _count(entities: _Entities, slot: int, head: int, marks: int, properties: NDArray, sign: float) -> None:
    """Add a mention to a slot's totals, or take it out."""
    entities.sizes[slot] += sign
    if head >= 0:
        entities.heads[slot] += sign
        entities.uses[head, slot] += sign
    entities.marks[slot] = 0
    for mark in range(entities.mark_counts.shape[1]):
        entities.mark_counts[slot, mark] += sign * (marks >> mark & 1)
        entities.marks[slot] |= (entities.mark_counts[slot, mark] > 0) << mark
    for place in range(_PROPERTIES):
        entities.properties[slot, place] += sign * properties[place]
    for pronoun in range(entities.offers.shape[1]):
        entities.offers[slot, pronoun] = _STALE


@_inner
def _joint(properties: NDArray, emission: NDArray, model: _Model, joint: NDArray) -> float:
    """Fill in P(kind of thing, pronoun | entity) from the entity's properties, and return the sum."""
    total = likelihood = 0.0
    for thing in range(len(_THINGS)):
        weight = 1.0
        for axis in range(3):
            weight *= properties[_THINGS[thing, axis]] + model.concentration
        total += weight
        joint[thing] = weight * emission[thing]
    for thing in range(len(_THINGS)):
        joint[thing] /= total
        likelihood += joint[thing]
    return likelihood


@_inner
def _count_softly(joint: NDArray, likelihood: float, properties: NDArray, counts: NDArray) -> None:
    """Set a pronoun's properties to its posterior, and add that to its row of the pronoun table's counts."""
    for place in range(_PROPERTIES):
        properties[place] = 0
    for thing in range(len(_THINGS)):
        posterior = joint[thing] / likelihood
        counts[thing] += posterior
        for axis in range(3):
            properties[_THINGS[thing, axis]] += posterior


@_inner
def _list_live(sizes: NDArray, live: NDArray) -> int:
    """List the slots that have mentions, in the order that draws go by, and return how many there are."""
    count = 0
    for slot in range(len(sizes)):
        live[count] = slot
        count += sizes[slot] > 0
    return count


@_inner
def _first_free(sizes: NDArray) -> int:
    slot = 0
    while sizes[slot]:
        slot += 1
    return slot
