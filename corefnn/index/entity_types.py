"""Whether a name is a person's, an organization's or a place's. Models often take a firm for a person or a town."""

import re

from corefnn.index import words as lists
from corefnn.index.cleaning import Named
from corefnn.index.names import parts
from corefnn.index.profiles import ORGANIZATION, PERSON, PLACE
from corefnn.index.uses import SAMPLE, Use, describing_nouns
from corefnn.text.names import Declared, declaration

_AFTER_PLACE_WORD = re.compile(r"\b(in|near|across|throughout) (the )?$")
_BEFORE_FIRM = re.compile(
    r"\b((shares|stake) (of|in)|(CEO|chief executive|chairman|founder|subsidiary|unit|takeover) of|acquired?s?) $"
)
_AFTER_FIRM = re.compile(
    r"(['’]s)? (shares|stock|shareholders|CEO|chief executive|chairman|revenues?|profits?|employees|subsidiary)\b"
    r"| (said|says|announced) (it|its)\b"
)
_TYPES = {"per": PERSON, "org": ORGANIZATION, "location": PLACE, "loc": PLACE, "gpe": PLACE}


def type_of(text: str, use: Use, declared: Declared) -> tuple[str, bool]:
    """Its type, and whether more than the model says so."""
    own, given = parts(use.name), (use.entity.type or "").lower()
    given = _TYPES.get(given, given)
    nouns = describing_nouns(use.mentions) | {
        word for named in use.named for word in use.words_before(text, named)[-1:]
    }
    if (traits := declaration(declared, use.name.split())) and traits.semantic_class and not traits.is_part:
        name = traits.semantic_class.name.lower()
        return _TYPES.get(name, name), True
    if own.is_firm or ("&" in use.name and not use.title and given in (PERSON, ORGANIZATION, "")):
        return ORGANIZATION, True
    if use.title:
        return PERSON, True
    has_pronoun = any(mention.text.lower() in ("he", "his", "him", "she", "her") for mention in use.mentions)
    if own.place and not (given == PERSON and (has_pronoun or len(use.entity.aliases) > 1)):
        return PLACE, True
    if len(own.words) > 1 and (own.words[-1] in lists.TRADES or own.words[-1] in lists.BODIES) and given != PLACE:
        return ORGANIZATION, True
    if has_pronoun and given in (PERSON, ""):
        return PERSON, True
    if nouns & lists.FIRM_NOUNS and given != PLACE:
        return ORGANIZATION, True
    if any(_is_said_of_firms(text, named) for named in use.named[:SAMPLE]) and given != PLACE:
        return ORGANIZATION, True
    is_where = any(_AFTER_PLACE_WORD.search(text[max(named.start - 20, 0) : named.start]) for named in use.named)
    return given, given == PLACE and (is_where or bool(nouns & lists.PLACE_NOUNS))


def _is_said_of_firms(text: str, named: Named) -> bool:
    before = text[max(named.start - 30, 0) : named.start]
    is_owner = text.startswith(("'s ", "’s "), named.end)  # a unit of Ana Ruiz's firm
    return bool((_BEFORE_FIRM.search(before) and not is_owner) or _AFTER_FIRM.match(text, named.end))
