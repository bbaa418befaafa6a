"""Transcripts, subtitles and web pages in the entity page, with each form of label that the manual shows."""

import re
from dataclasses import replace

import pytest

from corefnn import formats
from corefnn.document import Document, Entity
from tests.views.browsing import SIZES, fits_the_window

LABELS = [
    "Dr. {}: ",
    "{}_01: ",
    "{} (host): ",
    "**{}:** ",
    ">> {}: ",
    "[00:01:02] {}: ",
    "{} (01:02): ",
    "3/12/24, 10:15 PM - {}: ",
    "{}  1:02\n",
    "10:15:02 From {} to Everyone: ",
    "<{}> ",
]
SPEECHES = [
    ("Ann", "I have looked at the scans, and I want to talk about them before the\nclinic closes for the afternoon"),
    ("Bo", "that is good to hear, because the waiting has been much the worst part"),
    ("Ann", "I can understand that, and so I will be as quick about it as can be"),
    ("Bo", "thanks."),
]


def read(text, format):
    """Each "I" is one entity. Nothing else is."""
    document = Document("a", text) if format is None else formats.with_text_format(Document("a", text), format)
    mentions = tuple(document.mention(*word.span()) for word in re.finditer(r"\bI\b", text))
    return replace(document, entities=(Entity(mentions, "I"),))


def assert_speakers_can_be_chosen(page):
    speakers = page.locator(".cn-speaker")
    speakers.nth(2).click()
    assert page.locator(".cn-m.cn-lit").count() == 4 and page.locator(".cn-speaker.cn-lit").count() == 2
    assert re.search(r"mention 3 of 4 · said by .*Ann", page.text_content("output"))
    speakers.nth(3).click()  # who has no entity
    assert page.locator(".cn-m.cn-lit").count() == 0 and page.locator(".cn-speaker.cn-lit").count() == 2
    assert re.search(r"Bo.* · turn 2 of 2", page.text_content("output"))
    page.keyboard.press("Escape")
    assert page.locator(".cn-lit").count() == 0


@pytest.mark.parametrize(("label", "format"), [*((label, "transcript") for label in LABELS), ("{}: ", None)])
def test_each_turn_is_a_paragraph_whose_speaker_can_be_chosen(page, show, label, format):
    turns = [f"{label.format(name)}{words}\n" for name, words in SPEECHES]
    show(read("".join(turns), format))
    assert page.locator(".cn-turn").all_text_contents() == turns
    assert [name.strip() for name in page.locator(".cn-speaker").all_text_contents()] == [
        label.format(name).strip() for name, _ in SPEECHES
    ]
    assert_speakers_can_be_chosen(page)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(("format", "label"), [("vtt", "<v {}>"), ("srt", "{}: ")])
def test_subtitles_show_their_words_with_the_speaker_beside_them(page, show, size, format, label):
    cues = (
        f"{n + 1}\n00:00:0{n}.000 --> 00:00:0{n}.900\n{label.format(name)}<i>{words}</i>\n\n"
        for n, (name, words) in enumerate(SPEECHES)
    )
    show(read("WEBVTT\n\n" * (format == "vtt") + "".join(cues), format), size=size)
    assert page.inner_text(".cn-text").split() == " ".join(map(" ".join, SPEECHES)).split()
    assert fits_the_window(page)
    assert_speakers_can_be_chosen(page)


def test_a_web_page_shows_its_prose_and_its_headings(page, show):
    source = "<script>go()</script><h1>Salt</h1><p><b>I</b> ran <code>x &lt; 1</code>\n  too.<h2>Oil</h2><li>It is."
    show(read(source, "html"))
    assert page.locator(".cn-block p").all_inner_texts() == ["Salt", "I ran x < 1 too.", "Oil", "It is."]
    assert page.locator("option").all_text_contents()[1:] == ["Salt", "Oil"]
    assert page.locator(".cn-m").all_text_contents() == ["I"]
