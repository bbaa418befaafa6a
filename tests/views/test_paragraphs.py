import random
import textwrap

import pytest

from corefnn.document import Document, Mention, Turn
from corefnn.views.paragraphs import chapters, is_heading, paragraphs

PROSE = (
    "The ferry left at six, and Ingrid watched the harbour shrink until the last of its lamps had gone. She had "
    "meant to write to her aunt on the way. But the sea rose, the table slid from wall to wall, and she gave it up."
)


def cut(text, size=1000, mentions=()):
    return [text[each.start : each.end].strip() for each in paragraphs(Document("a", text), size, mentions)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("width", [55, 72, 100])
def test_hard_wrapped_lines_are_joined_but_verse_is_not(width, line_end):
    wrapped = line_end.join(textwrap.wrap(PROSE, width))
    text = f"{wrapped}{line_end * 2}Roses are red,{line_end}violets are blue.{line_end * 2}{wrapped}"
    assert cut(text) == [wrapped, "Roses are red,", "violets are blue.", wrapped]


@pytest.mark.parametrize(
    "line",
    ["Ada: I think that we should take the early ferry, whatever it costs.", "Bo: " + "um " * 20, "- " + "x " * 30],
)
def test_transcripts_and_lists_keep_their_lines(line):
    assert cut(f"{line}\n" * 4) == [line.strip()] * 4


def test_a_long_line_is_cut_between_sentences_and_outside_mentions():
    text = "We all met Dr. Bell at Yahoo! Labs. It rained for the rest of that day."
    mention = Mention(text.index("Yahoo"), text.index(". It"))
    assert cut(text, 13, [mention]) == ["We all met Dr. Bell at Yahoo! Labs.", "It rained for the rest of that day."]


def test_paragraphs_are_the_whole_text_and_bounded_and_lie_in_their_turns():
    generator = random.Random(0)
    for _ in range(300):
        text = "".join(generator.choices(["word", "x" * 40, " ", ". ", "\n", "\n\n"], k=generator.randint(1, 30)))
        turn = Turn(*sorted(generator.sample(range(len(text) + 1), 2)), "Ada")
        found = paragraphs(Document("a", text, turns=(turn,)), 10, [Mention(0, len(text))])
        assert "".join(text[each.start : each.end] for each in found) == text
        assert all(len(text[each.start : each.end].strip()) <= 30 for each in found)
        said = "".join(text[each.start : each.end] for each in found if each.speaker)
        assert "".join(said.split()) == "".join(text[turn.start : turn.end].split())


def test_headings():
    headings = ["Chapter 12", "CHAPTER IV. The Storm", "Book the Second", "Part One: Rain", "XIV.", "## Aims", "第三章"]
    assert all(map(is_heading, headings))
    assert not any(map(is_heading, ["Part two of the plan failed.", "I went.", "Act civil!", "#tea"]))


def test_a_table_of_contents_has_no_chapters():
    text = "Chapter 1\nChapter 2\n\nChapter 1\n\nRain.\n\nChapter 2\n\nSun."
    assert [each.start for each in chapters(paragraphs(Document("a", text), 100, ()))] == [21, 39]


def test_sentences_set_one_to_a_line_keep_their_lines():
    lines = [f"{sentence.rstrip('.')}." for sentence in PROSE.split(". ")]
    assert cut("\n".join(lines)) == lines


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_only_a_blank_line_makes_a_gap(line_end):
    text = "Roses are red,\nViolets are blue.\n\nSugar is sweet.".replace("\n", line_end)
    assert [each.is_spaced for each in paragraphs(Document("a", text), 100, ())] == [True, False, True]


@pytest.mark.parametrize(
    ("text", "is_right_to_left"),
    [
        ("דוד פרסם כתבה חדשה על Tesla היום: https://www.example.com/news/2024/tesla-story ואז הוא הלך!", True),
        ("أعلنت Microsoft عن Windows Server الجديد.", True),
        ("Google Cloud Platform أطلقت خدمة", True),
        ("כתבו ל support.international@example-company.com", True),
        ("شكرا Christopher Featherstonehaugh", True),
        ("The sign said שלום עליכם in gold.", False),
        ("محمد went to the market.", False),
        ("١٢٣ is a number", False),
    ],
)
def test_names_and_addresses_do_not_turn_a_paragraph(text, is_right_to_left):
    assert [each.is_right_to_left for each in paragraphs(Document("a", text), 1000, ())] == [is_right_to_left]
