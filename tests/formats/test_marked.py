import pytest

from corefnn import CorefnnError, formats
from corefnn.formats import marked


def read(text):
    return [formats.from_record(record, "a") for record in marked.parse(text, "a.txt")]


def entities(document):
    return [(entity.type, [mention.text for mention in entity.mentions]) for entity in document.entities]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_marks_nest_and_numbers_start_again(end):
    lines = [
        "=== mail",
        "[1:person Ida] fed [2:animal [1 her] cat] \\[sic\\].",
        "",
        "[2 It] ate.",
        "",
        "=== note",
        "[1 Bo]",
    ]
    mail, note = read(end.join(lines))
    assert (mail.genre, mail.text) == ("mail", "Ida fed her cat [sic].\n\nIt ate.")
    assert sorted(entities(mail)) == [("animal", ["her cat", "It"]), ("person", ["Ida", "her"])]
    assert entities(note) == [(None, ["Bo"])]


def test_labels_become_turns():
    (chat,) = read("=== chat\nSubject\n@Wen: did [1:person you] go?\nwell?\n@Tariq: [1 i] did")
    assert chat.text == "Subject\ndid you go?\nwell?\ni did"
    spoken = [(turn.speaker, chat.text[turn.start : turn.end]) for turn in chat.turns if turn.speaker]
    assert spoken == [("Wen", "did you go?\nwell?"), ("Tariq", "i did")]
    assert entities(chat) == [("person", ["you", "i"])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ida", "a.txt:1: text before"),
        ("=== a\n[1 Ida", "a.txt:2: a mark is still open"),
        ("=== a\n\nIda]", "a.txt:3: ]"),
    ],
)
def test_a_fault_is_placed(text, message):
    with pytest.raises(CorefnnError, match=message):
        read(text)
