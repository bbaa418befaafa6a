"""What is known about tokens and mentions, in terms that hold for any language and parser.

Each record is generic: ``Mentions[int]`` is one mention, and ``Mentions[Tensor]`` is a table with a
``[M]`` column per field. Words are 31-bit hashes, and 0 stands for "none" or "unknown" throughout, except
that a missing token position is -1. Nothing here comes from an annotation.
"""

from typing import Generic, NamedTuple, TypeVar
from zlib import crc32

T = TypeVar("T")

TAGS = 64
RELATIONS = 64
ENTITY_LABELS = 20
NOUN_CLASSES = 27
PRONOUNS = 16
SHAPES = 6
VARIANTS = 32
"""Bounds on the codes of the open inventories, which belong to the language and its parser."""


def word_hash(text: str) -> int:
    """The same in every process, unlike ``hash``; 0 only for the empty string."""
    return crc32(text.encode("utf-8", "surrogatepass")) % 0x7FFFFFFE + 1 if text else 0


class Tokens(NamedTuple, Generic[T]):
    word: T
    lemma: T
    tag: T
    relation: T
    parent: T
    """The position of its syntactic head."""
    entity_label: T
    entity_start: T
    shape: T
    noun_class: T
    gender: T
    repeats: T
    """0-8: whether its lemma comes never, once or often before it, and after it."""
    brevity: T
    """0-2: how short its document is, and so how little a lack of repeats says."""
    sentence: T
    quoted: T


class Spans(NamedTuple, Generic[T]):
    """The phrases that the parse proposes as mentions."""

    start: T
    end: T
    head: T
    variant: T
    """How the phrase was cut from its head's subtree."""
    repeats: T
    """0-3: whether the same string is proposed before it, and after it."""


class Mentions(NamedTuple, Generic[T]):
    # Token positions
    start: T
    end: T
    head: T
    governor: T
    maximal: T
    """The head of the largest noun phrase around it."""
    apposed_to: T
    predicate_of: T
    quoted_from: T
    """The head of the phrase that names who says its quotation."""

    # Place in the discourse
    sentence: T
    turn: T
    """Counts changes of speaker and new quotations."""
    quoted: T
    speaker: T
    participant: T
    """The speaker that it stands for, as "I", as "you" or by name."""

    # Grammar and meaning
    kind: T
    pronoun: T
    """The same for all cases of one pronoun."""
    person: T
    gender: T
    declared: T
    """Whether the user gave the gender."""
    number: T
    animacy: T
    semantic_class: T
    noun_class: T
    entity_label: T
    role: T
    determiner: T
    nested: T
    reflexive: T
    possessive: T
    coordinated: T
    expletive: T
    width: T
    """0-7: its length, binned."""

    # Words
    string: T
    """Its words in lower case, without a leading article or demonstrative or a possessive ending."""
    core: T
    """The same up to the head."""
    head_word: T
    lemma: T
    modifiers: T
    proper_modifiers: T
    first_word: T
    previous_word: T
    next_word: T
    governor_word: T
    title: T
    given_name: T
    acronym: T
    """A name's initials, or the name itself if it is written as initials."""
    is_acronym: T
    date: T
    word_bits: T
    more_word_bits: T
    """Two 62-bit Bloom filters of its content words."""


POSITIONS = frozenset(
    {"start", "end", "head", "parent", "governor", "maximal", "apposed_to", "predicate_of", "quoted_from"}
)
"""The fields that shift when documents are packed end to end."""
