import random
from itertools import pairwise

import pytest

import corefnn
from corefnn import CorefnnError
from tests.stand_in import StandIn
from tests.text.marked import marked

STORY = marked("[Ana]1 sold [a boat]2. [She]1 left. [She]1 said [it]2 sank. [It]2 was [hers]1.")


def texts(chunks):
    return [chunk.text for chunk in chunks]


def test_each_chunk_names_its_entities_once():
    first, second = STORY.chunks(31)
    assert (first.text, second.text) == ("Ana sold a boat. She left.", "Ana said the boat sank. It was hers.")
    assert (second.original, second.entities) == ("She said it sank. It was hers.", ("Ana", "a boat"))
    assert list(second.to_record()) == ["id", "start", "end", "text", "original", "headings", "entities", "edits"]
    assert [edit["replacement"] for edit in second.to_record()["edits"]] == ["Ana", "the boat"]
    assert [STORY.text[edit.start : edit.end] for edit in second.edits] == ["She", "it"]


def test_the_next_mention_is_named_if_the_first_cant_be():
    result = marked("[Ana]1 left. “[She]1 ran.” [She]1 waved.")
    assert texts(result.chunks(spans=[(10, 31)], careful=True)) == ["“She ran.” Ana waved."]


@pytest.mark.parametrize(("confidence", "expected"), [(".99", "Acme sank."), (".2", "The firm sank.")])
def test_a_bare_description_takes_a_sure_name(confidence, expected):
    assert marked(f"[Acme]1 left. [The firm]1@{confidence} sank.").chunks(15)[1].text == expected


def test_any_description_names_an_entity_with_no_proper_name():
    result = marked("[An old boat]1 came. [The boat]1 sank on [its]1 side.")
    assert result.chunks(30)[1].text == "The boat sank on its side."


def test_another_splitters_pieces_may_overlap_or_cut_a_word():
    assert texts(STORY.chunks(spans=[(17, 44), [27, 44], (17, 19)])) == [
        "Ana left. She said the boat sank.",
        "Ana said the boat sank.",
        "Sh",
    ]


