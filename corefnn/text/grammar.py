"""Grammatical categories that hold for any language. Checkpoints store their numbers, so only append."""

from enum import IntEnum

Kind = IntEnum("Kind", "PRONOUN NAME NOMINAL OTHER", start=0)
Gender = IntEnum("Gender", "UNKNOWN MALE FEMALE NEUTER", start=0)
Number = IntEnum("Number", "UNKNOWN SINGULAR PLURAL", start=0)
Animacy = IntEnum("Animacy", "UNKNOWN ANIMATE INANIMATE", start=0)
SemanticClass = IntEnum(
    "SemanticClass", "UNKNOWN PERSON ORGANIZATION LOCATION DATE TIME MONEY PERCENT OBJECT OTHER", start=0
)
Role = IntEnum("Role", "OTHER SUBJECT OBJECT OBLIQUE POSSESSOR MODIFIER PREDICATE APPOSITIVE CONJUNCT", start=0)
Determiner = IntEnum("Determiner", "NONE DEFINITE INDEFINITE DEMONSTRATIVE POSSESSIVE QUANTIFIER", start=0)

PERSONAL_PRONOUNS = 7
"""The pronoun codes up to this one are personal pronouns; demonstratives and the like follow."""


class Likeness(IntEnum):
    """Of two people's names."""

    CONTRADICTORY = 0
    """Alice Tranter and Megan Tranter; Mrs. and Miss Bennet."""
    UNRELATED = 1
    COMPATIBLE = 2
    """Darcy and Mr. Darcy; Lizzy and Elizabeth Bennet."""
    SAME = 3
