"""A resolved document's named entities, with what the text says of each, and what the document is about."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from corefnn.document import Document
from corefnn.index import words as lists
from corefnn.index.entity_types import type_of
from corefnn.index.grouping import fullest_name, grouped
from corefnn.index.names import parts
from corefnn.index.profiles import PERSON, PLACE, Profile, Referent
from corefnn.index.uses import SAMPLE, IsKnown, Use, uses_of_names
from corefnn.text import english
from corefnn.text.names import Declared
from corefnn.text.prose import unmarked

_CONTEXT_WORDS, _CONTEXT_NAMES = 60, 30
_CONTEXT_CHARACTERS = 50_000
_WORD = re.compile(r"[^\W\d_]{3,}")
_APPOSITION = re.compile(
    r"(?:, \d+)?(?: ?,| is| works as) (?:an?|the|who is|chief|head|president|chair\w*|[A-Z]{3}) [^,.;]{3,80}"
)


def referents_in(document: Document, declared: Declared, is_known: IsKnown) -> list[Referent]:
    """In the order of their first mentions."""
    uses = uses_of_names(document, declared, is_known)
    for use in uses:
        use.type, use.is_sure = type_of(document.text, use, declared)
    groups, apart = grouped(document.text, uses)
    starts = {named.start: use for use in uses for named in use.named}
    found = [_referent(document.text, group, apart, starts) for group in groups]
    return sorted(found, key=lambda referent: referent.mentions[0])


def context_of(document: Document, found: Iterable[Referent]) -> frozenset[str]:
    """What it is about: its commonest words, and the keys of its commonest names, each after a #."""
    pieces = document.prose or [(0, len(document.text))]
    text = " ".join(unmarked(document, start, end) for start, end in pieces if start < _CONTEXT_CHARACTERS)
    words = Counter(_content_words(text[:_CONTEXT_CHARACTERS]))
    commonest = sorted(found, key=lambda referent: -len(referent.mentions))[:_CONTEXT_NAMES]
    names = (f"#{own.key}" for referent in commonest if not (own := parts(referent.name)).place)
    return frozenset(chain((word for word, _ in words.most_common(_CONTEXT_WORDS)), names))


def _content_words(text: str) -> Iterator[str]:
    words = (word for word in _WORD.findall(text.lower()) if word not in lists.COMMON_WORDS)
    return (word.removesuffix("s")[:7] for word in words if word not in english.MONTHS)


def _referent(text: str, group: list[Use], apart: dict[str, set[str]], starts: dict[int, Use]) -> Referent:
    profile = Profile()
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
    mentions = sorted({(mention.start, mention.end, mention.text) for use in group for mention in use.mentions})
    label = next((use.same_as for use in group if use.same_as), "")
    return Referent(profile, mentions, frozenset(roles if type == PERSON else ()), label)
