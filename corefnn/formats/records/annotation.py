"""A record's entities, mentions, quotations and groups, checked against its text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from corefnn.document import Document, Entity, Group, Mention, Quotation, Span
from corefnn.errors import CorefnnError
from corefnn.formats.building import annotate, brief
from corefnn.formats.records.fields import Record, as_list, has_span, is_list, is_pair

_PairReader = Callable[[Any, str], Mention]
"""Takes a pair of numbers from ``clusters`` or ``mentions``, and the name of its field for messages."""
_IF_EDITED = "; if the text was edited, remove the record's 'entities', or pass --text-field"


def annotated(document: Document, record: Record, place: str) -> Document:
    """``record`` has none of the user's own fields: whatever has one of our names is annotation."""

    def items(name: str) -> Sequence[Any]:
        return as_list(record.get(name) or (), repr(name), place)

    has_entities = record.get("entities") is not None
    clusters = [] if has_entities else [as_list(item, "each cluster", place) for item in items("clusters")]
    mention_of = _pair_reader(document, record, clusters, place)
    entities = [_entity(document, item, place) for item in items("entities")]
    entities += [Entity(tuple(mention_of(pair, "clusters") for pair in cluster)) for cluster in clusters]
    if has_entities or record.get("clusters") is not None:
        document = annotate(document, entities)
    if record.get("mentions") is not None:
        given = [mention_of(pair, "mentions") for pair in items("mentions")]
        document = replace(document, mentions=tuple(sorted({*(document.mentions or ()), *given})))
    if singletons := tuple(_entity(document, item, place) for item in items("named_singletons")):
        document = replace(document, named_singletons=singletons)
    if record.get("groups") is not None:
        document = replace(document, groups=tuple(_group(document, item, place) for item in items("groups")))

    if record.get("quotations") is not None:
        quotations = [_quotation(document, item, place) for item in items("quotations")]
    elif not has_entities and record.get("clusters") is not None and _are_quotes(record.get("quotes")):
        quotations = [_from_quote(quote, mention_of(quote["span"], "quotes")) for quote in record["quotes"]]
    else:
        return document
    return replace(document, quotations=_with_speakers(quotations, entities, document, place))


def _entity(document: Document, item: Any, place: str) -> Entity:
    if not (isinstance(item, Mapping) and is_list(item.get("mentions"))):
        raise CorefnnError(f"{place}: each of 'entities' must have 'mentions', unlike {brief(item)}")
    where = f"{place}: an entity"
    aliases = as_list(item.get("aliases") or (), "'aliases'", place)
    if not all(isinstance(alias, str) for alias in aliases):
        raise CorefnnError(f"{where} has 'aliases' that aren't strings")
    return Entity(
        tuple(_mention(document, mention, place) for mention in item["mentions"]),
        _string(item, "name", where) or "",
        _string(item, "type", where),
        aliases=tuple(aliases),
        pronouns=_string(item, "pronouns", where),
    )


def _mention(document: Document, item: Any, place: str) -> Mention:
    if not has_span(item):
        raise CorefnnError(f"{place}: each mention must have an integer 'start' and 'end', unlike {brief(item)}")
    start, end, head = item["start"], item["end"], item.get("head")
    gaps = as_list(item.get("gaps") or (), "'gaps'", place)
    empty_nodes = tuple(map(str, as_list(item.get("empty_nodes") or (), "'empty_nodes'", place)))
    where = f"{place}: the mention from {start} to {end}"
    if not 0 <= start <= end <= len(document.text) or (start == end and not empty_nodes):
        raise CorefnnError(f"{where} is not a [start, end) of the {len(document.text)} characters{_IF_EDITED}")
    if item.get("text") not in (None, document.text[start:end]):
        found, expected = brief(document.text[start:end]), brief(item["text"])
        raise CorefnnError(f"{where} is {found}, not {expected}{_IF_EDITED}")
    if not all(map(is_pair, gaps)) or (edges := [start, *(i for gap in gaps for i in gap), end]) != sorted(edges):
        raise CorefnnError(f"{where} has 'gaps' that aren't spans inside it, in order")
    if head is not None and not (is_pair(head) and 0 <= head[0] <= head[1] <= len(document.text)):
        raise CorefnnError(f"{where} has a 'head' that isn't a span of the text")
    mention = document.mention(start, end, head=head and (head[0], head[1]), confidence=_confidence(item, where))
    if document.tokens is None and is_pair(tokens := [item.get("token_start"), item.get("token_end")]):
        mention = replace(mention, token_start=tokens[0], token_end=tokens[1])  # those of the engine that found it
    speaker = _string(item, "speaker", where)
    return replace(mention, gaps=tuple((a, b) for a, b in gaps), empty_nodes=empty_nodes, speaker=speaker)


def _quotation(document: Document, item: Any, place: str) -> Quotation:
    start, end = _span(document, item, "quotations", place)
    where = f"{place}: the quotation from {start} to {end}"
    return Quotation(start, end, item.get("speaker"), _string(item, "speaker_name", where), _confidence(item, where))


