import textwrap

import pytest

from corefnn.text.paragraphs import paragraph_starts

PARAGRAPH = (
    "The survey reached Tromsø in May. Nobody there had heard of Dr. Aas, and I said so. "
    "Her letters, which the Institute had kept, named three Sami guides. Two were dead. One agreed to meet us. "
) * 3


def openings(text):
    return [text[start:].split()[0] for start in paragraph_starts(text)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r\r\n", "\r"])
def test_wrapping_makes_no_paragraph(line_end):
    # At 189, each line is one whole repetition, which no one could tell from a paragraph.
    for width in range(15, 189):
        wrapped = textwrap.fill(PARAGRAPH, width)
        assert openings(f"{wrapped}\n \n{wrapped}\n".replace("\n", line_end)) == ["The", "The"]


def test_a_line_that_ends_early_or_was_never_wrapped_ends_one():
    assert openings(f"Notes\n{PARAGRAPH}\nSecond {PARAGRAPH}") == ["Notes", "The", "Second"]
    assert openings('"Who is it?"\n"Me."') == ['"Who', '"Me."']
    assert openings('"Who is it?" said Al.\n"Me."') == ['"Who', '"Me."']


def test_a_sentence_to_a_line_makes_no_paragraph():
    lines = PARAGRAPH.strip().replace(". ", ".\n")
    assert openings(lines) == ["The"]
    assert openings(f'{lines}\n\n"Yes," said Al.\n"I did."') == ["The", '"Yes,"']


def test_an_indented_line_starts_one():
    for width in range(20, 200):
        paragraphs = [textwrap.fill(text, width, initial_indent="\t") for text in (PARAGRAPH, "So.", PARAGRAPH)]
        assert openings("\n".join(paragraphs)) == ["The", "So.", "The"]


def test_items_and_turns_start_one():
    assert openings("To do:\n- buy the paint, and then\n  some more\n- paint it") == ["To", "-", "-"]
    assert openings("al: are you there\nbo: yes") == ["al:", "bo:"]


def test_a_corpus_s_lines_never_wrap():
    assert paragraph_starts("One.\nTwo.", may_wrap=False) == [0, 5]


def test_after_a_full_line_speech_and_headings_start_one():
    filled = textwrap.fill(PARAGRAPH * 2, 60)
    for above, line, starts in [
        ("So they all went home again, and nobody spoke of it further.", "“Why not?” she asked.", True),
        ("So they all went home again, and nobody spoke of it further.", "Chapter 2", True),
        ("“So they all went home again, and nobody spoke of it,” I said;", "“and that was all.”", False),
        ("So they all went home again, and nobody spoke of it further.", "Winter came.", False),
    ]:
        text = f"{filled}\n{above[-60:]}\n{line}\n{filled}"
        assert (text.index(line) in paragraph_starts(text)) == starts
