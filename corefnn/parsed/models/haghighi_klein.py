"""Haghighi & Klein's Bayesian model (2007) as Ng 2008 describes it, with his three changes as switches."""

import math
from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

import torch
from pydantic import Field, PositiveFloat, PositiveInt
from torch import Tensor

from corefnn.decoding.batched import blocks, gibbs, partition
from corefnn.decoding.batched.links import Links
from corefnn.parsed.attributes import PRONOUNS
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.features import entities, ng
from corefnn.parsed.models import Model
from corefnn.support.keys import pair_key
from corefnn.support.registry import MODELS
from corefnn.text.grammar import Kind

_SLOTS_AT_ONCE = 65_536
_FEWEST_TO_COMPILE = 200
"""Fewer mentions than this are sampled with tensors on a CPU too, in less time than the kernel takes to compile."""
_PRINTED_CONCENTRATION = math.exp(-4)


class Sampling(NamedTuple):
    """A group of blocks, and the present state of its chains."""

    group: blocks.PaddedGroup
    seen: gibbs.Observed
    chains: gibbs.Chains


@MODELS.register("haghighi-klein")
class HaghighiKlein(Model):
    alpha: Tensor
    vocabulary_size: Tensor
    pronoun_counts: Tensor  # [pronouns, kinds of thing]

    def __init__(
        self,
        vectors: int,
        *,
        pronoun_model: bool = True,
        salience: Literal["none", "all", "pronouns"] = "all",
        relaxed_heads: bool = False,
        agreement: bool = False,
        concentration: PositiveFloat = _PRINTED_CONCENTRATION,
        annealing: Annotated[float, Field(ge=0, le=2)] = 1.5,
        sweeps: PositiveInt = 20,
        chains: PositiveInt = 5,
        vocabulary: Literal["corpus", "document"] = "corpus",
        speakers: bool = False,
        salience_floor: Annotated[float, Field(gt=0, le=1)] = 0.01,
        block: Annotated[int, Field(ge=2)] = 512,
        seed: int = 0,
    ) -> None:
        """``concentration`` is every λ, and ``annealing`` is c. The settings after ``chains`` are ours:

        ``speakers`` has the head model generate "I", "we" and "you", by speaker, and keeps other pronouns
        from their entities. A document of more than ``block`` mentions is sampled in blocks.
        """
        super().__init__()
        self.pronoun_model, self.salience, self.salience_floor = pronoun_model, salience, salience_floor
        self.relaxed_heads, self.agreement, self.speakers = relaxed_heads, agreement, speakers
        self.concentration, self.vocabulary, self.annealing = concentration, vocabulary, annealing
        self.sweeps, self.chains, self.block, self.seed = sweeps, chains, block, seed
        self.register_buffer("alpha", torch.tensor(0.4, dtype=torch.float64))
        self.register_buffer("vocabulary_size", torch.tensor(1000))
        self.register_buffer("pronoun_counts", torch.zeros(PRONOUNS, math.prod(gibbs.PROPERTIES), dtype=torch.float64))

    def weight_layout(self) -> object:
        return entities.PROPERTIES

    def forward(self, batch: ParsedBatch) -> Links:
        """Sample, and keep for each block the chain that agrees most with the others. Agreement is a link's score."""
        labels, support = torch.empty_like(batch.position), batch.detection.new_empty(len(batch))
        for group, _, chains in self._sampled(batch):
            typical, share = _most_typical(partition.canonical(chains.slots), group.real)
            labels[group.mentions[group.real]] = (typical + group.mentions[:, :1])[group.real]
            support[group.mentions[group.real]] = share[group.real].float()
        shares = (support * self.chains + 0.5) / (self.chains + 1)
        return Links(partition.to_links(self._tied(batch, labels)), shares.logit())

    def partitions(self, batch: ParsedBatch, samplings: list[Sampling]) -> Tensor:  # [C, M]
        """Each chain's present partition."""
        labels = batch.position.new_empty((self.chains, len(batch)))
        for group, _, chains in samplings:
            own = partition.canonical(chains.slots).transpose(0, 1) + group.mentions[:, :1]
            labels[:, group.mentions[group.real]] = own[:, group.real]
        return torch.stack([self._tied(batch, own) for own in labels])

    def observe(self, batch: ParsedBatch) -> gibbs.Observed:
        m = batch.mentions
        by_speaker = ng.deictic(m) & self.speakers
        is_pronoun = (m.kind == Kind.PRONOUN) & ~by_speaker
        by_table = is_pronoun & self.pronoun_model
        heads = entities.same_heads(batch, speakers=self.speakers)
        if self.relaxed_heads:
            relaxed = entities.head_indices(batch, speakers=self.speakers)
            heads = torch.where(is_pronoun, heads, relaxed)
        heads = heads.masked_fill(by_table, -1)

        vocabulary = self.vocabulary_size.expand(len(batch))
        if self.vocabulary == "document":
            block, first = blocks.owners(blocks.cut(batch.lengths, self.block), batch.device)
            is_new = (partition.to_links(pair_key(first, heads + 1)) == batch.index) & ~by_table
            vocabulary = torch.zeros_like(block).index_add(0, block, is_new.long())[block]
        salient = {"none": torch.zeros_like(by_table), "all": ~by_speaker, "pronouns": is_pronoun}
        return gibbs.Observed(
            heads,
            m.pronoun * by_table,
            vocabulary.clamp(min=1).double(),
            entities.known_properties(m),
            *entities.constraints(m, agreement=self.agreement, speakers=self.speakers),
            entities.salience_factors(m, self.salience_floor).masked_fill(~salient[self.salience][:, None], 1),
        )

    def prior(self) -> gibbs.Prior:
        suits, possible = entities.pronoun_tables(self.alpha.device)
        counts = (self.pronoun_counts + suits + self.concentration) * possible.any(1, keepdim=True)
        return gibbs.Prior(self.alpha, self.concentration, counts / counts.sum(0) * possible)

    def start(self, batch: ParsedBatch) -> Iterator[Sampling]:
        observed, prior = self.observe(batch), self.prior()
        budget = _SLOTS_AT_ONCE * (16 if batch.device.type == "cuda" else 1) // self.chains
        for group in blocks.groups(blocks.cut(batch.lengths, self.block), budget, batch.device):
            seen = gibbs.Observed._make(column[group.mentions] for column in observed)
            yield Sampling(group, seen, gibbs.start(seen, group.real, prior, self.uniforms(-1, group)))

    def sweep(self, sampling: Sampling, number: int) -> tuple[Sampling, Tensor]:
        """The chains after one more sweep, and their mean counts for the pronoun table."""
        group, seen, chains = sampling
        prior, power, uniforms = self.prior(), self.power(number), self.uniforms(number, group)
        if group.real.is_cpu and sum(group.active) >= _FEWEST_TO_COMPILE:
            from corefnn.decoding.batched import gibbs_kernel

            chains, counts = gibbs_kernel.sweep(seen, group.real, prior, chains, power, uniforms)
        else:
            chains, counts = gibbs.Sweep(seen, group.real, group.active, prior, chains, power).run(uniforms)
        return Sampling(group, seen, chains), counts

    def power(self, sweep: int) -> float:
        return math.exp(self.annealing * sweep / max(self.sweeps - 1, 1))

    def uniforms(self, sweep: int, group: blocks.PaddedGroup) -> Tensor:  # [n, C]
        """A sweep's random numbers. Every block on every device gets the same, so no result depends on its batch."""
        generator = torch.Generator("cpu").manual_seed((self.seed * 1_000_003 + sweep + 1) % 2**32)
        shape = (len(group.active), self.chains)
        return torch.rand(shape, generator=generator, dtype=torch.float64, device="cpu").to(group.mentions.device)

    def _sampled(self, batch: ParsedBatch) -> Iterator[Sampling]:
        for sampling in self.start(batch):
            for number in range(self.sweeps):
                sampling, _ = self.sweep(sampling, number)
            yield sampling

    def _tied(self, batch: ParsedBatch, labels: Tensor) -> Tensor:  # [M]
        """Join the entities of a long document's blocks, which were sampled apart.

        Each entity follows one of its mentions that has a strong match in an earlier block: the first name that
        has one, or else the first other mention.
        """
        if max(batch.lengths) <= self.block:
            return labels
        _, block_start = blocks.owners(blocks.cut(batch.lengths, self.block), batch.device)
        matches = entities.head_indices(batch, speakers=self.speakers)
        first_match_in_block = partition.canonical(pair_key(block_start, matches))
        previous_match = partition.to_links(matches)[first_match_in_block]
        reaches_back = previous_match < block_start

        # The lowest rank wins: names rank by position, other mentions after them, and those with no match last.
        count = len(batch)
        no_match = 2 * count
        rank = batch.index + count * (batch.mentions.kind != Kind.NAME)
        rank = rank.masked_fill(~reaches_back, no_match)
        best_rank = torch.full_like(rank, no_match).scatter_reduce(0, labels, rank, "amin")  # at entities' labels
        followed = best_rank % count
        return partition.from_links(torch.where(best_rank < no_match, previous_match[followed], labels))


def _most_typical(labels: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:  # [D, n] each
    """Of ``[D, C, n]`` partitions, the one that differs from the others on the fewest pairs; and for each
    mention, the share of chains that also put it with the one before it there.
    """
    count, chain_count, width = labels.shape
    position = torch.arange(width, device=labels.device)
    labels = torch.where(real[:, None], labels, position)
    shared = labels.new_empty((count, chain_count, chain_count))  # pairs that two chains both join
    for chain in range(chain_count):
        both = partition.canonical(labels[:, chain, None] * width + labels)
        shared[:, chain] = torch.zeros_like(both).scatter_add(2, both, torch.ones_like(both)).square().sum(2)
    best = (2 * shared.sum(2) - chain_count * shared.diagonal(0, 1, 2)).argmax(1)
    typical = labels.take_along_dim(best[:, None, None], 1)
    agrees = labels.gather(2, partition.to_links(typical).expand_as(labels)) == labels
    return typical[:, 0], agrees.double().mean(1)
