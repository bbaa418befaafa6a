"""Finds the names that a resolved document uses, each with the mentions that go with it.

A model's entity may hold the names of two firms, so each pronoun or description follows the name before it there.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from corefnn.document import Document, Entity, Mention, Span
from corefnn.index import words as lists
from corefnn.index.cleaning import Named, is_name, is_office, named_mentions
from corefnn.index.names import is_ordinary, parts, same_as
from corefnn.index.profiles import ORGANIZATION, PERSON
from corefnn.text import english
from corefnn.text.names import Declared

SAMPLE = 20
"""How many of a name's mentions are searched for what the text says of it."""

_UNNAMED_TYPES = ("time", "quantity")
_SINGULAR_VERB = re.compile(r" (has|is|says|was|said it)\b")
_CAPITALIZED_WORD = re.compile(r"(?<![\w@/.-])(?:(?:[A-Z]\.){2,}|[A-Z]\w*(?:(?:-| ?& ?)[A-Z]\w*)*)(?![\w@/]|\.[a-z])")
_FULL_NAME = re.compile(r"(?!Speaker )[^\W\d_a-z][^\d@ ]*(?: [^\d@ ]+){1,4}")

IsKnown = Callable[[str], bool]
"""Whether the store has an entity of this name."""


@dataclass(eq=False)
class Use:
    """One name in one of the model's entities."""

    entity: Entity
    name: str
    title: str
    same_as: str
    named: list[Named] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    type: str = ""
    is_sure: bool = False
    """Whether more than the model says that it has this type."""

    def words_before(self, text: str, named: Named) -> list[str]:
        """Those before one of its names, in that name's mention."""
        mention = self.mentions[max(bisect_right(self.mentions, named.start, key=lambda each: each.start) - 1, 0)]
        return text[mention.start : named.start].split()


def uses_of_names(document: Document, declared: Declared, is_known: IsKnown) -> list[Use]:
    entities = [entity for entity in document.entities or () if entity.type not in _UNNAMED_TYPES]
    entities.sort(key=lambda entity: entity.mentions[:1])  # so that ties fall alike, whatever order they came in
    is_predicted = any(_is_predicted(mention, entity) for entity in entities for mention in entity.mentions)
    has_aliases = is_predicted or any(entity.aliases for entity in document.entities or ())
    owners = {alias for entity in entities if len(entity.mentions) > 1 for alias in entity.aliases}
    owners |= {alias for entity in entities if entity.type == ORGANIZATION for alias in entity.aliases}
    found = [(entity, dict(named_mentions(document, entity, has_aliases, owners))) for entity in entities]
    false = _false_names(document.text, found, lambda name: bool(same_as(name, declared)) or is_known(name))
    found = [(entity, {key: named for key, named in own.items() if named not in false}) for entity, own in found]
    addressees = {turn.addressee for turn in document.turns}
    found = [(entity, _as_participant(entity, addressees) | own) for entity, own in found]
    if is_predicted:
        found += list(_missed_names(document, [named for _, own in found for named in own.values()], is_known))
    return [use for entity, own in found if own for use in _uses_in(entity, own, declared)]


def describing_nouns(mentions: Iterable[Mention]) -> set[str]:
    """The last words of short descriptions, such as "the Irish airline"."""
    texts = (mention.text.removesuffix("'s").removesuffix("’s").split() for mention in mentions)
    return {words[-1] for words in texts if 1 < len(words) <= 4 and words[0].lower() in ("the", "this", "a", "an")}


def _uses_in(entity: Entity, names: dict[Mention, Named], declared: Declared) -> Iterable[Use]:
    uses: dict[tuple[str, str], Use] = {}
    named = names[min(names)]
    for mention in entity.mentions:
        named = names.get(mention, named)
        if (key := (named.name, named.title)) not in uses:
            label = same_as(f"{named.title} {named.name}".strip(), declared) or same_as(named.name, declared)
            uses[key] = Use(entity, *key, label)
        uses[key].mentions.append(mention)
        uses[key].named += [named] if mention in names else []
    return uses.values()


