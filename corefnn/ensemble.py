"""Rahman & Ng's voting among whole checkpoints, of any engines. The first finds the mentions that all vote on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
import torch
from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, ValidationError, model_validator

from corefnn import checkpoint
from corefnn.decoding.batched import voting
from corefnn.decoding.greedy import OwnLinks
from corefnn.decoding.ranker_weights import ANAPHOR_CLASSES, anaphor_class
from corefnn.decoding.rules import obey_rules
from corefnn.document import Mention
from corefnn.engine import Request, load_engine
from corefnn.errors import CorefnnError
from corefnn.explanation import Vote
from corefnn.pipeline import Pipeline, Prediction, Scored, decode
from corefnn.scores import Partition, links_from_labels
from corefnn.support.registry import explain


class Design(BaseModel):
    model_config = ConfigDict(extra="forbid")

    members: Annotated[list[str], Field(min_length=1)]
    """Their labels. Each is a whole checkpoint, in the folder that `member_folder` names."""
    combine: voting.Combination
    weights: list[NonNegativeFloat]
    best_per_type: dict[str, int]
    """The best member for each class of anaphor."""

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        if len(self.weights) != len(self.members) or not any(self.weights):
            raise ValueError("weights must have one number for each member, and not all 0")
        if any(self.best_per_type.get(own) not in range(len(self.members)) for own in ANAPHOR_CLASSES):
            raise ValueError("best_per_type must have a member's number for each class of anaphor")
        return self


class Poll(NamedTuple):
    """``N`` members' decisions on the first one's mentions."""

    first: Prediction
    choices: np.ndarray  # [N, M], links
    probabilities: np.ndarray  # [N, M], of each member's decision

    @classmethod
    def of(cls, predictions: Sequence[Prediction]) -> "Poll":
        """From each member's prediction for one document."""
        choices, probabilities = zip(*(_projected(own, predictions[0]) for own in predictions), strict=True)
        return cls(predictions[0], np.stack(choices), np.stack(probabilities))

    @property
    def types(self) -> list[str]:
        return [anaphor_class(info) for info in self.first.mentions.rows]


def member_folder(number: int) -> str:
    return f"member-{number + 1}"


def load(folder: Path, device: Any) -> "VotingEngine":
    try:
        design = Design.model_validate(checkpoint.read_config(folder).get("design"))
    except ValidationError as error:
        raise CorefnnError(f"{folder / checkpoint.CONFIG}: design: {explain(error)}") from None
    return VotingEngine(design, [load_member(folder / member_folder(n), device) for n in range(len(design.members))])


def load_member(folder: Path, device: Any) -> Pipeline:
    if not isinstance(engine := load_engine(folder, device), Pipeline):
        raise CorefnnError(f"{folder}: its engine gives no link scores, so it can't vote")
    return engine


class VotingEngine(Pipeline):
    def __init__(self, design: Design, members: Sequence[Pipeline]) -> None:
        self.design, self.members, self.decoder = design, members, OwnLinks()
        self.schemes = getattr(members[0], "schemes", ())

    @property
    def on_gpu(self) -> bool:
        return any(member.on_gpu for member in self.members)

    def score(self, requests: Sequence[Request]) -> Iterator[Scored]:
        return map(self.elect, self.poll(requests))

    def predict(self, requests: Sequence[Request]) -> Iterator[Prediction]:
        """A request's decoder is its members'."""
        return (decode(scored, self.decoder) for scored in self.score(requests))

    def votes(self, request: Request, index: int, antecedents: Sequence[Mention | None]) -> tuple[Vote, ...]:
        (poll,) = self.poll([request])
        choices = zip(self.design.members, self._weights(), poll.choices[:, index].tolist(), strict=True)
        return tuple(Vote(label, weight, antecedents[choice], ()) for label, weight, choice in choices)

    def poll(self, requests: Sequence[Request]) -> Iterator[Poll]:
        runs = (member.predict([_asked_of(member, request) for request in requests]) for member in self.members)
        return map(Poll.of, zip(*runs, strict=True))

    def elect(self, poll: Poll) -> Scored:
        """The first member's scores, with the links that win the vote."""
        scored = poll.first.scored
        chosen = obey_rules(self.vote(poll), scored.links, poll.first.mentions)
        return replace(scored, links=replace(scored.links, chosen=chosen))

    def vote(self, poll: Poll) -> Partition:
        scored, _, own, *_ = poll.first
        links, index, weights = scored.links, np.arange(len(scored.links)), np.array(self._weights())
        if self.design.combine == "best-per-type":
            best = np.array([self.design.best_per_type[type] for type in poll.types], np.int64)
            antecedents, probabilities = poll.choices[best, index], poll.probabilities[best, index]
        else:
            candidates = np.where(np.isfinite(links.log_odds), links.candidates, -1)
            ballot = voting.BALLOTS[self.design.combine](torch.from_numpy(poll.choices), torch.from_numpy(candidates))
            antecedents, shares = (column.numpy() for column in voting.elect(ballot, torch.from_numpy(weights)))
            probabilities = shares * (weights @ poll.probabilities) / weights.sum()
        probabilities = probabilities.clip(1e-6, 1 - 1e-6)
        groups = {mention: members for mention, members in own.groups.items() if antecedents[mention] == mention}
        return Partition(antecedents, np.log(probabilities / (1 - probabilities)), np.zeros(len(index), bool), groups)

    def _weights(self) -> list[float]:
        return self.design.weights if self.design.combine == "weighted-voting" else [1.0] * len(self.members)


def _asked_of(member: Pipeline, request: Request) -> Request:
    """A member that lacks the first one's scheme follows its own."""
    return request if request.scheme in getattr(member, "schemes", ()) else replace(request, scheme=None)


def _projected(prediction: Prediction, onto: Prediction) -> tuple[np.ndarray, np.ndarray]:  # [M], [M]
    """One member's links and their probabilities, among another's mentions.

    Two mentions are the same if their characters are, or else their heads. One that it lacks starts an entity.
    """
    by_span, by_head = ({key: index for index, key in enumerate(keys)} for keys in _places(prediction.scored))
    twins = [by_span.get(span, by_head.get(head)) for span, head in zip(*_places(onto.scored), strict=True)]
    labels, chances = prediction.partition.labels.tolist(), np.exp(-np.logaddexp(0, -prediction.partition.log_odds))
    entities, probabilities, seen = [], [], set()
    for mention, twin in enumerate(twins):
        if twin is None or twin in seen:
            entities.append(-1 - mention)
            probabilities.append(0.5)
        else:
            entities.append(labels[twin])
            probabilities.append(chances[twin])
            seen.add(twin)
    return links_from_labels(entities), np.array(probabilities)


def _places(scored: Scored) -> tuple[list[object], list[object]]:
    """The characters of each mention, and of its head."""
    phrases = [profile.phrase for profile in scored.profiles]
    return (
        [scored.offsets(phrase.start, phrase.end) for phrase in phrases],
        [(scored.offsets(phrase.head, phrase.head + 1), phrase.coordinated) for phrase in phrases],
    )