def _are_quotes(value: Any) -> bool:
    """Whether a field is LitBank's quotations: each has a ``span``, and its speaker's ``cluster``."""
    return is_list(value) and all(isinstance(quote, Mapping) and {"span", "cluster"} <= quote.keys() for quote in value)


def _from_quote(quote: Record, span: Mention) -> Quotation:
    name = quote.get("speaker")
    return Quotation(span.start, span.end, quote["cluster"], name if isinstance(name, str) else None)


def _with_speakers(
    quotations: list[Quotation], listed: list[Entity], document: Document, place: str
) -> tuple[Quotation, ...]:
    """The quotations in text order. Speakers index the entities as the record lists them, and then as we sort them."""
    position = {frozenset(entity.mentions): index for index, entity in enumerate(document.entities or ())}
    sorted_index = [position.get(frozenset(entity.mentions)) for entity in listed]
    for quotation in quotations:
        if not (quotation.speaker is None or (type(quotation.speaker) is int and 0 <= quotation.speaker < len(listed))):
            speaker = brief(quotation.speaker)
            raise CorefnnError(f"{place}: a quotation's speaker, {speaker}, is none of the {len(listed)} entities")
    moved = (each if each.speaker is None else replace(each, speaker=sorted_index[each.speaker]) for each in quotations)
    return tuple(sorted(moved, key=lambda quotation: quotation.start))


def _group(document: Document, item: Any, place: str) -> Group:
    start, end = _span(document, item, "groups", place)
    members = as_list(item.get("members"), "a group's 'members'", place)
    return Group(start, end, tuple(_span(document, member, "members", place) for member in members))


def _span(document: Document, item: Any, name: str, place: str) -> Span:
    pair: Any = [item["start"], item["end"]] if has_span(item) else item if name == "members" else ()
    if not (is_pair(pair) and 0 <= pair[0] <= pair[1] <= len(document.text)):
        size = len(document.text)
        raise CorefnnError(f"{place}: {brief(item)} in {name!r} is not a start and an end in the {size} characters")
    return pair[0], pair[1]


def _string(item: Record, name: str, where: str) -> str | None:
    if not isinstance(value := item.get(name), str | None):
        raise CorefnnError(f"{where} has a {name!r} that isn't a string")
    return value


def _confidence(item: Record, where: str) -> float | None:
    confidence = item.get("confidence")
    if confidence is not None and not (isinstance(confidence, int | float) and 0 <= confidence <= 1):
        raise CorefnnError(f"{where} has a 'confidence' that isn't from 0 to 1")
    return confidence


def _pair_reader(document: Document, record: Record, clusters: Sequence[Sequence[Any]], place: str) -> _PairReader:
    """Pairs count tokens if the record has words. With a text too, it may be fastcoref's, and count characters."""
    pairs = [*(pair for cluster in clusters for pair in cluster), *(record.get("mentions") or ())]
    in_characters = document.tokens is None
    if document.tokens and record.get("text") is not None and _fall_on_words(document, pairs):
        in_characters = any(last >= len(document.tokens) for _, last in pairs)
        # We add a text to the records that we write, and their pairs go on counting tokens.
        has_our_text = not clusters and document.text.split() == document.words
        if not (in_characters or has_our_text or record.get("entities") is not None):
            as_characters, as_tokens = (read(document, pairs[0], "", place).text for read in (_characters, _tokens))
            raise CorefnnError(
                f"{place}: {brief(pairs[0])} could count characters ({brief(as_characters)}) or tokens "
                f"({brief(as_tokens)}); pass --text-field text for characters, or remove 'text' for tokens"
            )
    read = _characters if in_characters else _tokens
    return lambda pair, name: read(document, pair, name, place)


def _fall_on_words(document: Document, pairs: Sequence[Any]) -> bool:
    if not (pairs and all(map(is_pair, pairs))):
        return False
    starts, ends = map(set, zip(*document.tokens or (), strict=True))
    return all(start < end and start in starts and end in ends for start, end in pairs)


def _characters(document: Document, pair: Any, name: str, place: str) -> Mention:
    start, end = _integers(pair, name, place)
    if not 0 <= start < end <= len(document.text):
        size = len(document.text)
        raise CorefnnError(f"{place}: {brief(pair)} in {name!r} is not a [start, end) of the {size} characters")
    return document.mention(start, end)


def _tokens(document: Document, pair: Any, name: str, place: str) -> Mention:
    (first, last), tokens = _integers(pair, name, place), document.tokens or ()
    if not 0 <= first <= last < len(tokens):
        raise CorefnnError(f"{place}: {brief(pair)} in {name!r} is not a [first, last] of the {len(tokens)} tokens")
    return document.mention(tokens[first][0], tokens[last][1])


def _integers(pair: Any, name: str, place: str) -> Sequence[int]:
    if not is_pair(pair):
        raise CorefnnError(f"{place}: a span in {name!r} must be two integers, not {brief(pair)}")
    return pair
