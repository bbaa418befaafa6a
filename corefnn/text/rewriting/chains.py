"""Follows an entity's links from each mention to where the entity is named."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from corefnn.document import Document, Group, Mention, Span
from corefnn.text import english
from corefnn.text.english import usage
from corefnn.text.grammar import Gender, Kind
from corefnn.text.prose import speaker_at
from corefnn.text.rewriting.naming import Wordings, best_mention, is_person, name_of, speaker_label, usual_pronouns

Source = Mention | Group | str
"""Where a name comes from: a mention, the members of a group, or a speaker's label."""
Shortcuts = Mapping[Mention, Sequence[tuple[Mention, float]]]
"""The earlier mentions that each one links to directly, with the probabilities, if the engine gives them."""

_GENDERS = {"he": Gender.MALE, "she": Gender.FEMALE, "it": Gender.NEUTER}


class Naming(NamedTuple):
    """What one mention is to be called."""

    source: Source
    person: bool
    confidence: float | None
    is_named: bool
    """Whether the mention says that name itself, or a part of it."""


def product(*confidences: float | None) -> float | None:
    total = 1.0
    for confidence in confidences:
        if confidence is None:
            return None
        total *= confidence
    return total


def namings(
    document: Document,
    mentions: Sequence[Mention],
    wordings: Wordings,
    groups: Mapping[Span, Group],
    shortcuts: Shortcuts,
) -> Iterator[tuple[Mention, Naming]]:
    """Each of one entity's mentions that can be named. A pronoun that is at odds with the rest can't."""
    person, usual = is_person(mentions, wordings), usual_pronouns(mentions, wordings)
    source, anchors = _source_and_anchors(document, mentions, wordings, groups, person)
    if source is None:
        return
    latest = source
    for mention, confidence in zip(mentions, _chain_confidences(mentions, anchors, shortcuts), strict=True):
        wording = wordings[mention]
        if isinstance(source, Mention) and wording.kind == Kind.NAME and wording.name.usable:
            # Colonel Forster and Mrs. Forster may have been linked, but "she" is the one just named.
            titles = {wording.name.title, wordings[source].name.title}
            latest = mention if len(titles) == 2 and all(titles) else source
        is_at_odds = wording.third_person_pronoun and not _agrees(wording.pronoun, usual, latest, wordings)
        if not is_at_odds:
            yield mention, Naming(latest, person, confidence, mention in anchors and isinstance(source, Mention))


def _source_and_anchors(
    document: Document, mentions: Sequence[Mention], wordings: Wordings, groups: Mapping[Span, Group], person: bool
) -> tuple[Source | None, set[Mention]]:
    """Where the entity's name comes from, and the mentions that have it with no link needed."""
    best = best_mention(document, mentions, wordings, person)
    usable, kind = wordings[best].name.usable and best.end > best.start, wordings[best].kind
    summing = next((mention for mention in mentions if (mention.start, mention.end) in groups), None)
    if summing and not (usable and kind == Kind.NAME):
        return groups[summing.start, summing.end], {summing}
    if usable:
        name = _name_words(document, best, wordings, person)
        alike = (mention for mention in mentions if wordings[mention].kind == kind and wordings[mention].name.usable)
        words = {mention: _name_words(document, mention, wordings, person) for mention in alike}
        return best, {mention for mention, own in words.items() if own >= name or (own < name and kind == Kind.NAME)}
    if kind == Kind.PRONOUN and (label := speaker_label(document, mentions, wordings)):
        own = (mention for mention in mentions if wordings[mention].pronoun in usage.SPEAKER_PRONOUNS)
        return label, {mention for mention in own if speaker_at(document, mention.start) == label}
    return None, set()


def _name_words(document: Document, mention: Mention, wordings: Wordings, person: bool) -> set[str]:
    words = set(name_of(document, wordings[mention], person).lower().split())
    return words - english.DROPPED_IN_STRING_MATCH or words


def _chain_confidences(mentions: Sequence[Mention], anchors: set[Mention], shortcuts: Shortcuts) -> list[float | None]:
    """The product of the surest chain of links back to an anchor or, before the first anchor, on to that one."""
    first = next(index for index, mention in enumerate(mentions) if mention in anchors)
    confidences: list[float | None] = [1.0] * len(mentions)
    reached = dict.fromkeys(anchors, 1.0)
    for index, mention in enumerate(mentions[first + 1 :], start=first + 1):
        if mention not in anchors:
            confidences[index] = step = product(confidences[index - 1], mention.confidence)
            if step is not None:
                direct = (reached.get(other, 0.0) * chance for other, chance in shortcuts.get(mention, ()))
                confidences[index] = reached[mention] = max([step, *direct])
    for index in reversed(range(first)):
        confidences[index] = product(confidences[index + 1], mentions[index + 1].confidence)
    return confidences


def _agrees(form: str, usual: set[str], source: Source, wordings: Wordings) -> bool:
    pronoun = usage.SINGULAR_PRONOUNS.get(form)
    if isinstance(source, Group):
        return pronoun is None
    if isinstance(source, str):
        return pronoun in usual
    wording = wordings[source]
    if pronoun is None:  # "they" may be one person or a firm, but not one who is also "he" or "she"
        return wording.plural or (wording.name.may_be_they and usual.isdisjoint({"he", "she"}))
    # A plural name, such as "the United States", can be "it".
    if wording.plural and not (wording.kind == Kind.NAME and pronoun == "it"):
        return False
    gender = english.title_gender(wording.name.title) if pronoun != "it" else Gender.UNKNOWN
    return pronoun in usual if gender == Gender.UNKNOWN else gender == _GENDERS[pronoun]
