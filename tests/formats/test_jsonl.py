import json
from dataclasses import replace
from pathlib import Path

import pytest

from corefnn.document import Document, Turn
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats import from_record, from_words, read, to_record
from tests.formats.samples import CONLLU, JSONL, resolved, texts, written


def test_the_first_release_s_output_reads():
    gate, call, empty = read(Path(__file__).parents[1] / "fixtures" / "output-v1.jsonl")
    assert (texts(gate), gate.tokens, gate.mentions[1].confidence) == ([["Noor", "She"]], None, 0.97)
    assert (texts(call), call.words, call.entities[0].type) == ([["I", "You"]], ["I", "rang", "You", "did"], "person")
    assert empty.entities == ()


def test_each_kind_of_record(load):
    text, words, turns, _ = load(JSONL, "jsonlines")
    assert (text.id, text.tokens, texts(text)) == ("5", None, [["Lio", "He"]])
    assert (words.id, words.sentences, texts(words)) == ("sample-2", (0, 2), [["I", "You"]])
    assert (turns.text, turns.turns) == ("Hi, Zoë.\nMe?", (Turn(0, 8, "A"), Turn(9, 12, "B")))
    assert (turns.entities, [mention.text for mention in turns.mentions]) == (None, ["Me"])


def test_tokens_alone_leave_the_sentences_open():
    document = from_record({"doc_key": "k", "tokens": ["a", "b"], "genre": "chat"}, "d")
    assert (document.id, document.words, document.sentences, document.genre) == ("k", ["a", "b"], None, "chat")


@pytest.mark.parametrize("speakers", [["A", "B"], [["A", "A"], ["B"]], ["A", "A", "B"]])
def test_speakers_by_sentence_or_by_token(speakers):
    assert from_words("d", [["a", "b"], ["c"]], speakers).turns == (Turn(0, 3, "A"), Turn(4, 5, "B"))


def test_a_count_named_tokens_is_just_another_field():
    assert to_record(from_record({"text": "a", "tokens": 1}, "d")) == {"id": "d", "text": "a", "tokens": 1}


def test_output_keeps_other_fields_and_drops_stale_clusters(load):
    document = replace(load(JSONL, "jsonl")[0], tokens=((0, 3), (4, 9)), sentences=(0,))
    mention = {"text": "waved", "start": 4, "end": 9, "token_start": 1, "token_end": 2, "confidence": None}
    assert to_record(resolved(document, [(1, 1)])) == {
        "id": 5,
        "text": "Lio waved. He left.",
        "url": "u",
        "entities": [{"name": "waved", "mentions": [mention]}],
    }


def test_conllu_passes_through_with_its_tokens_gaps_heads_and_speakers(load):
    (document,) = load(CONLLU, "conllu")
    with pytest.warns(CorefnnWarning, match="other columns"):
        (again,) = load(written([document], "jsonl"), "jsonl")
    assert replace(again, entities=tuple(replace(entity, name="") for entity in again.entities)) == document
    assert [mention.head for mention in again.mentions] == [mention.head for mention in document.mentions]


def test_a_line_holds_no_control_character():
    text = "a\u2028b\x85\x1b\x9b é"
    line = written([Document("d", text)], "jsonl")
    assert line[:-1].isprintable() and "é" in line and json.loads(line)["text"] == text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "a"', "invalid JSON at column 13"),
        pytest.param("[" * 100_000, "too deep", id="nesting"),
        ('"a"', "expected an object"),
        ('{"body": "a"}', "expected 'text', 'sentences', 'tokens' or 'turns'"),
        ('{"text": 3}', "'text' must be a string"),
        ('{"text": null}', "'text' must be a string, not null"),
        ('{"text": "\\ud83d"}', "half of a surrogate pair"),
        ('{"sentences": ["a b"]}', "each sentence must be a list of words"),
        ('{"tokens": ["a", ""]}', "token 1 is ''"),
        ('{"tokens": ["a"], "text": "b"}', "'a' is not at character 0"),
        ('{"sentences": [["a"]], "speakers": ["A", "B"]}', "one name for each"),
        ('{"turns": ["a"]}', "each turn must have"),
        ('{"text": "a", "clusters": [[[0, 2]]]}', "of the 1 characters"),
        ('{"tokens": ["a"], "mentions": [[0, 1]]}', "of the 1 tokens"),
        ('{"text": "a", "clusters": [[0, 1]]}', "must be two integers"),
        ('{"text": "a", "entities": [{"mentions": []}, {"label": "X"}]}', "must have 'mentions'"),
        ('{"text": "ab", "entities": [{"mentions": [{"start": 0, "end": 1, "text": "b"}]}]}', "is 'a', not 'b'"),
    ],
)
def test_faults_are_located(load, line, message):
    with pytest.raises(CorefnnError, match=f"sample.jsonl:3: .*{message}"):
        load('{"text": ""}\n\n' + line, "jsonl")
