import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefnn.document import Document
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats import with_text_format
from corefnn.text.speaker_labels import speaker_labels
from corefnn.text.turns import detect_turns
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
        "{} [host]: ",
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
        "\u200e[3/12/24, 10:15:01\u202fPM] ~\u202f{}: ",
        "Mar 12, 2024 10:15 AM - {}: ",
        "2024-03-12T10:15:00Z {}: ",
        "{} (V.O.) (CONT'D): ",
        "{} (she/her) [01:02]: ",
        "{} — 10:15 AM\n",
        "__{}:__ ",
        "14:01:02 From {} to Everyone:\n\t",
        "14:01:02\t From  {} : ",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\n\n"])
@pytest.mark.filterwarnings("ignore:.*'Yes' on line")
def test_labels_as_people_write_them(label, line_end):
    turns = [("Dr. Zoë van Lee", "I left at 10:30."), ("SPEAKER_01", "Did you?"), ("Dr. Zoë van Lee", "Yes: I did.")]
    text = "".join(label.format(speaker) + speech + "\n" for speaker, speech in turns).replace("\n", line_end)
    document = read_as(text, "transcript")
    assert said(document) == turns
    assert prose(document) == [speech for _, speech in turns]
    assert detect_turns(text) == document.turns


@pytest.mark.parametrize(
    "name",
    [
        *("To Lam", "Re Smith", "Bob Ray | Acme", "🌸Dee", "Dee 🌸", "Al/Bo", 'Al "Red" Wu', "al@a.org", "J. Ames, MD"),
        *("+44 7700 900123", "0412 345 678", "(555) 010-0199"),
    ],
)
@pytest.mark.parametrize("time", ["", "3/12/24, 10:16 PM - "])
def test_unusual_names(name, time):
    document = read_as(f"{time}Ann: I left.\n{time}{name}: I stayed.", "transcript")
    assert said(document) == [("Ann", "I left."), (name, "I stayed.")]


def test_chats_as_their_programs_save_them():
    phone = "1/2/24, 9:00 - Ann: Hi.\n1/2/24, 9:01 - Ann added Bo\n1/2/24, 9:02 - the old landlord: Hello."
    assert said(read_as(phone, "transcript")) == [("Ann", "Hi."), ("the old landlord", "Hello.")]
    assert said(read_as("[12:00] <@al> hi\n<bo_> al: hello", "transcript")) == [("al", "hi"), ("bo_", "al: hello")]
    assert said(read_as("[12:00] <al> hi\n[12:01] * bo waves\n12:02 -!- cy left", "transcript")) == [("al", "hi")]
    (turn,) = read_as("14:01:02 From Ann Lee to Bo Ray(Direct Message):\n\tAre you in?", "transcript").turns
    assert (turn.speaker, turn.addressee) == ("Ann Lee", "Bo Ray")


@pytest.mark.parametrize("label", ["the old landlord", "Lee, Ann", "#7", "Who?", "Note", "[0:09] a man at the back"])
def test_a_line_that_may_have_a_label_is_named(label):
    with pytest.warns(CorefnnWarning, match=f"{re.escape(label.removeprefix('[0:09] '))}' on line 3$"):
        read_as(
            f"Date: today\nAnn: I left.\n{label}: I stayed.\nand what I mean is this: see https://a.b", "transcript"
        )


@pytest.mark.parametrize(
    "label", ["Mr Bo - ", "Bo\t", "BO. ", "[Bo] ", "Bo> ", "Bo (10:02) ", "BO\n", "ana de la cruz: "]
)
def test_so_is_a_label_of_another_form(label):
    with pytest.warns(CorefnnWarning, match="not as a speaker's label: .* on line 2$"):
        read_as(f"Ann: I left.\n{label}I stayed.\nSo did Cy, my well-known friend.", "transcript")


def test_a_transcript_without_labels_is_named():
    with pytest.warns(CorefnnWarning, match="has no speakers' labels"):
        read_as("Ann - I left.", "transcript")


def test_the_views_get_the_reader_s_labels():
    text = "Call\n[00:01] Ann: I left.\nANN: Yes."
    found = [(text[label.start : label.end], label.speaker) for label in speaker_labels(text)]
    assert found == [("[00:01] Ann:", "Ann"), ("ANN:", "Ann")]


@pytest.mark.filterwarnings("ignore:.*read as speech")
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


def cues(*texts):
    """One a second, with no pause."""
    return "\n".join(f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{text}\n" for n, text in enumerate(texts))


def test_a_voice_ends_where_it_is_closed():
    document = read_as(cues("<v Ann>I left.</v> It rained.", "<v Bo>So did", "I.\n</v>Yes.", "No."), "vtt")
    assert said(document) == [("Ann", "I left."), ("Bo", "So did I.")]
    assert prose(document) == ["I left.", "It rained.", "So did I.", "Yes. No."]


@pytest.mark.parametrize("format", ["vtt", "srt"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            cues("10:30 - 11:30", "Open\n9:00 - 17:00", "9:00 --> gate 4"),
            "10:30 - 11:30 Open 9:00 - 17:00 9:00 --> gate 4",
        ),
        ("10:30 - 11:30\n" + cues("One"), "One"),
        (cues("One\n \ntwo", " \nthree") + "\t\nid\n00:02.000 --> 00:03.000\nfour", "One two three four"),
        (cues("<ruby>Ida<rt>eeda</rt></ruby> <ruby>left<rt>went</ruby>."), "Ida left."),
        (cues("so<00:00.500><c> we</c>", "so we\nleft at", "left at", "left at\nnoon"), "so we left at noon"),
        (cues("so", "so we", "so we\nleft", "so we\nleft at noon"), "so we left at noon"),
        (cues("No.", "No.", "No. Never."), "No. No. No. Never."),
        (
            cues("Remember: I left.", "Fact: I ran.", "Look: here.", "Look: there."),
            "Remember: I left. Fact: I ran. Look: here. Look: there.",
        ),
    ],
)
def test_what_is_read_of_captions(format, text, expected):
    assert prose(read_as(text, format)) == [expected]


@pytest.mark.parametrize("name", ["Ann", "ZORVAN", "Zorvan Kel", "Narrator"])
def test_a_caption_s_label(name):
    assert said(read_as(cues(f"{name}: I left."), "srt")) == [(name, "I left.")]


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


@pytest.mark.filterwarnings("ignore:.*label")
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
