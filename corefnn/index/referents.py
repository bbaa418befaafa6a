"""A resolved document's named entities, with what the text says of each, and what the document is about."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from corefnn.index import words as lists
from corefnn.index.entity_types import type_of
from corefnn.index.grouping import fullest_name, grouped
from corefnn.index.names import parts
from corefnn.index.profiles import PERSON, PLACE, Profile, Referent
from corefnn.index.uses import SAMPLE, IsKnown, Use, uses_of_names
from corefnn.index.visible import VisibleText
from corefnn.text import english
from corefnn.text.names import Declared

_CONTEXT_WORDS, _CONTEXT_NAMES = 60, 30
_CONTEXT_CHARACTERS = 50_000
_WORD = re.compile(r"[^\W\d_]{3,}")
_APPOSITION = re.compile(
    r"(?:, \d+)?(?: ?,| is| works as) (?:an?|the|who is|chief|head|president|chair\w*|[A-Z]{3}) [^,.;]{3,80}"
)


def referents_in(visible: VisibleText, declared: Declared, is_known: IsKnown) -> list[Referent]:
    """In the order of their first mentions."""
    text = visible.document.text
    uses = uses_of_names(visible.document, declared, is_known)
    for use in uses:
        use.type, use.is_sure = type_of(text, use, declared)
    groups, apart = grouped(text, uses)
    starts = {named.start: use for use in uses for named in use.named}
    found = [_referent(visible, group, apart, starts) for group in groups]
    return sorted(found, key=lambda referent: referent.mentions[0])


def context_of(text: str, found: Iterable[Referent]) -> frozenset[str]:
    """What it is about: its commonest words, and the keys of its commonest names, each after a #."""
    words = Counter(_content_words(text[:_CONTEXT_CHARACTERS]))
    commonest = sorted(found, key=lambda referent: -len(referent.mentions))[:_CONTEXT_NAMES]
    names = (f"#{own.key}" for referent in commonest if not (own := parts(referent.name)).place)
    return frozenset(chain((word for word, _ in words.most_common(_CONTEXT_WORDS)), names))


def _content_words(text: str) -> Iterator[str]:
    words = (word for word in _WORD.findall(text.lower()) if word not in lists.COMMON_WORDS)
    return (word.removesuffix("s")[:7] for word in words if word not in english.MONTHS)


def _referent(visible: VisibleText, group: list[Use], apart: dict[str, set[str]], starts: dict[int, Use]) -> Referent:
    text, profile = visible.document.text, Profile()
    votes: Counter[str] = Counter()
    roles: set[str] = set()
    for use in group:
        profile.aliases[use.name] += len(use.named)
        profile.apart.update(apart.get(use.name, ()))
        votes[use.type] += len(use.named) + 1000 * use.is_sure
        for named in use.named[:SAMPLE]:
            after = _APPOSITION.match(text, named.end)
            roles.update(_content_words(" ".join([*use.words_before(text, named), after[0] if after else ""])))
            region = starts.get(named.end + 2) if text.startswith(", ", named.end) else None
            if region and use.type == PLACE and not parts(use.name).place:
                profile.regions.update({parts(region.name).place or ""} & lists.COUNTRY_OF.keys())
    type, weight = votes.most_common(1)[0]
    profile.names[fullest_name(text, group)] = 1
    profile.types.update([type] if type else [])
    profile.sure_types.update([type] if weight > 1000 else [])
    if type == PERSON:
        genders = {english.title_gender(use.title).name.lower() for use in group}
        genders |= {{"he": "male", "she": "female"}.get(use.entity.pronouns or "", "") for use in group}
        profile.genders.update(own if len(own := genders & {"male", "female"}) == 1 else ())
    originals = (visible.original(mention) for use in group for mention in use.mentions)
    mentions = sorted({(mention.start, mention.end, mention.text) for mention in originals})
    label = next((use.same_as for use in group if use.same_as), "")
    return Referent(profile, mentions, frozenset(roles if type == PERSON else ()), label)
