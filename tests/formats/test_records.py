"""The fields of records: ours, the user's and those of other toolkits."""

import json
import warnings
from dataclasses import replace

import pytest

from corefnn import Resolver
from corefnn.document import Document, Entity, Group, Quotation, Turn
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats import from_record, to_record
from tests.formats.samples import VTT, texts, written
from tests.stand_in import StandIn

TEXT = "Noor left. She ran."


def answered(document):
    return replace(document, entities=(Entity((document.mention(0, 4), document.mention(11, 14)), "Noor"),))


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def story():
    document = Document("d", 'Ruta met Bo. "We left," she said.')
    ruta = Entity((replace(document.mention(0, 4), speaker="A"),), "Ruta", "person", aliases=("Ruta",), pronouns="she")
    return replace(
        document,
        entities=(ruta,),
        mentions=ruta.mentions,
        quotations=(Quotation(13, 23, 0, "Ruta", 0.8),),
        groups=(Group(14, 16, ((0, 4), (9, 11))),),
    )


def test_quotations_groups_and_descriptions_read_back(story, load):
    (again,) = load(written([story], "jsonl"), "jsonl")
    (entity,) = again.entities
    assert again == story
    assert (entity.aliases, entity.pronouns, entity.mentions[0].speaker) == (("Ruta",), "she", "A")
    assert to_record(again) == to_record(story)
    assert to_record(story)["groups"] == [{"start": 14, "end": 16, "members": [[0, 4], [9, 11]]}]


@pytest.mark.parametrize("format", ["text", "conll", "conllu", "csv"])
def test_other_formats_say_what_they_drop(story, format):
    with warnings.catch_warnings(record=True, action="always") as caught:
        written([story], format)
    said = " ".join(str(warning.message) for warning in caught)
    assert "quotations" in said and "split antecedents" in said
    assert "aliases" not in said  # like its name, they only sum up an entity's mentions


def test_a_new_answer_replaces_all_of_the_old_one(story):
    record = to_record(story) | {"rewritten": "old", "edits": [], "url": "u"}
    document = replace(from_record(record, "d"), entities=(), quotations=None, groups=None)
    assert to_record(document) == {"id": "d", "text": story.text, "url": "u", "entities": []}


def test_litbank_s_quotes_follow_their_speakers_when_entities_are_sorted():
    quotes = [{"span": [1, 2], "speaker": "Bo-2", "cluster": 0}]
    document = from_record({"tokens": ["Al", "“", "Hi", "Bo"], "clusters": [[[3, 3]], [[0, 0]]], "quotes": quotes}, "d")
    assert (texts(document), document.quotations) == ([["Al"], ["Bo"]], (Quotation(3, 7, 1, "Bo-2"),))
    assert from_record(to_record(document), "d").quotations == document.quotations


@pytest.mark.parametrize(
    "own",
    [
        {"entities": {"hashtags": []}},
        {"entities": [[0, 4, "PERSON"]]},
        {"entities": [{"name": "Noor", "mentions": [{"text": {"content": "Noor"}}]}]},
        {"entities": "Noor"},
        {"mentions": ["@noor"]},
        {"clusters": [3, 5]},
        {"clusters": [["Noor", "She"]]},
        {"groups": ["admin"]},
        {"quotations": [{"start": 0, "end": 4, "speaker": "Noor"}]},
    ],
    ids=str,
)
def test_a_user_s_field_of_our_name_is_kept_and_ours_are_nested(own):
    document = from_record({"text": TEXT, **own}, "d")
    assert document.entities is document.mentions is document.quotations is document.groups is None
    record = to_record(answered(document))
    assert record == {"id": "d", "text": TEXT, **own, "coref": record["coref"]}
    again = from_record(record, "d")
    assert (texts(again), to_record(again)) == ([["Noor", "She"]], record)
    assert to_record(replace(again, entities=())) == record | {"coref": {"entities": []}}


