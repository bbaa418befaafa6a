import io
import random
import re
from collections import defaultdict
from dataclasses import replace

import pytest

from corefnn import formats, views
from corefnn.document import Document, Entity, Mention, Turn
from corefnn.views.entity_list import listed_entities
from corefnn.views.marks import Mark, marked_turns
from tests.metrics.documents import annotated, labelled

STORY = annotated("The gate stuck. Ingrid asked her aunt.", ["The gate"], ["Ingrid", "her"], ["her aunt"])


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown(document, kind=io.StringIO):
    stream = kind()
    views.write_text([document], stream)
    return stream.getvalue()


def test_text_is_marked_and_entities_follow_by_frequency():
    assert shown(STORY).splitlines() == [
        "== a ==",
        "[The gate]#2 stuck. [Ingrid]#1 asked [[her]#1 aunt]#3.",
        "",
        "3 entities, 4 mentions",
        "  #1 Ingrid (2): Ingrid | her",
        "  #2 The gate (1)",
        "  #3 her aunt (1)",
    ]


def test_colour_adds_to_the_marks_on_a_terminal_only(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    coloured = shown(STORY, Terminal)
    assert coloured != shown(STORY) == re.sub(r"\x1b\[\d+m", "", coloured)
    monkeypatch.setenv("NO_COLOR", "1")
    assert shown(STORY, Terminal) == shown(STORY)


def test_control_characters_do_not_get_through():
    odd = "\x1b[2J\x9b\x07\ud800"
    entity = Entity((Mention(0, 4),), name=odd, type=odd)
    text = shown(Document(odd, f"{odd}\r\n\tend", turns=(Turn(0, 13, odd),), entities=(entity,)))
    assert all(character.isprintable() or character in "\n\t" for character in text)
    assert "\n\tend\n" in text


def test_turns_start_with_their_speaker():
    document = annotated("I lent it.\nThank you.\nThey part.", ["I", "you"])
    document = replace(document, turns=(Turn(0, 10, "Mirela"), Turn(11, 21, "Dario")))
    assert shown(document).splitlines()[1:4] == ["Mirela: [I]#1 lent it.", "Dario: Thank [you]#1.", "They part."]


def test_crossing_and_discontinuous_mentions_show_their_cuts():
    assert "[a [b...]#2]#1[... c]#2" in shown(annotated("a b c", ["a b"], ["b c"]))
    gapped = Document("a", "a b c", entities=(Entity((Mention(0, 5, gaps=((1, 4),)),)),))
    assert "[a...]#1 b [...c]#1" in shown(gapped)


@pytest.mark.parametrize("text", ["", " \n"])
def test_empty_text(text):
    assert shown(Document("a", text)) == "== a ==\nNo entities\n"


def test_a_long_list_says_what_it_leaves_out():
    assert "and 30 more" in shown(labelled(range(130))).splitlines()[-1]


def test_each_document_is_written_before_the_next_is_read():
    stream = io.StringIO()

    def documents():
        yield STORY
        assert stream.getvalue() == shown(STORY)
        yield STORY

    views.write_text(documents(), stream)
    assert stream.getvalue().count("== a ==") == 2


def test_marks_nest_and_cover_exactly_their_mentions():
    generator = random.Random(0)
    for _ in range(200):
        mentions = {Mention(*sorted(generator.choices(range(11), k=2))) for _ in range(6)}
        turn = Turn(*sorted(generator.sample(range(11), 2)), "Ada")
        document = Document("a", "0123456789", turns=(turn,), entities=tuple(Entity((m,)) for m in mentions))
        text, stack, covered, starts = "", [], defaultdict(str), []
        for event in marked_turns(document, listed_entities(document, 1)):
            if isinstance(event, str):
                text += event
                for mention in stack:
                    covered[mention] += event
            elif not isinstance(event, Mark):
                assert not stack
            elif event.opens:
                stack.append(event.span)
                starts += [] if event.is_cut else [event.span]
            else:
                assert stack.pop() == event.span
        assert text == document.text and not stack and sorted(starts) == sorted(mentions)
        assert all(covered[m] == text[m.start : m.end] for m in mentions)


@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\r\r\n"])
def test_any_line_end_shows_as_one(line_end):
    text = "Ann left\nearly.\n\nShe\nran.\n"
    documents = (annotated(text.replace("\n", end), ["Ann", "She"]) for end in ("\n", line_end))
    assert len(set(map(shown, documents))) == 1


def test_subtitles_show_their_speakers_and_not_their_tags():
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>Salt &amp;\n\n00:02.000 --> 00:03.000\n<i>oil</i>.\n<v Bo>No.\n"
    document = formats.with_text_format(Document("a", text), "vtt")
    assert shown(document).splitlines()[1:4] == ["Ann: Salt & oil.", "Bo: No.", ""]
