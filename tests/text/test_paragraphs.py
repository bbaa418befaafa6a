import textwrap

import pytest

from corefnn.text.paragraphs import paragraph_starts

PARAGRAPH = (
    "The survey reached Tromsø in May. Nobody there had heard of Dr. Aas, and I said so. "
    "Her letters, which the Institute had kept, named three Sami guides. Two were dead. One agreed to meet us. "
) * 3


def openings(text):
    return [text[start:].split()[0] for start in paragraph_starts(text)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrapping_makes_no_paragraph(line_end):
    for width in range(50, 110):
        wrapped = textwrap.fill(PARAGRAPH, width)
        assert openings(f"{wrapped}\n \n{wrapped}\n".replace("\n", line_end)) == ["The", "The"]


def test_a_line_that_ends_early_or_was_never_wrapped_ends_one():
    assert openings(f"Notes\n{PARAGRAPH}\nSecond {PARAGRAPH}") == ["Notes", "The", "Second"]
    assert openings('"Who is it?"\n"Me."') == ['"Who', '"Me."']