def test_an_empty_list_is_the_user_s_once_the_field_has_been(load):
    _, second = load(lines({"text": TEXT, "entities": [[0, 4, "PER"]]}, {"text": TEXT, "entities": []}), "jsonl")
    record = to_record(answered(second))
    assert (record["entities"], len(record["coref"]["entities"])) == ([], 1)


def test_a_user_s_coref_field_is_never_replaced():
    assert to_record(answered(from_record({"text": TEXT, "coref": True}, "d")))["coref"] is True
    with pytest.raises(CorefnnError, match="has its own 'coref'"):
        to_record(answered(from_record({"text": TEXT, "coref": True, "entities": 3}, "d")))


def test_other_fields_for_the_text_and_the_id():
    given = {"id": 1, "text": "a summary", "key": "k", "body": TEXT}
    record = to_record(answered(from_record(given, "d", text_field="body", id_field="key")))
    assert record == given | {"coref": record["coref"]}
    again = from_record(record, "d")
    assert (again.id, again.text, texts(again), to_record(again)) == ("k", TEXT, [["Noor", "She"]], record)
    with pytest.raises(CorefnnError, match="'bod', but the fields are 'id', 'text', 'key', 'body'"):
        from_record(given, "d", text_field="bod")


@pytest.mark.parametrize(
    "other", [{"sentences": ["Noor left.", "She ran."]}, {"tokens": [101, 7]}, {"turns": [1]}, {"messages": ["hi"]}]
)
def test_beside_a_text_a_field_that_holds_no_words_is_just_kept(other):
    document = from_record({"text": TEXT, **other}, "d")
    assert (document.tokens, to_record(document)) == (None, {"id": "d", "text": TEXT, **other})


def test_chat_messages_are_turns():
    messages = [
        {"role": "user", "content": [{"type": "text", "text": "I left."}, {"type": "image_url", "image_url": "u"}]},
        {"role": "assistant", "content": None, "tool_calls": []},
        {"role": "user", "name": "Bo", "content": "Me too."},
    ]
    document = from_record({"messages": messages}, "d")
    assert (document.text, document.turns) == ("I left.\n\nMe too.", (Turn(0, 7, "user"), Turn(9, 16, "Bo")))
    assert from_record(to_record(document), "d") == document


def test_a_record_remembers_its_text_s_format(load):
    (document,) = load(VTT, "vtt")
    assert load(written([document], "jsonl"), "jsonl") == [document]
    with pytest.raises(CorefnnError, match=r"sample\.jsonl:1: document 'a', line 1 of its text: the cue"):
        load(lines({"id": "a", "text": TEXT}), "jsonl", text_format="srt")


WORDS = ["Noor", "Kel", "left", ".", "She", "ran"]
DIALECTS = {
    "e2e": {"sentences": [WORDS[:4], WORDS[4:]], "clusters": [[[2, 2]]], "predicted_clusters": [[[0, 1], [4, 4]]]},
    "bert": {
        "sentences": [["[CLS]", "No", "##or", "Kel", "left", "[SEP]"], ["[CLS]", ".", "She", "ran", "[SEP]"]],
        "speakers": [["[SPL]", *"----", "[SPL]"], ["[SPL]", *"---", "[SPL]"]],
        "subtoken_map": [0, 0, 0, 1, 2, 2, 3, 3, 4, 5, 5],
        "sentence_map": [0] * 8 + [1] * 3,
        "clusters": [[[1, 3], [8, 8]]],
    },
    "bert with no map": {
        "sentences": [["[CLS]", "No", "##or", "Kel", "left", ".", "[SEP]"], ["[CLS]", "She", "ran", "[SEP]"]],
        "clusters": [[[1, 3], [8, 8]]],
    },
    "sentencepiece": {
        "sentences": [["▁No", "or", "▁Kel", "▁left", "▁."], ["▁She", "▁ran"]],
        "clusters": [[[0, 2], [5, 5]]],
    },
    "wl-coref": {
        "document_id": "p",
        "cased_words": WORDS,
        "sent_id": [0, 0, 0, 0, 1, 1],
        "clusters": [[[0, 2], [4, 5]]],
    },
    "preco": {"sentences": [WORDS[:4], [" "], WORDS[4:]], "mention_clusters": [[[0, 0, 2], [2, 0, 1]]]},
    "fastcoref": {
        "text": "Noor Kel left. She ran",
        "sentences": [WORDS[:4], WORDS[4:]],
        "clusters": [[[0, 8], [15, 18]]],
    },
}


