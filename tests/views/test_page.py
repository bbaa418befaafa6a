import io
import shutil
from dataclasses import replace

import pytest

from corefnn import views
from corefnn.document import Document, Entity, Mention, Turn
from tests.metrics.documents import annotated, labelled

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
STORY = annotated("The gate stuck. Ingrid asked her aunt.", ["The gate"], ["Ingrid", "her"], ["her aunt"])


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: faults.append(request.url))
    yield page
    page.close()
    assert not faults


def show(page, *documents):
    stream = io.StringIO()
    views.write_html(documents, stream)
    page.set_content(stream.getvalue().encode().decode())


def lit(page):
    return page.locator(".cn-m.cn-lit").all_text_contents()


def test_a_mention_or_a_row_lights_up_its_entity(page):
    show(page, STORY)
    assert page.locator(".cn-list b").all_text_contents() == ["Ingrid", "The gate", "her aunt"]
    page.click(".cn-m .cn-m")
    assert lit(page) == ["Ingrid", "her"]
    assert page.text_content("output") == "#1 Ingrid · mention 2 of 2"
    page.click(".cn-list button >> nth=2")
    assert lit(page) == ["her aunt"]
    page.click(".cn-list button >> nth=2")
    assert lit(page) == []


def test_the_keyboard_does_everything(page):
    show(page, STORY)
    steps = [
        ("Tab ArrowRight Enter", ["Ingrid"]),
        ("n", ["her"]),
        ("ArrowLeft Space", ["her aunt"]),
        ("Escape", []),
        ("Tab Home ArrowDown Enter", ["The gate"]),
    ]
    for keys, chosen in steps:
        for key in keys.split():
            page.keyboard.press(key)
        assert page.locator(".cn-current").all_text_contents() == chosen


def test_speakers_and_confidence_show_without_colour(page):
    entity = Entity((Mention(0, 1), Mention(17, 20, confidence=0.42)))
    turns = (Turn(0, 10, "Mirela"), Turn(11, 21, "Dario"))
    show(page, Document("a", "I lent it.\nThank you.", turns=turns, entities=(entity,)))
    assert page.locator(".cn-speaker").all_text_contents() == ["Mirela", "Dario"]
    you = page.locator(".cn-m").last
    you.click()
    assert page.text_content("output").endswith("link confidence 42% · said by Dario")
    assert you.evaluate("m => getComputedStyle(m).borderBottomStyle") == "dashed"
    assert you.evaluate("m => getComputedStyle(m, '::after').content") == '"1"'


def test_a_crossing_mention_lights_up_whole(page):
    show(page, annotated("one two three", ["one two"], ["two three"]))
    page.click(".cn-rest")
    assert "".join(lit(page)) == "two three"
    assert page.text_content("output").endswith("mention 1 of 1")


def test_text_stays_text(page):
    odd = '</script><b id="x">&amp; {{ 1 }}"'
    entity = Entity((Mention(0, 12),), name=odd, type=odd)
    show(page, Document(odd, odd + "\ud800", turns=(Turn(0, len(odd) + 1, odd),), entities=(entity,)))
    assert page.locator("#x").count() == 0
    assert page.text_content(".cn-block p") == odd + "\ufffd"
    assert [page.text_content(place) for place in ("h2", ".cn-speaker", ".cn-list b")] == [odd] * 3


def test_fragments_do_not_interfere(page):
    page.set_content(views.html_fragment(STORY) * 2 + views.html_fragment(Document("empty", "")))
    first, second = page.locator(".corefnn").all()[:2]
    first.locator(".cn-m").first.click()
    second.locator(".cn-m").last.click()
    assert (lit(first), lit(second)) == (["The gate"], ["Ingrid", "her"])


def test_each_document_of_a_page_has_its_viewer(page):
    show(page, STORY, replace(STORY, id="b"), replace(STORY, id="c"))
    assert page.locator("h2").all_text_contents() == ["a", "b", "c"]
    page.locator(".cn-m").last.click()
    assert lit(page) == lit(page.locator(".corefnn").last) == ["Ingrid", "her"]


def test_a_long_text_is_whole_and_far_mentions_come_into_sight(page):
    document = labelled([0, *[-1, -1, -1, 1] * 5000, 0])
    show(page, document)
    blocks = page.locator(".cn-block p").all_text_contents()
    assert len(blocks) > 5 and "".join(blocks) == document.text
    page.click(".cn-m")
    page.click("text=Next")
    assert page.text_content("output").endswith("mention 2 of 2")
    page.wait_for_function(
        """() => {
            const mention = document.querySelector('.cn-current'), box = mention.getBoundingClientRect();
            return document.elementFromPoint(box.x + 5, box.y + 10) === mention;
        }"""
    )
