"""What a user asks of a rewrite."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral

from corefnn.document import Entity
from corefnn.errors import CorefnnError
from corefnn.text import english
from corefnn.text.english.people import is_pronoun
from corefnn.text.names import folded
from corefnn.text.rewriting.confidence import CAREFUL_CONFIDENCE

Choice = Entity | int | str
"""One of a result's entities, its index among them, or any name or description that the text gives it."""

# Just over 1 is a way to ask for no edits.
_TOO_CONFIDENT = 1.1


@dataclass(frozen=True)
class Options:
    """Entities are given by their indices."""

    all_mentions: bool = False
    min_confidence: float = 0.0
    careful: bool = True
    only: frozenset[int] | None = None
    names: Mapping[int, str] = field(default_factory=dict)
    careful_confidence: float = CAREFUL_CONFIDENCE
    """The least confidence at which careful rewriting replaces a mention."""
    distant_share: float = 0.95
    """How sure the chain to a name beyond a description must be, as a share of the chain to that description."""

    @classmethod
    def checked(
        cls,
        entities: Sequence[Entity],
        all_mentions: bool,
        min_confidence: float,
        careful: bool | None,
        only: Choice | Iterable[Choice] | None,
        names: Mapping[Choice, str] | None,
    ) -> "Options":
        """From the arguments of `Result.rewrite`."""
        if isinstance(min_confidence, str | None) or not 0 <= min_confidence < _TOO_CONFIDENT:
            raise CorefnnError(f"min_confidence is {min_confidence!r}: give a probability from 0 to 1, such as 0.8")
        if not isinstance(names, Mapping | None):
            raise CorefnnError(f"names is a {type(names).__name__}: give a dictionary, such as {{'Ana': 'Ana Ruiz'}}")
        for choice, name in (names or {}).items():
            if not (isinstance(name, str) and name.strip()):
                raise CorefnnError(f"names gives {name!r} for {choice!r}: give the words to call it by")
        if only is not None:
            choices = only if isinstance(only, Iterable) and not isinstance(only, str) else [only]
            kept = frozenset(_chosen(entities, [(choice, "") for choice in choices], "only"))
        return cls(
            all_mentions,
            min_confidence,
            not all_mentions if careful is None else careful,
            None if only is None else kept,
            _chosen(entities, [(choice, " ".join(name.split())) for choice, name in (names or {}).items()], "names"),
        )


def _chosen(entities: Sequence[Entity], values: Sequence[tuple[Choice, str]], option: str) -> dict[int, str]:
    """The values by entity. A name that no entity has is no error, so that one table can serve many documents."""
    by_words = {_plain(choice): value for choice, value in values if isinstance(choice, str)}
    found = {}
    for number, entity in enumerate(entities if by_words else ()):
        if (match := next((words for words in _spellings(entity) if words in by_words), None)) is not None:
            found[number] = by_words[match]
    numbers = {entity: number for number, entity in enumerate(entities)} if len(by_words) < len(values) else {}
    for choice, value in values:
        if isinstance(choice, Integral) and not isinstance(choice, bool) and 0 <= int(choice) < len(entities):
            found[int(choice)] = value
        elif isinstance(choice, Entity) and choice in numbers:
            found[numbers[choice]] = value
        elif not isinstance(choice, str):
            shown = f"the entity {choice.name!r}" if isinstance(choice, Entity) else repr(choice)
            raise CorefnnError(
                f"{option} has {shown}: give a name, one of this result's {len(entities)} entities, or its index"
            )
    return found


def _spellings(entity: Entity) -> Iterator[str]:
    phrases = (mention.text for mention in entity.mentions if not is_pronoun(english.normal_form(mention.text)))
    return map(_plain, (entity.name, *entity.aliases, *phrases))


def _plain(words: str) -> str:
    first, _, rest = folded(words).partition(" ")
    return rest if rest and first in english.DROPPED_IN_STRING_MATCH else folded(words)
