import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats import with_text_format
from corefnn.formats.dialogue import detect_turns
from tests.formats.samples import SRT, VTT, heard, said


def read_as(text, format):
    document = with_text_format(Document("d", text, origin="talk"), format)
    assert document.text == text
    return document


def prose(document):
    return [heard(document, *stretch) for stretch in document.prose]


@pytest.mark.parametrize(
    "label",
    [
        "{}: ",
        "{}:",
        "  {} : ",
        "{}:\n",
        "{}：",
        "**{}:** ",
        "**{}**: ",
        ">> {}: ",
        "- {}: ",
        "[{}]: ",
        "{} (host): ",
        "[00:01:02] {}: ",
        "(1:02) {}: ",
        "00:01:02.500 {}: ",
        "10:32 AM - {}: ",
        "{} (00:01:02): ",
        "{} [01:02]: ",
        "{}: [01:02] ",
        "{}  1:02\n",
        "00:01:02\n{}: ",
        "[0.00s -> 2.50s] {}: ",
        "[12/03/2024, 10:15:32] {}: ",
        "3/12/24, 10:15 PM - {}: ",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\n\n"])
def test_labels_as_people_write_them(label, line_end):
    turns = [("Dr. Zoë van Lee", "I left at 10:30."), ("SPEAKER_01", "Did you?"), ("Dr. Zoë van Lee", "Yes: I did.")]
    text = "".join(label.format(speaker) + speech + "\n" for speaker, speech in turns).replace("\n", line_end)
    document = read_as(text, "transcript")
    assert said(document) == turns
    assert prose(document) == [speech for _, speech in turns]
    assert detect_turns(text) == document.turns


def test_a_turn_runs_on_until_the_next_label():
    text = (
        "Budget call\n\nAnn: Here it is,\nand the point is: we won\n[00:09] twice.\nNote: see https://a.b\nANN: Ok.\n"
    )
    document = read_as(text, "transcript")
    first = "Here it is,\nand the point is: we won twice.\nNote: see https://a.b"
    assert said(document) == [("Ann", first), ("Ann", "Ok.")]
    assert prose(document)[0] == "Budget call"


@pytest.mark.parametrize("names", [("user", "assistant"), ("speaker 1", "speaker 2"), ("田中", "सीता"), ("Q", "A")])
def test_speakers_without_capitals(names):
    assert [turn.speaker for turn in detect_turns("{}: I left.\n{}: So did I.".format(*names))] == list(names)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Ann: I left.",
        "From: Ann\nTo: Bo\nSubject: my keys\n\nI lost them.",
        "Name: Ann\nAge: 31\nName: Bo\nAge: 29",
        "Apple: a fruit.\nBeet: a root.\nCorn: a grain.",
        "She said this: I left.\nHe said that: I stayed.",
        "A long report. " * 40 + "\nPros: I like it.\nCons: I don't.",
    ],
)
def test_other_texts_with_colons_are_no_transcripts(text):
    assert detect_turns(text) == ()


def test_webvtt():
    document = read_as(VTT, "vtt")
    assert said(document) == [
        ("Ann Lee", "Ingrid sold the van after she moved."),
        ("Bo", "Did she tell R&D?"),
        ("Bo", "I hope so."),
    ]
    assert prose(document) == ["Ingrid sold the van after she moved.", "Did she tell R&D?", "I hope so."]


@pytest.mark.parametrize(
    "text",
    [SRT, SRT.replace("\n", "\r\n"), SRT.replace("\n\n", "\n"), SRT.replace("\nthe", "\n\nthe"), f"\n{SRT.strip()}"],
)
def test_srt(text):
    document = read_as(text, "srt")
    assert said(document) == [("ANN", "Ingrid sold the van after she moved.")]
    assert prose(document) == ["Ingrid sold the van after she moved.", "Who did?", "Not me --> her. 1984"]


@pytest.mark.parametrize(
    ("format", "old", "new", "message"),
    [
        ("srt", "03,000 -->", "03,000 ->", "talk:7: expected times such as 00:01:02,500"),
        ("srt", "--> 00:00:04,000", "--> 00:00:xx", "talk:7: expected times"),
        ("srt", "--> 00:00:04,000", "--> 00:00:02,000", "talk:7: the cue ends before it begins"),
        ("srt", "00:00:03,000 --> 00:00:04,000\n", "", "talk:6: the cue at '2' has no times"),
        ("vtt", "00:04.000 --> 00:05.000\n", "", "talk:14: the cue at '<v Bo>.* has no times"),
        ("vtt", "00:04.000 -->", "00:74.000 -->", "talk:14: expected times such as 00:01:02.500"),
    ],
)
def test_a_malformed_cue_is_located(format, old, new, message):
    with pytest.raises(CorefnnError, match=message):
        read_as({"srt": SRT, "vtt": VTT}[format].replace(old, new), format)


PIECES = ["Ann: ", "Bo:", "hi", " ", "\n", "\r\n", "<i>", "<v A>", "&amp;", "[x]", "- ", "[00:01]"]


@pytest.mark.parametrize("format", ["transcript", "vtt", "srt"])
@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(pieces=st.lists(st.sampled_from([*PIECES, "\n\n00:01.000 --> 00:02.000\n"]), max_size=14))
def test_markup_lies_in_order_inside_the_prose(format, pieces):
    try:
        document = read_as("00:00.000 --> 00:01.000\n" + "".join(pieces), format)
    except CorefnnError:
        return
    for spans in (document.prose, *([(x.start, x.end) for x in xs] for xs in (document.markup, document.turns))):
        edges = [edge for span in spans for edge in span]
        assert edges == sorted(edges) and all(start < end for start, end in spans)
    assert all(any(a <= markup.start and markup.end <= b for a, b in document.prose) for markup in document.markup)
