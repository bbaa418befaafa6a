"""Chooses the mention that an entity is named after."""

import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import dropwhile, takewhile
from operator import attrgetter

from corefnn.document import Document, Mention, Span
from corefnn.text import english
from corefnn.text.english import usage
from corefnn.text.english.people import PRONOUN_SETS, is_title, without_epithets
from corefnn.text.grammar import Kind
from corefnn.text.prose import markup_in, speaker_at, unmarked
from corefnn.text.wording import Wording

Wordings = Mapping[Mention, Wording]

_PREFERENCE = (Kind.NAME, Kind.NOMINAL, Kind.PRONOUN, Kind.OTHER)
_ARTICLES = usage.ARTICLES | {"the"}
_USUAL_DESCRIPTION = 4
"""The uses that a person's description needs to displace the first one."""


def entity_name(document: Document, mentions: Sequence[Mention], wordings: Wordings) -> str:
    """The words of its best mention or, if it has only pronouns, the label of the speaker who says "I".

    The document must have its tokens.
    """
    person = is_person(mentions, wordings)
    best = best_mention(document, mentions, wordings, person)
    if label := wordings[best].kind == Kind.PRONOUN and speaker_label(document, mentions, wordings):
        return label
    return name_of(document, wordings[best], person) if best.end > best.start else ""


def name_of(document: Document, wording: Wording, person: bool = False) -> str:
    """A mention as a name: with no aside, clause or markup, and for a person with no office before it."""
    return words_between(document, *name_span(document, wording, person))


def name_span(document: Document, wording: Wording, person: bool) -> Span:
    """The name's tokens. Taggers take "Run `make`" for a name of two words, of which only the code is one."""
    start, end = wording.name.personal if person else (wording.name.start, wording.name.end)
    if end - start == 2 and document.markup and document.tokens:
        first = document.text[slice(*document.tokens[start])]
        is_code = any(markup.reads_as.strip() for markup in markup_in(document, *document.tokens[start + 1]))
        if is_code and first.istitle() and first.lower() not in english.DETERMINERS.keys() | english.PRONOUNS.keys():
            return start + 1, end
    return start, end


def words_between(document: Document, start: int, end: int) -> str:
    """Some tokens as they are written, on one line."""
    tokens = document.tokens or ()
    return " ".join(unmarked(document, tokens[start][0], tokens[end - 1][1]).split())


def best_mention(document: Document, mentions: Sequence[Mention], wordings: Wordings, person: bool) -> Mention:
    """The commonest name, or failing that a person's usual description, the first description, or the first pronoun."""
    offices = bare_offices(mentions) if person else set()

    def rank(mention: Mention) -> tuple[bool, bool, int, bool]:
        wording = wordings[mention]
        is_predicate = wording.predicative and wording.kind == Kind.NOMINAL
        is_poor = is_predicate or wording.name.is_modifier or mention.text in ("'s", "’s")  # of "let's"
        is_usable = wording.name.usable and mention not in offices
        return mention.start == mention.end, not is_usable, _PREFERENCE.index(wording.kind), is_poor

    top = min(map(rank, mentions))
    best = [mention for mention in mentions if rank(mention) == top]
    kind = wordings[best[0]].kind
    if kind not in (Kind.NAME, Kind.NOMINAL) or len(best) == 1:
        return best[0]
    names = [name_of(document, wordings[mention], person).lower() for mention in best]
    stems = [name.removeprefix("the ") for name in names]
    chosen, uses = Counter(stems).most_common(1)[0]
    is_usual = person and uses >= _USUAL_DESCRIPTION and uses > 2 * stems.count(stems[0])
    if kind == Kind.NOMINAL and not is_usual:
        chosen = stems[0]
    # Headlines and compounds drop articles, so one use in three is enough to show that it has one.
    with_article = [mention for mention, name in zip(best, names, strict=True) if name == f"the {chosen}"]
    bare = [mention for mention, name in zip(best, names, strict=True) if name == chosen]
    whole = [
        mention for mention in with_article if not wordings[mention].name.is_modifier
    ]  # not "the Rust" of "the Rust book"
    return (whole if 2 * len(whole) >= len(bare) > 0 else bare or with_article)[0]