def test_pieces_are_found_by_their_text_where_it_repeats():
    result = marked("[Ana]1 left. [She]1 ran. [Bea]2 left. [She]2 ran. [She]2 ran.")
    chunks = result.chunks(spans=["Ana left. She ran.", "She ran. Bea left.", "She ran.", "She ran."])
    assert [chunk.start for chunk in chunks] == [0, 10, 29, 38]
    assert texts(chunks)[1:] == ["Ana ran. Bea left.", "Bea ran.", "Bea ran."]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either a size"),
        ({"size": 9, "spans": []}, "either a size"),
        ({"size": 0}, "size is 0"),
        ({"size": 2.5}, "size is 2.5"),
        ({"spans": [(5, 900)]}, "not a .start, end. of its 57 characters"),
        ({"spans": ["Ana", "absent"]}, "piece 2 is not in the text"),
        ({"spans": "Ana"}, "one string"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(CorefnnError, match=message):
        STORY.chunks(**options)


def test_markers_and_cue_lines_go_with_their_sentence():
    resolver = corefnn.Resolver(StandIn())
    page = "Ana left.\n\n- **She** ran.\n\n```\nshe = 1\n```\n"
    assert texts(resolver(page, format="markdown").chunks(22)) == ["Ana left.", "- **Ana** ran.", "```\nshe = 1\n```"]
    cues = ["1\n00:00:01,000 --> 00:00:02,000\nAna left.", "2\n00:00:02,000 --> 00:00:03,000\nShe ran."]
    assert texts(resolver("\n\n".join(cues), format="srt").chunks(78)) == [cues[0], cues[1].replace("She", "Ana")]


def test_a_heading_stays_with_what_follows_it():
    result = corefnn.Resolver(StandIn())("Ana left.\n\n## Later.\n\nAna ran.", format="markdown")
    assert texts(result.chunks(22)) == ["Ana left.", "## Later.\n\nAna ran."]


def test_a_chunk_lies_in_one_section_and_knows_its_headings():
    page = "---\ntitle: Log\n---\n# one\n\n## first\nAna left.\n\nShe ran.\n\n"
    page += "## next\n\nShe sang.\n\nlast\n====\n\nShe sat."
    chunks = corefnn.Resolver(StandIn())(page, format="markdown").chunks(1000)
    assert [(chunk.headings, chunk.text) for chunk in chunks] == [
        (("Log", "one", "first"), "---\ntitle: Log\n---\n# one\n\n## first\nAna left.\n\nShe ran."),
        (("Log", "one", "next"), "## next\n\nAna sang."),
        (("Log", "last"), "last\n====\n\nAna sat."),
    ]


def test_a_web_pages_chunks_hold_and_count_only_its_prose():
    page = (
        f'<title>log</title><h1 class="{"x" * 99}">trip</h1><p>Ana <b>left</b>.</p><script>she = 1</script>'
        "<p><i>She</i> ran &amp; sang. She sat.</p><h2>later</h2><p>She ate.</p>"
    )
    chunks = corefnn.Resolver(StandIn())(page, format="html").chunks(27)
    assert [(chunk.headings[1:], chunk.original, chunk.text) for chunk in chunks[-2:]] == [
        (("trip",), "She ran & sang. She sat.", "Ana ran & sang. She sat."),
        (("trip", "later"), "later\n\nShe ate.", "later\n\nAna ate."),
    ]
    assert chunks[-3].text.endswith("trip\n\nAna left.")


@pytest.mark.parametrize(
    ("size", "expected"),
    [(99, ["Ana left.\n\nif she < 1:\n  go()"]), (19, ["Ana left.", "if she < 1:\n  go()"])],
)
def test_a_web_pages_code_is_kept(size, expected):
    page = '<p>Ana left.</p><PRE class="x"><code>if <b\n>she</b> &lt; 1:\n  go()</code></PRE>'
    assert texts(corefnn.Resolver(StandIn())(page, format="html").chunks(size)) == expected


def test_a_doubtful_pronoun_or_a_nameless_entity_puts_no_name_among_the_entities():
    result = marked("[Ana]1 met [Tom]2. [She]1@.05 saw [him]2 with [it]3. [It]3 sank.")
    assert result.chunks(spans=[(13, 42)])[0].entities == ("Tom",)


def test_chosen_entities_and_names():
    chunk = STORY.chunks(31, only=["boat"], names={"boat": "the ferry"})[1]
    assert (chunk.text, chunk.entities) == ("She said the ferry sank. It was hers.", ("Ana", "the ferry"))


def test_a_records_own_fields_stay_even_where_they_take_our_names():
    def record(**fields):
        return corefnn.Resolver(StandIn())({"text": "Ana left.", **fields}).chunks(20)[0].to_record()

    assert record(url="u") == record() | {"url": "u"}
    assert record(start="May") == {"id": "1", "text": "Ana left.", "start": "May", "coref": record()}


def test_pieces_may_differ_in_their_white_space():
    result = marked("[Ana]1 left.\n\n  [She]1\tran. [She]1 came.")
    assert texts(result.chunks(spans=["Ana left.  \nSheran.", "She came."])) == [
        "Ana left.\n\n  She\tran.",
        "Ana came.",
    ]


@pytest.mark.parametrize("seed", range(20))
def test_chunks_fit_lose_nothing_and_cut_only_sentences_that_are_too_long(seed):
    rng = random.Random(seed)
    words = ["Ana", "she", "ran", "far", "x" * 30]
    sentences = [" ".join(rng.choices(words, [3, 3, 3, 3, 1], k=rng.randint(1, 6))) + "." for _ in range(seed)]
    text = "".join(sentence + rng.choice([" ", "  ", "\r\n", "\n\n"]) for sentence in sentences)
    size = rng.choice([1, 7, 25, 60, 200])
    chunks = corefnn.Resolver(StandIn())(text).chunks(size)
    pieces = [text[chunk.start : chunk.end] for chunk in chunks]
    assert all(0 < len(piece) <= size and piece == piece.strip() for piece in pieces)
    assert all(earlier.end <= later.start for earlier, later in pairwise(chunks))
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(any(sentence in piece for piece in pieces) for sentence in sentences if len(sentence) <= size)
