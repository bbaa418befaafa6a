"""Other toolkits' records, put into our ``sentences``, ``speakers`` and ``clusters``."""

from collections.abc import Callable, Sequence
from itertools import accumulate, groupby
from typing import Any

from corefnn.errors import CorefnnError
from corefnn.formats.building import brief
from corefnn.formats.records.fields import Record, as_list, is_list, is_pair
from corefnn.support.migrations import has_subwords_as_words

_PREDICTIONS = ("predicted_clusters", "pred_clusters")
_ANNOTATIONS = ("clusters", "span_clusters", "mention_clusters")
_SPECIAL_SUBWORDS = ("[CLS]", "[SEP]", "[PAD]", "<s>", "</s>", "<pad>")
_WORD_STARTS = ("▁", "Ġ")

Word = tuple[object, str, object]
"""Its sentence's label, its characters and its speaker."""


def standardized(record: Record, place: str, as_key: bool) -> Record:
    """The record in our terms. A system's output may hold both its predictions and a copy of the key."""
    predicted = None if as_key and _is_annotated(record) else _predictions_field(record)
    if predicted:
        record = {**record, "clusters": record[predicted]}
    if is_list(record.get("cased_words")) and record.get("sentences") is None:
        return _from_wl_coref(record, place, is_predicted=bool(predicted))
    sentences = record.get("sentences")
    if not (sentences and is_list(sentences) and all(_are_strings(sentence) for sentence in sentences)):
        return record
    if is_list(record.get("mention_clusters")):
        return _from_preco(record, place, predicted or "mention_clusters")
    first = sentences[0][0] if sentences[0] else ""
    is_subwords = first in _SPECIAL_SUBWORDS or first.startswith("▁") or is_list(record.get("subtoken_map"))
    return _from_subwords(record, place) if is_subwords and not has_subwords_as_words(record) else record


def unread_predictions(record: Record) -> str | None:
    """A field that may be meant as a system's predictions, in a record that is read by its annotation instead."""
    if not _is_annotated(record) or _predictions_field(record):
        return None
    others = (name for name in record if name not in _ANNOTATIONS)
    return next((name for name in others if name in _PREDICTIONS or _are_clusters(record[name])), None)


def _predictions_field(record: Record) -> str | None:
    return next((name for name in _PREDICTIONS if is_list(record.get(name))), None)


def _is_annotated(record: Record) -> bool:
    return any(record.get(name) is not None for name in _ANNOTATIONS)


def _are_clusters(value: Any) -> bool:
    return is_list(value) and any(value) and all(is_list(spans) and all(map(is_pair, spans)) for spans in value)


def _from_wl_coref(record: Record, place: str, is_predicted: bool) -> Record:
    """One list of words with each one's sentence number, and half-open spans."""
    words = record["cased_words"]
    sentences, speakers = (_per_word(record, name, len(words), place) for name in ("sent_id", "speaker"))
    clusters = record.get("clusters")
    if not is_predicted and record.get("span_clusters") is not None:
        clusters = record["span_clusters"]
    name, part = record.get("document_id"), record.get("part_id")
    id = record.get("id") or record.get("doc_key") or (f"{name}_{part}" if name and part else name)
    clusters = _moved(clusters, place, lambda span: [span[0], span[1] - 1] if is_pair(span) else span)
    return {
        **record,
        "id": id,
        "clusters": clusters,
        **_by_sentence(list(zip(sentences, words, speakers, strict=True))),
    }


def _from_preco(record: Record, place: str, field: str) -> Record:
    """Spans are a sentence and a half-open range in it, and a sentence of one blank parts paragraphs."""
    sentences = record["sentences"]
    offsets = [0, *accumulate(map(len, sentences))]
    words_before = [0, *accumulate(bool(word.strip()) for word in _flat(sentences))]

    def move(span: Any) -> list[int]:
        is_triple = is_list(span) and len(span) == 3 and all(type(number) is int for number in span)
        if not (is_triple and 0 <= span[0] < len(sentences) and 0 <= span[1] < span[2] <= len(sentences[span[0]])):
            raise CorefnnError(f"{place}: {brief(span)} in {field!r} is not a [sentence, start, end)")
        return [words_before[offsets[span[0]] + span[1]], words_before[offsets[span[0]] + span[2]] - 1]

    kept = [[word for word in sentence if word.strip()] for sentence in sentences]
    return {**record, "sentences": kept, "clusters": _moved(record[field], place, move)}


def _from_subwords(record: Record, place: str) -> Record:
    """BERT-style segments of subwords, whose spans count subwords. ``subtoken_map`` gives each one's word."""
    subwords = _flat(record["sentences"])
    if any(subword.startswith("Ġ") for subword in subwords):
        raise CorefnnError(f"{place}: 'sentences' holds byte-level subwords, such as 'Ġthe'; give whole words")
    has_starts = any(subword.startswith(_WORD_STARTS) for subword in subwords)
    segments = [number for number, segment in enumerate(record["sentences"]) for _ in segment]
    sentences = _per_word(record, "sentence_map", len(subwords), place) if record.get("sentence_map") else segments
    owners, speakers = (_per_word(record, name, len(subwords), place) for name in ("subtoken_map", "speakers"))
    words: list[Word] = []
    word_of: list[int] = []
    for index, subword in enumerate(subwords):
        if subword not in _SPECIAL_SUBWORDS:
            if owners[index] is not None:
                continues = index > 0 and owners[index] == owners[index - 1]
            else:
                continues = not subword.startswith(_WORD_STARTS) if has_starts else subword.startswith("##")
            if continues and words and subwords[index - 1] not in _SPECIAL_SUBWORDS:
                words[-1] = (words[-1][0], words[-1][1] + subword.removeprefix("##"), words[-1][2])
            else:
                words.append((sentences[index], subword.removeprefix("▁"), speakers[index]))
        word_of.append(max(len(words) - 1, 0))

    def move(span: Any) -> list[int]:
        if not (is_pair(span) and 0 <= span[0] <= span[1] < len(subwords)):
            raise CorefnnError(f"{place}: {brief(span)} is not a [first, last] of the {len(subwords)} subwords")
        return [word_of[span[0]], word_of[span[1]]]

    mentions = None if record.get("mentions") is None else list(map(move, record["mentions"]))
    return {
        **record,
        "clusters": _moved(record.get("clusters"), place, move),
        "mentions": mentions,
        **_by_sentence(words),
    }


def _per_word(record: Record, name: str, length: int, place: str) -> Sequence[Any]:
    """A field with one value for each word, perhaps in a list for each segment."""
    values = as_list(record.get(name) or [None] * length, repr(name), place)
    values = _flat(values) if all(map(is_list, values)) else values
    if len(values) != length:
        raise CorefnnError(f"{place}: {name!r} has {len(values)} values for {length} tokens")
    return values


def _by_sentence(words: Sequence[Word]) -> Record:
    sentences = [list(run) for _, run in groupby(words, key=lambda word: word[0])]
    return {
        "sentences": [[word for _, word, _ in sentence] for sentence in sentences],
        "speakers": [[speaker for _, _, speaker in sentence] for sentence in sentences],
    }


def _moved(clusters: Any, place: str, move: Callable[[Any], Any]) -> list[list[Any]] | None:
    if clusters is None:
        return None
    return [list(map(move, as_list(item, "each cluster", place))) for item in as_list(clusters, "'clusters'", place)]


def _are_strings(value: Any) -> bool:
    return is_list(value) and all(isinstance(item, str) for item in value)


def _flat(lists: Sequence[Sequence[Any]]) -> list[Any]:
    return [item for items in lists for item in items]
