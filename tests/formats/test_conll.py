import pytest

from corefnn.errors import CorefnnError, CorefnnWarning
from tests.formats.samples import CONLL, resolved, texts, written


def file(*rows):
    return "\n".join(["#begin document (d); part 0", *rows, "#end document\n"])


def test_words_speakers_genre_and_entities(load):
    first, second = load(CONLL, "v4_gold_conll")
    assert (first.id, first.genre, first.sentences) == ("bc/show/01_2", "bc", (0, 4))
    assert [(turn.speaker, first.text[turn.start : turn.end]) for turn in first.turns] == [
        ("Ann_Lee", "Ingrid sold her van"),
        ("Bo", "It leaked"),
    ]
    assert texts(first) == [["Ingrid", "her"], ["her van", "It"]]
    assert (second.id, texts(second)) == ("second", [["Zoë"]])


def test_new_entities_change_the_last_column_only(load):
    first, second = load(CONLL, "conll")
    assert written([first, second], "conll") == CONLL
    output = written([resolved(first, [(0, 1), (5, 5)]), second], "conll")
    assert texts(load(output, "conll")[0]) == [["Ingrid sold", "leaked"]]
    for old, new in zip(CONLL.splitlines(), output.splitlines(), strict=True):
        assert old.rpartition(" ")[0] == new.rpartition(" ")[0]


def test_an_empty_last_column_is_filled_not_the_one_before(load):
    (document,) = load(file("d\t0\t0\tNew York\t_\t", "d\t0\t1\twon\t_\t(0)"), "conll")
    assert document.words == ["New York", "won"]
    assert written([resolved(document, [(0, 0)])], "conll") == file("d\t0\t0\tNew York\t_\t(0)", "d\t0\t1\twon\t_\t-")


def test_a_document_with_no_mention_is_still_annotated(load):
    (document,) = load(file("d 0 0 Rain -"), "conll")
    assert document.entities == document.mentions == ()


def test_a_span_in_two_entities_is_kept_with_a_warning(load):
    with pytest.warns(CorefnnWarning, match="'Al' is in more than one entity"):
        (document,) = load(file("d 0 0 Al (1)|(2)"), "conll")
    assert (texts(document), len(document.mentions)) == ([["Al"], ["Al"]], 1)


def test_mentions_that_brackets_cannot_tell_apart_are_reported(load):
    document = load(CONLL, "conll")[0]
    with pytest.warns(CorefnnWarning, match="cross another"):
        output = written([resolved(document, [(0, 2), (1, 3)])], "conll")
    assert texts(load(output, "conll")[0]) == [["Ingrid sold her"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (file("d 0 0 a -", "d 0 1 b 4)"), ":3: entity 4 is closed but was never opened"),
        (file("d 0 0 a (4", "d 0 1 b -"), ":2: entity 4 is opened but never closed"),
        (file("d 0 0 a 4"), ":2: expected a word's columns"),
        ("#begin document (d)\nd 0 0 a -\n", ":1: the document has no '#end document'"),
        ("#begin document (d)\n" + file(), ":2: a document begins before"),
        ("1\tThe\n", ":1: expected '#begin document'"),
    ],
)
def test_faults_are_located(load, content, message):
    with pytest.raises(CorefnnError, match=f"sample.conll{message}"):
        load(content, "conll")
