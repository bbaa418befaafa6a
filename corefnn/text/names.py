"""Proper names: their parts, and what the user declares about them."""

import re
import unicodedata
from collections import ChainMap, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile
from typing import Any, NamedTuple

from corefnn.errors import CorefnnError
from corefnn.text import english
from corefnn.text.english import penn
from corefnn.text.grammar import Gender, SemanticClass


class Name(NamedTuple):
    title: str
    words: tuple[str, ...]


class Traits(NamedTuple):
    gender: Gender = Gender.UNKNOWN
    semantic_class: SemanticClass = SemanticClass.UNKNOWN
    same_as: str = ""
    """Names with one value are one entity, and names with different values never are."""
    is_part: bool = False
    """Whether the user declared it only as part of a person's full name."""


Declared = Mapping[str, Traits | None]
"""The user's own names. `declare` makes it, and `declaration` looks names up in it."""

HYPHENS = frozenset("-‐‑–゠＝־")
_PARTICLE = re.compile(
    "a[flpv]|bin|binti?|d[aeiou']|dal|d[aeo]s|degli|de[ilnr]|della|el|ibn|l['ae]|l[aeo]s|op|te[nr]|van|vo[mn]|y|zur?"
)
"""The lower-case words inside names such as Ludwig van Beethoven."""

_SEPARATORS = re.compile(r"[\s\-‐‑–゠=־.,'’‘ʼ·・]+")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060]")
_POSSESSIVE = re.compile("['’][sS]?$")
_INNER_CAPITAL = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")  # but not that of McAdam
_LONGEST_LABEL = 40
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "phd", "md", "esq"})
_LONGEST_NAME = 24  # in words, which may be subwords or single characters


def spoken_name(speaker: str) -> str:
    """A speaker's label as words: corpora write "MaryForester" and "mary_forester"."""
    return " ".join(_INNER_CAPITAL.sub(" ", speaker[:_LONGEST_LABEL]).replace("_", " ").split())


def titles_clash(first: str, second: str) -> bool:
    """Mr., Mrs. and Miss Bennet are three people; Mr. and Dr. Bennet may be one."""
    if first != second and {first, second} <= english.EXCLUSIVE_TITLES:
        return True
    return {english.title_gender(first), english.title_gender(second)} == {Gender.MALE, Gender.FEMALE}


def declare(table: Mapping[str, str | Mapping[str, str]]) -> Declared:
    """From ``{"Thandiwe": "female", "Aldana": {"class": "organization"}}``."""
    if not hasattr(table, "items"):
        raise CorefnnError(f"names is a {type(table).__name__}: give a dictionary, such as {{'Thandiwe': 'female'}}")
    declared, implied = {}, defaultdict(set)
    for name, given in table.items():
        columns = dict(given) if isinstance(given, Mapping) else {"gender": given}
        if unknown := columns.keys() - {"gender", "class", "same_as"}:
            raise CorefnnError(f"name {name!r}: unknown key {unknown.pop()!r}; the keys are gender, class and same_as")
        traits = declared[folded(str(name))] = Traits(
            _member(Gender, columns.get("gender"), name),
            _member(SemanticClass, columns.get("class"), name),
            folded(str(columns.get("same_as") or "")),
        )
        for key, own in _other_forms(str(name), traits):
            implied[key].add(own)
    declared.pop("", None)
    declared = {key: own.pop() for key, own in implied.items() if len(own) == 1} | declared
    # A tokenizer may cut a name anywhere, so each is also kept unspaced. "Li Na" and "Lina" can still differ.
    return {key.replace(" ", ""): traits for key, traits in declared.items()} | declared


def _other_forms(name: str, traits: Traits) -> Iterator[tuple[str, Traits]]:
    """A person's full name in both orders, as in "Moyo, Thandiwe", and its first name and surname alone."""
    is_gendered = traits.gender in (Gender.MALE, Gender.FEMALE)
    if not (traits.semantic_class == SemanticClass.PERSON or (is_gendered and not traits.semantic_class)):
        return
    words = [word for word in re.findall(r"[^\s,]+|,", name) if english.normal_form(word) not in _SUFFIXES]
    words = list(dropwhile(lambda word: english.normal_form(word) in english.TITLES, words))
    comma = words.index(",") if "," in words else len(words)
    surname, given = words[:comma], [word for word in words[comma:] if word != ","]
    if not given:
        cut = next((place for place, word in enumerate(surname) if place and is_particle(word)), len(surname) - 1)
        given, surname = surname[:cut], surname[cut:]
    if given and surname:
        yield from ((folded(" ".join(order)), traits) for order in ([*given, *surname], [*surname, *given]))
        parts = {folded(" ".join(part)) for part in (given[:1], surname, [given[0], *surname])}
        parts -= {folded(" ".join([*given, *surname]))}
        yield from ((part, traits._replace(same_as="", is_part=True)) for part in parts if len(part) > 1)


