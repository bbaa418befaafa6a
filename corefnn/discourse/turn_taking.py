"""Chooses each quotation's speaker: the network's scores, joined with how people take turns."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum
from typing import Any, NamedTuple

Person = Any
"""Anything hashable. None is someone who isn't mentioned nearby."""
State = tuple[Person, Person]
"""Who spoke last, and the other party."""

_BEAM = 12
_UNSEEN = 0.02
"""The probability of a party to the conversation whom the network didn't think of."""
_ANSWERS = 4.0
"""How much likelier a reply is to come from the one who spoke before last."""
_CALLED = 2.0
_CALLS_SELF = 0.02


class Gap(Enum):
    """What lies between a quotation and the one before, and how much that favours the same speaker."""

    TAG = 20.0
    """No more than "she said"."""
    NARRATION = 2.0
    """Sentences of the same paragraph."""
    LINE = 0.04
    """The start of a paragraph."""
    PAUSE = 0.6
    """A whole paragraph, such as "He made no answer."."""
    SCENE = 1.0
    """So much that a new conversation may have begun."""


class Line(NamedTuple):
    gap: Gap
    speakers: dict[Person, float]
    """The network's probabilities."""
    called: Person = None
    """Whom it addresses by name."""


class Spoken(NamedTuple):
    speaker: Person
    confidence: float
    addressee: Person


def attribute(lines: Sequence[Line]) -> list[Spoken]:
    """By forward and backward passes over the likeliest few states at each line."""
    forward: list[dict[State, float]] = [{(None, None): 1.0}]
    moves: list[list[tuple[State, State, float]]] = []
    for line, before in zip(lines, [None, *lines], strict=False):
        moves.append(
            [(state, *move) for state in forward[-1] for move in _moves(state, line, before and before.called)]
        )
        weights: dict[State, float] = defaultdict(float)
        for state, following, weight in moves[-1]:
            weights[following] += forward[-1][state] * weight
        forward.append(_normalized(dict(sorted(weights.items(), key=lambda item: -item[1])[:_BEAM])))

    spoken: list[Spoken] = []
    backward: dict[State, float] = dict.fromkeys(forward[-1], 1.0)
    for line, states, own_moves in zip(reversed(lines), reversed(forward), reversed(moves), strict=False):
        posterior = _normalized({state: weight * backward.get(state, 0) for state, weight in states.items()})
        spoken.append(_decide(posterior, line, spoken[-1] if spoken else None, lines[len(lines) - len(spoken) :][:1]))
        weights = defaultdict(float)
        for state, following, weight in own_moves:
            weights[state] += weight * backward.get(following, 0) * (following in states)
        backward = _normalized(weights)
    return spoken[::-1]


def _moves(state: State, line: Line, called_before: Person) -> list[tuple[State, float]]:
    last, other = (None, None) if line.gap is Gap.SCENE else state
    parties = [party for party in (last, other, called_before) if party is not None and line.gap is not Gap.SCENE]
    unseen = _UNSEEN + line.speakers.get(None, 0) / 2  # in a long exchange, nobody has been named for a while
    moves = []
    for speaker in dict.fromkeys([*line.speakers, *parties]):
        weight = line.speakers.get(speaker, 0) + unseen * (speaker in parties)
        if speaker is not None and speaker == line.called:
            weight *= _CALLS_SELF
        if speaker is not None and speaker == last:
            moves.append(((speaker, other), weight * line.gap.value))
            continue
        if speaker is not None and line.gap in (Gap.LINE, Gap.PAUSE):
            weight *= (_ANSWERS if speaker == other else 1) * (_CALLED if speaker == called_before else 1)
        moves.append(((speaker, last), weight))
    return moves


def _decide(
    posterior: dict[State, float],
    line: Line,
    following: Spoken | None,
    next_lines: Sequence[Line],
) -> Spoken:
    speakers: dict[Person, float] = defaultdict(float)
    for (speaker, _), probability in posterior.items():
        speakers[speaker] += probability
    speaker = max(speakers, key=speakers.__getitem__)
    _, other = max((state for state in posterior if state[0] == speaker), key=posterior.__getitem__)
    # The one who opens a conversation speaks to whoever answers.
    if other is None and following and next_lines[0].gap is not Gap.SCENE:
        other = following.addressee if following.speaker == speaker else following.speaker
    return Spoken(speaker, speakers[speaker], line.called if line.called not in (None, speaker) else other)


def _normalized(weights: dict[Person, float]) -> dict[Person, float]:
    total = sum(weights.values()) or 1
    return {key: weight / total for key, weight in weights.items()}
