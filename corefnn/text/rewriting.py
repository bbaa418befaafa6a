"""Names entities, and rewrites a text with those names in place of pronouns."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from operator import attrgetter

from corefnn.document import Document, Mention
from corefnn.text.grammar import Kind
from corefnn.text.wording import Wording, inflect

_PREFERENCE = (Kind.NAME, Kind.NOMINAL, Kind.PRONOUN, Kind.OTHER)
_DEEPEST_NESTING = 4


def name_of(text: str, mention: Mention, wording: Wording) -> str:
    return " ".join(text[mention.start : wording.name_end].split())


def best_mention(text: str, mentions: Sequence[Mention], wordings: Mapping[Mention, Wording]) -> Mention:
    """The commonest name, or failing that the first description, or the first pronoun."""
    kind = min((wordings[mention].kind for mention in mentions), key=_PREFERENCE.index)
    best = [mention for mention in mentions if wordings[mention].kind == kind]
    if kind != Kind.NAME or len(best) == 1:
        return best[0]
    names = [name_of(text, mention, wordings[mention]) for mention in best]
    return best[names.index(Counter(names).most_common(1)[0][0])]


def rewrite(
    document: Document, wordings: Mapping[Mention, Wording], *, all_mentions: bool, min_confidence: float
) -> str:
    text = document.text
    apostrophe = "’" if text.count("’") > text.count("'") else "'"
    sources: dict[Mention, Mention] = {}
    for entity in document.entities or ():
        source = best_mention(text, entity.mentions, wordings)
        if wordings[source].kind not in (Kind.NAME, Kind.NOMINAL):
            continue
        name = name_of(text, source, wordings[source]).lower()
        for mention in entity.mentions:
            wording = wordings[mention]
            wanted = wording.third_person_pronoun or (all_mentions and name_of(text, mention, wording).lower() != name)
            apart = mention.end <= source.start or wordings[source].name_end <= mention.start
            # A first mention has no link of its own; the next one's link is what ties it in.
            confidence = (
                entity.mentions[1].confidence
                if mention is entity.mentions[0] and len(entity.mentions) > 1
                else mention.confidence
            )
            if wanted and apart and wording.replaceable and not mention.gaps and (confidence or 0) >= min_confidence:
                sources[mention] = source
    targets = sorted(sources, key=lambda mention: (mention.start, -mention.end))
    openings = {target.start: sources[target] for target in targets}

    def render(start: int, end: int, within: tuple[Mention, ...]) -> str:
        """A stretch with its outermost targets replaced. A name may hold targets too: "his dentist"."""
        pieces, done = [], start
        first, last = (bisect_left(targets, edge, key=attrgetter("start")) for edge in (start, end))
        for target in targets[first:last]:
            source = sources[target]
            if target.start < done or target.end > end or source in within or len(within) > _DEEPEST_NESTING:
                continue
            name = " ".join(render(source.start, wordings[source].name_end, (*within, source)).split())
            # A name that begins with a replaced word takes its capital from the replacement.
            opening = openings.get(source.start, source)
            named = wordings[source]._replace(keeps_capital=wordings[opening].keeps_capital)
            phrase = inflect(name, named, wordings[target], apostrophe)
            shouted = wordings[target].third_person_pronoun and target.text.isupper()
            pieces += [text[done : target.start], phrase.upper() if shouted else phrase]
            done = max(target.end, wordings[target].clitic_end)
        return "".join([*pieces, text[done:end]])

    return render(0, len(text), ())