def in_text(declared: Declared, words: Sequence[str], tags: Sequence[str]) -> Declared:
    """The declarations that hold in one text: a surname alone has none if someone else there bears it too."""
    shared: dict[str, Traits | None] = {}
    for place in range(1, len(words)) if declared else ():
        if (
            tags[place] in penn.PROPER_NOUNS
            and (traits := declared.get(key := folded(words[place])))
            and traits.is_part
        ):
            before = place - 1 - (place > 1 and words[place - 1] == "." and len(words[place - 2]) <= 3)
            form = english.normal_form(words[before])
            if form in english.TITLES:
                is_another = english.title_gender(form) not in (Gender.UNKNOWN, traits.gender)
            else:
                is_first_name = tags[before] in penn.PROPER_NOUNS and len(form) > 1 and before == place - 1
                is_another = (
                    is_first_name and not declared.get(folded(form)) and not declared.get(folded(f"{form} {key}"))
                )
            if is_another:
                shared[key] = None
    return ChainMap(shared, declared) if shared else declared  # type: ignore[arg-type]


def declaration(declared: Declared, words: Sequence[str]) -> Traits | None:
    """What the user declared of the name that these words make, however a tokenizer has cut them.

    Give a mention's words as the text has them. Articles, titles and a possessive ending may surround the name, and
    a declared first name stands for the full names that it begins. A phrase that only holds a name, such as
    "Thandiwe's brother", has no declaration.
    """
    if not declared or not 0 < len(words) <= _LONGEST_NAME:
        return None
    words = [word for word in (*words[:-1], _POSSESSIVE.sub("", words[-1])) if word]
    if words[-2:] in (["'", "s"], ["’", "s"]):
        words = words[:-2]
    for start in range(len(words)):
        for end in range(len(words), start, -1):
            if end < len(words) and words[end - 1] in (*HYPHENS, ","):
                continue
            if end == start + 1 < len(words) and words[end] in HYPHENS:
                continue  # Marie isn't the first name of Marie-Joseph.
            key = folded(" ".join(words[start:end]))
            traits = declared.get(key) or declared.get(key.replace(" ", ""))
            if traits and traits.is_part:
                # "Rose Hill" declares neither "the Hill" nor "rose".
                if end == len(words) and not words[-1].islower() and words[0].lower() != "the":
                    return traits
            elif traits and _is_rest_of_name(words[end:]):
                return traits if end == len(words) else traits._replace(same_as="")
        if not _may_precede_name(words[start]):
            break
    return None


def folded(text: str) -> str:
    """The text as names are compared: in one case and Unicode form, with spaces for hyphens, stops and apostrophes."""
    text = unicodedata.normalize("NFKD", _INVISIBLE.sub("", text)).casefold()
    # Turkish İ folds to i with a second dot, and its I is the capital of ı.
    return _SEPARATORS.sub(" ", re.sub("i ?\u0307|ı", "i", text)).strip()


def _may_precede_name(word: str) -> bool:
    form = english.normal_form(word)
    return form in english.TITLES or form in (".", "the")


def _is_rest_of_name(words: Sequence[str]) -> bool:
    """Whether these words, after a first name, could finish the name."""
    if not words:
        return True
    if words[0][0].isalpha() and words[0].upper() == words[0].lower():
        return len(words) == 1  # Without capitals to go by, only a surname or an honorific.
    return all(map(is_name_part, words)) and not words[-1].islower()


def is_name_part(word: str) -> bool:
    """Whether the word is capitalized, or is a particle, a hyphen or a stop that can join such words."""
    return word != word.lower() or word in HYPHENS or word == "." or is_particle(word)


def is_particle(word: str) -> bool:
    return _PARTICLE.fullmatch(english.normal_form(word)) is not None


def _member(choices: Any, value: object, name: str) -> Any:
    try:
        return choices[str(value or "").strip().upper() or "UNKNOWN"]
    except KeyError:
        raise CorefnnError(f"name {name!r}: {value!r} is not one of {', '.join(choices.__members__).lower()}") from None
