"""Decoders turn link scores into a partition, and know nothing of text. docs/extending.md shows how to add one."""

from abc import ABC, abstractmethod

from corefnn.scores import LinkScores, MentionInfo, MentionTable, Partition
from corefnn.support.registry import DECODERS

__all__ = ["Decoder", "LinkScores", "MentionInfo", "MentionTable", "Partition", "register"]

register = DECODERS.register


class Decoder(ABC):
    """Its constructor takes its settings, if it has any, as keyword-only arguments."""

    @abstractmethod
    def __call__(self, links: LinkScores, mentions: MentionTable) -> Partition:
        """Decode one document.

        Args:
            links: The engine's scores. ``links.partition(antecedents)`` makes the result from a list of links.
            mentions: What is known of each mention.
        """

    def reasons(self, links: LinkScores, mentions: MentionTable, mention: int) -> list[tuple[str, float]]:
        """For ``corefnn explain``: what spoke for and against one mention's link, by name and in log odds.

        Args:
            links: The engine's scores.
            mentions: What is known of each mention.
            mention: The index of the one to explain.
        """
        return []
