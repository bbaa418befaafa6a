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


@pytest.mark.parametrize(
    "layout",
    [
        "{word}\t{brackets}",
        "{number}\t{word}\t{brackets}",
        "{number} {word} {word} {brackets}",
        "{number}\t{word}\tlemma\tTAG\t_\t_\t2\tnsubj\t_\tfeature\t{brackets}",
        "d {number} {word} TAG {brackets}",
        "1 {number} {word} TAG {brackets}",
        "d {word} {brackets}",
        "{word}\t0\t{number}\t_\t{brackets}",
        "{word} 0 {number} TAG {brackets}",
        "{word} {number} TAG {brackets}",
        "{word} {number} {brackets}",
        "{word} NN _ B-NP {brackets}",
        "7 0 {number} {word} TAG {brackets}",
    ],
)
def test_the_word_is_found_in_other_layouts(load, layout):
    words = {"Léa": "(1)", "likes": "-", "#tea": "(2", "#": "-", "1984": "2)", "elle": "(1)"}
    rows = [layout.format(number=n, word=word, brackets=cell) for n, (word, cell) in enumerate(words.items(), 1)]
    (document,) = load(file("# a comment", *rows), "conll")
    assert (document.words, document.turns) == (list(words), ())
    assert texts(document) == [["Léa", "elle"], ["#tea # 1984"]]
    assert texts(load(written([resolved(document, [(2, 2)])], "conll"), "conll")[0]) == [["#tea"]]


def test_an_unclear_word_column_is_named(load):
    with pytest.raises(CorefnnError, match=r"sample\.conll:2: it is unclear which column has the word"):
        load(file("PROPN Léa (1)", "VERB rit -"), "conll")


def test_gum_s_typed_labels(load):
    rows = "0\tNoor\t(object-2(person-1)\n1\tvan\tobject-2)\n2\tshe\t(person-1)\n"
    (document,) = load(f"# begin document d\n{rows}\n# end document\n", "conll")
    assert texts(document) == [["Noor", "she"], ["Noor van"]]
    assert [entity.type for entity in document.entities] == ["person", "object"]


def test_wikicoref_s_nulls_between_documents(load):
    documents = load(file("NaN\t0\t1\tNoor\t(1)") + "null\n" + file("NaN\t0\t1\tIda\t(1)"), "conll")
    assert list(map(texts, documents)) == [[["Noor"]], [["Ida"]]]


def test_words_that_come_before_numbers_that_do_not_count(load):
    assert load(file("Ulla 0 0 _ (0)", "", "Go 0 0 _ _"), "conll")[0].words == ["Ulla", "Go"]


def test_a_sentence_s_name_in_the_first_column_is_no_word(load):
    (document,) = load(file("s1 1 Noor N (1)", "s1 2 left V -", "", "s2 1 She P (1)", "s2 2 ran V -"), "conll")
    assert document.words == ["Noor", "left", "She", "ran"]


@pytest.mark.parametrize("title", ["Ulla_%28singer%29", "Washington%2C_D.C.", "O'Hara_&_Zoë:_a/b,+!"])
def test_labels_with_titles(load, title):
    rows = f"0\tUlla\t(object-2-{title}(person-1-{title})\n1\tvan\tobject-2-{title})\n2\ther\t(person-1-{title})\n"
    (document,) = load(f"# begin document d\n{rows}\n# end document\n", "conll")
    assert texts(document) == [["Ulla", "her"], ["Ulla van"]]
    assert [entity.type for entity in document.entities] == ["person", "object"]
