"""Follows an entity's links from each mention to where the entity is named."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from corefnn.document import Mention

Shortcuts = Mapping[Mention, Sequence[tuple[Mention, float]]]
"""The earlier mentions that each one links to directly, with the probabilities, if the engine gives them."""


class Chain(NamedTuple):
    """The links from a mention to ``end``."""

    end: Mention
    probability: float = 1.0
    """The product of theirs."""
    links: int = 0
    phrases: int = 0
    """The names and descriptions that it passes on the way."""


def surest_chains(
    mentions: Sequence[Mention], ends: Container[Mention], shortcuts: Shortcuts, phrases: Container[Mention]
) -> dict[Mention, Chain]:
    """For each of one entity's mentions, its surest chain back to one of the ``ends``, where it stops.

    A mention before the first of them has the chain forward to that one. A link with no estimate counts as 0.
    """

    def extended(step: Mention, probability: float | None) -> Chain:
        rest = chains[step]
        passed = step in phrases and step not in ends
        return Chain(rest.end, rest.probability * (probability or 0.0), rest.links + 1, rest.phrases + passed)

    first = next(index for index, mention in enumerate(mentions) if mention in ends)
    chains: dict[Mention, Chain] = {}
    for index, mention in enumerate(mentions[first:], start=first):
        if mention in ends:
            chains[mention] = Chain(mention)
        else:
            links = [(mentions[index - 1], mention.confidence), *shortcuts.get(mention, ())]
            options = (extended(*link) for link in links if link[0] in chains)
            chains[mention] = max(options, key=lambda chain: chain.probability)
    for index in reversed(range(first)):
        chains[mentions[index]] = extended(mentions[index + 1], mentions[index + 1].confidence)
    return chains
