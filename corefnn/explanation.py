"""Why one mention was linked as it was, as any engine reports it."""

from dataclasses import dataclass
from typing import NamedTuple

from corefnn.document import Mention


class Vote(NamedTuple):
    member: str
    weight: float
    antecedent: Mention | None
    features: tuple[tuple[str, float], ...]
    """For a linear model, what each feature adds to this choice over its rival, the strongest first.

    The rival of a link is "new entity", and the rival of "new entity" is the best link.
    """


class Alternative(NamedTuple):
    antecedent: Mention | None
    """None is "new entity"."""
    probability: float


@dataclass(frozen=True)
class Explanation:
    """Why a mention was linked to its antecedent, which is None if it starts an entity."""

    mention: Mention
    antecedent: Mention | None
    votes: tuple[Vote, ...]
    """From a model that decodes for itself: one for a single model, and one per member for an ensemble."""
    options: tuple[Alternative, ...] = ()
    """Otherwise, what the decoder had to choose among, the likeliest first."""
    reasons: tuple[tuple[str, float], ...] = ()
    """What each of the cluster ranker's features adds to the best cluster's log odds, the strongest first."""
    forced: bool = False
    """Whether a rule made the link against the scores."""

    def render(self, features: int = 8) -> str:
        """As ``corefnn explain`` prints it.

        Args:
            features: The most options, and the most features, in each list.
        """
        lines = [f"{_shown(self.mention)} -> {_shown(self.antecedent)}"]
        if self.options:
            lines += [
                "",
                *(f"  {option.probability:6.1%}  {_shown(option.antecedent)}" for option in self.options[:features]),
            ]
        if self.reasons:
            lines += ["", "For and against its best cluster, in log odds:"]
            lines += [f"  {weight:+6.2f}  {name}" for name, weight in self.reasons[:features]]
        if self.forced:
            lines += ["", "A rule chose the link: each character, declared name and speaker is one entity."]
        for vote in self.votes:
            lines += ["", f"{_one_line(vote.member)} (weight {vote.weight:g}) -> {_shown(vote.antecedent)}"]
            lines += [f"  {weight:+6.2f}  {name}" for name, weight in vote.features[:features]]
            lines += [] if vote.features else ["  no feature weights: not a linear model, or nothing to choose from"]
        if len(self.votes) == 1 and self.votes[0].antecedent != self.antecedent:
            lines += ["", "The link was changed to keep each name in one entity, and different people apart."]
        return "\n".join(lines) + "\n"

    def __str__(self) -> str:
        return self.render()


def _one_line(text: str) -> str:
    from corefnn.views.display import phrase  # the views are slow to import, and resolving needs none

    return phrase(text)


def _shown(mention: Mention | None) -> str:
    return f'"{_one_line(mention.text)}" at {mention.start}' if mention else "new entity"