def bare_offices(mentions: Sequence[Mention]) -> set[Mention]:
    """A person's mentions that only look like names, as a headline's "Gunman" does beside "a gunman"."""
    edges = [(mention, words[0].lower(), words[-1]) for mention in mentions if (words := mention.text.split())]
    nouns = {last for _, first, last in edges if first in _ARTICLES and last.islower()}
    return {
        mention
        for mention, first, last in edges
        if last.lower() in nouns and not (last.islower() or first in _ARTICLES or english.first_name_gender(first))
    }


def usual_pronouns(mentions: Sequence[Mention], wordings: Wordings) -> set[str]:
    """Whichever of "he", "she" and "it" the entity has most often; several if they tie."""
    forms = (wordings[mention].pronoun for mention in mentions)
    counts = Counter(usage.SINGULAR_PRONOUNS[form] for form in forms if form in usage.SINGULAR_PRONOUNS)
    return {pronoun for pronoun, count in counts.items() if count == max(counts.values())}


def aliases(document: Document, mentions: Sequence[Mention], wordings: Wordings) -> tuple[str, ...]:
    """Its distinct names, the commonest first, less such words around them as "poor" and "herself"."""
    names: Counter[str] = Counter()
    person = is_person(mentions, wordings)
    for wording in (wordings[mention] for mention in mentions if mention.end > mention.start):
        if wording.kind == Kind.NAME:
            words = name_of(document, wording).split()
            words = _one_persons(without_epithets(words)) if person else words
            capitalized = [place for place, word in enumerate(words) if not word.islower()] or [0, len(words)]
            names[unicodedata.normalize("NFC", " ".join(words[capitalized[0] : capitalized[-1] + 1]))] += 1
    # A tagger takes some titles and descriptions for names: "Madam", "her brother".
    proper = [name for name, _ in names.most_common() if not is_title(name)]
    in_capitals = {name.upper() for name in proper if not name.isupper()}  # as a letter is signed
    return tuple([name for name in proper if not name.islower() and name not in in_capitals] or proper)


def _one_persons(words: list[str]) -> list[str]:
    """A span that starts too early or runs on has one person's name in it: "Ida's eyes", "Ida and Ruth"."""
    own = []
    for word in takewhile(lambda word: word != "and", dropwhile(lambda word: not any(map(str.isalnum, word)), words)):
        own.append(word.removesuffix("'s").removesuffix("’s"))
        if own[-1] != word:
            break
    return own or words


def commonest_pronouns(mentions: Sequence[Mention], wordings: Wordings) -> str | None:
    """Whichever of "he", "she", "it" and "they" the text uses most for it."""
    forms = (wordings[mention].pronoun for mention in mentions)
    counts = Counter(PRONOUN_SETS[form] for form in forms if form in PRONOUN_SETS)
    return counts.most_common(1)[0][0] if counts else None


def is_person(mentions: Sequence[Mention], wordings: Wordings) -> bool:
    """Whether it is mostly "he" or "she" or, with no such pronoun, has a title and is also called by its surname."""
    if usual := usual_pronouns(mentions, wordings):
        return not usual.isdisjoint({"he", "she"})
    surnames = {mention.text.rpartition(" ")[2] for mention in mentions if wordings[mention].name.title}
    return any(mention.text in surnames for mention in mentions)


def speaker_label(document: Document, mentions: Sequence[Mention], wordings: Wordings) -> str | None:
    """The label that the turns most often give the entity."""
    labels = Counter(label for mention in mentions if (label := label_at(document, mention, wordings[mention])))
    return labels.most_common(1)[0][0] if labels else None


def label_at(document: Document, mention: Mention, wording: Wording) -> str | None:
    """The speaker of an "I", or the addressee of a "you" where the format names one."""
    if wording.pronoun in usage.SPEAKER_PRONOUNS:
        return speaker_at(document, mention.start)
    if wording.pronoun in usage.ADDRESSEE_PRONOUNS and speaker_at(document, mention.start) is not None:
        return document.turns[bisect_right(document.turns, mention.start, key=attrgetter("start")) - 1].addressee
    return None