def _is_predicted(mention: Mention, entity: Entity) -> bool:
    """A model's entities list their names, so a text in which none does has no names."""
    return mention.confidence is not None or (mention.head is not None and entity.id is None)


def _false_names(text: str, found: list[tuple[Entity, dict[Mention, Named]]], is_known: IsKnown) -> set[Named]:
    """Lists such as "Tesco and Asda", and pieces of names, such as "Frankfurt" in "Frankfurt Stock Exchange"."""
    pairs = sorted(((named, entity) for entity, own in found for named in own.values()), key=lambda pair: pair[0].start)
    starts, false = [named.start for named, _ in pairs], set()
    firms = {parts(named.name).key for named, _ in pairs if parts(named.name).is_firm or "&" in named.name}
    for named, entity in pairs:
        within = pairs[bisect_left(starts, named.start) : bisect_right(starts, named.end)]
        inner = [own for own, _ in within if own.end <= named.end and own.end - own.start < named.end - named.start]
        if _is_list(text, named, entity, inner) and parts(named.name).key not in firms and not is_known(named.name):
            false.add(named)
        else:
            false.update(inner)
    return false


def _is_list(text: str, named: Named, entity: Entity, inner: list[Named]) -> bool:
    if parts(named.name).place:
        return False
    if inner and re.search(", (?!Jr|Sr)", named.name):
        return True
    first = re.split(" (?:and|or) ", named.name)[0]
    if first == named.name or entity.pronouns == "it" or _SINGULAR_VERB.match(text, named.end):
        return False
    is_firm = entity.type == ORGANIZATION and describing_nouns(entity.mentions) & lists.FIRM_NOUNS
    return not is_firm and (entity.type == PERSON or not entity.aliases or any(each.name == first for each in inner))


def _as_participant(entity: Entity, addressees: Container[str | None]) -> dict[Mention, Named]:
    """Its "I" or "you", where a header or a speaker's label gives its full name."""
    for mention in entity.mentions:
        form = mention.text.lower()
        is_addressed = form in ("you", "your") and entity.name in addressees
        name = mention.speaker if form in ("i", "me", "my") else entity.name if is_addressed else None
        # The "I" of a quotation is another's, and its entity has that other's name.
        if name and _FULL_NAME.fullmatch(name) and set(entity.name.split()) <= set(name.split()):
            return {mention: Named(name, "", mention.start, mention.end)}
    return {}


def _missed_names(
    document: Document, found: list[Named], is_known: IsKnown
) -> Iterator[tuple[Entity, dict[Mention, Named]]]:
    """Known names that the model made no mention of, as it often doesn't in "an Acme spokesman"."""
    keys = {parts(named.name).key for named in found}
    spans = sorted((named.start, named.end) for named in found)
    reach = [0, *accumulate((end for _, end in spans), max)]  # of the names that start before each
    for start, end in _capitalized_runs(document.text):
        if reach[bisect_left(spans, (end,))] > start or not is_name(name := document.text[start:end], ""):
            continue
        own = parts(name)
        is_word = " " not in name and not name.isupper()
        if is_word and (len(own.key) < 4 or own.key in english.MONTHS or own.key in lists.FIRM_NOUNS):
            continue
        # A common noun or a first name, such as Target or Anna, is known only within its document.
        is_vague = is_word and not own.place and (is_ordinary(own.key) or english.first_name_gender(own.key))
        if own.key in keys or (not is_vague and is_known(name)):
            mention = document.mention(start, end)
            yield Entity((mention,), aliases=(name,)), {mention: Named(name, "", start, end)}


def _capitalized_runs(text: str) -> list[Span]:
    """Runs of capitalized words, less offices and words such as "The"."""
    runs: list[Span] = []
    for word in _CAPITALIZED_WORD.finditer(text):
        start, end = word.span()
        if is_office(form := english.normal_form(word[0])) or (form in lists.COMMON_WORDS and form != "new"):
            continue
        if runs and text[runs[-1][1] : start] in (" ", " of ", " of the "):
            start = runs.pop()[0]
        runs.append((start, end))
    return runs
