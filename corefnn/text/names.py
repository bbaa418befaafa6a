"""Proper names: their parts, and what the user declares about them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from corefnn.errors import CorefnnError
from corefnn.text import english
from corefnn.text.grammar import Gender, SemanticClass


class Name(NamedTuple):
    title: str
    words: tuple[str, ...]


class Traits(NamedTuple):
    gender: Gender = Gender.UNKNOWN
    semantic_class: SemanticClass = SemanticClass.UNKNOWN


Declared = Mapping[tuple[str, ...], Traits]
"""The user's own names, by their words in normal form."""


def titles_clash(first: str, second: str) -> bool:
    """Mr., Mrs. and Miss Bennet are three people; Mr. and Dr. Bennet may be one."""
    if first != second and {first, second} <= english.EXCLUSIVE_TITLES:
        return True
    return {english.title_gender(first), english.title_gender(second)} == {Gender.MALE, Gender.FEMALE}


def declare(table: Mapping[str, str | Mapping[str, str]]) -> Declared:
    """From ``{"Thandiwe": "female", "Aldana": {"class": "organization"}}``."""
    declared = {}
    for name, given in table.items():
        traits = dict(given) if isinstance(given, Mapping) else {"gender": given}
        if unknown := traits.keys() - {"gender", "class"}:
            raise CorefnnError(f"name {name!r}: unknown key {unknown.pop()!r}; give its gender and its class")
        words = tuple(english.normal_form(word) for word in str(name).split())
        declared[words] = Traits(
            _member(Gender, traits.get("gender"), name), _member(SemanticClass, traits.get("class"), name)
        )
    return declared


def _member(choices: Any, value: object, name: str) -> Any:
    try:
        return choices[str(value or "").strip().upper() or "UNKNOWN"]
    except KeyError:
        raise CorefnnError(f"name {name!r}: {value!r} is not one of {', '.join(choices.__members__).lower()}") from None