@pytest.mark.parametrize("record", DIALECTS.values(), ids=DIALECTS)
def test_other_toolkits_records(record):
    document = from_record(record, "d")
    assert (document.words, document.sentences, document.turns) == (WORDS, (0, 4), ())
    assert texts(document) == [["Noor Kel", "She"]]
    again = from_record(to_record(document), "d")
    assert (again.id, again.tokens, texts(again)) == (document.id, document.tokens, texts(document))


@pytest.mark.parametrize(
    "record",
    [
        DIALECTS["e2e"],
        {"cased_words": WORDS, "span_clusters": [[[2, 3]]], "predicted_clusters": [[[0, 2], [4, 5]]]},
        {"sentences": [WORDS], "mention_clusters": [[[0, 2, 3]]], "predicted_clusters": [[[0, 0, 2], [0, 4, 5]]]},
    ],
    ids=["e2e", "wl-coref", "preco"],
)
def test_a_key_is_the_annotation_and_a_response_the_predictions(load, record):
    assert texts(load(lines(record), "jsonl", as_key=True)[0]) == [["left"]]
    assert texts(load(lines(record), "jsonl")[0]) == [["Noor Kel", "She"]]


def test_spans_that_could_count_characters_or_tokens_are_refused():
    record = {"text": "Al ran a b c", "tokens": ["Al", "ran", "a", "b", "c"], "clusters": [[[0, 2]]]}
    with pytest.raises(CorefnnError, match=r"could count characters \('Al'\) or tokens \('Al ran a'\)"):
        from_record(record, "d")
    assert texts(from_record(record, "d", text_field="text")) == [["Al"]]


@pytest.mark.parametrize("format", ["text", "conll", "conllu", "csv"])
def test_a_null_character_is_refused_where_it_would_not_read_back(format):
    with pytest.raises(CorefnnError, match="'d' has a null character"):
        written([Document("d", "a\0")], format)


def test_speakers_that_no_field_can_hold_are_reported():
    with pytest.warns(CorefnnWarning, match="speakers whose turns"):
        written([Document("d", "a b", turns=(Turn(0, 1, "A"),))], "jsonl")


@pytest.mark.parametrize("format", [None, "markdown"])
def test_a_chat_s_tools_are_neither_read_nor_rewritten(format):
    messages = [
        {"role": "system", "content": "You help."},
        {"role": "user", "content": "Ida left."},
        {"type": "function_call", "name": "find", "arguments": "{}"},
        {"type": "function_call_output", "output": "Eve"},
        {"role": "tool", "name": "find", "content": '{"Eve": "she ran"}'},
        {"role": "function", "content": {"Eve": "she"}},
        {"role": "assistant", "name": "Max", "content": "so she did."},
    ]
    result = Resolver(StandIn())({"messages": messages}, format=format)
    assert result.rewrite(careful=False) == result.text.replace("so she", "so Ida") and "she ran" in result.text
    pairs = [(turn.speaker, turn.addressee) for turn in result.document.turns]
    assert pairs == [("system", "Max"), ("user", "Max"), ("Max", "user")]
    assert from_record(to_record(result), "1").prose == result.document.prose


def test_named_singletons_read_back_and_are_not_kept_once_stale():
    mention = {"text": "Noor", "start": 0, "end": 4, "token_start": None, "token_end": None, "confidence": None}
    singletons = [{"name": "Noor", "aliases": ["Noor"], "mentions": [mention]}]
    record = {"id": "d", "text": "Noor left.", "entities": [], "named_singletons": singletons}
    document = from_record(record, "d")
    assert document.entities == () and document.named_singletons[0].aliases == ("Noor",)
    assert to_record(replace(document, source=None)) == record
    assert "named_singletons" not in to_record(document.question(given=False))
