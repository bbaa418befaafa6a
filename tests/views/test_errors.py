import io
import random
from dataclasses import replace

import pytest

from corefnn.document import Document
from corefnn.metrics import Settings
from corefnn.metrics.error_analysis import Error, disagreements
from corefnn.views.comparison import Comparison
from corefnn.views.error_report import write_page, write_table
from tests.metrics.documents import annotated, labelled
from tests.views.browsing import SIZES, assert_in_sight, fits_the_window, settle
from tests.views.stories import story

FILLER = "The rain went on.\n\n" * 60
KEY = story(f"[Ann]Ann met [Bea]Bea.\n\n{FILLER}[She]Bea liked [her]Ann <b> [hat]hat. [It]hat fell on the mat.")
RESPONSE = story(f"[Ann]Ann met [Bea]Bea.\n\n{FILLER}[She]Ann liked [her]Ann <b> hat. [It]x fell on [the mat]x.")
PAIRS = [(replace(KEY, id=id), replace(RESPONSE, id=id)) for id in "abcd"]


def analyse(pairs, **options):
    """The errors, typed by a rule that needs no parser, and the comparisons."""
    settings, errors = Settings(**options), []
    for key, response in pairs:
        for kind, mention, antecedent in sorted(disagreements(key, response, settings), key=lambda fault: fault[1]):
            type = "3rd pronoun" if mention.text in ("She", "her", "It") else "common noun"
            errors.append(Error(kind, type, key, mention, antecedent, antecedent and "5+ sentences"))
    return errors, {key.id: Comparison(key, response, settings) for key, response in pairs}


@pytest.fixture
def show(page, tmp_path):
    def show(pairs, size="desktop", **options):
        with (tmp_path / "errors.html").open("w", encoding="utf-8") as stream:
            write_page(*analyse(pairs, **options), 3, stream)
        page.set_viewport_size(SIZES[size])
        page.goto((tmp_path / "errors.html").as_uri())

    return show


def bar(page):
    settle(page)
    return page.locator("footer :is(output, .verdict)").all_text_contents()


def test_the_table_labels_both_sides_of_an_example():
    key, response = story("[Ann]A met [Bea]B. [She]B left."), story("[Ann]A met [Bea]B. [She]A left.")
    stream = io.StringIO()
    write_table(*analyse([(key, response)]), 3, stream)
    assert stream.getvalue().splitlines()[-5:] == [
        "wrong link: 3rd pronoun (1 of 1)",
        "  a",
        "    Ann met Bea. [She] left.",
        "      Key:      links it to Ann met [Bea]. She left.",
        "      Response: links it to [Ann] met Bea. She left.",
    ]


def test_an_entity_has_one_number_on_both_sides():
    key, response = labelled([0, 0, 0, 1, 1, 2, -1]), labelled([5, 5, 7, 6, 6, 6, 6])
    sides = Comparison(key, response, Settings()).sides
    numbers = [[entity for entity, _ in sorted(side.marked, key=lambda marked: marked.span)] for side in sides]
    assert numbers == [[1, 1, 1, 2, 2, 3], [1, 1, 4, 2, 2, 2, 2]]


@pytest.mark.parametrize("singletons", ["keep", "drop"])
def test_every_error_has_a_reading_on_its_own_side(singletons):
    generator = random.Random(0)
    key, response = (labelled(generator.choices(range(-5, 25), k=60)) for _ in range(2))
    errors, comparisons = analyse([(key, response)], singletons=singletons)
    assert len({error.kind for error in errors}) == 4
    for error in errors:
        own, other = comparisons["a"].assignments(error)[:: 1 if error.kind.startswith("missed") else -1]
        assert own.mention == error.mention and error.antecedent in (None, own.antecedent)
        assert (other is None) == error.kind.endswith("mention")


@pytest.mark.parametrize("size", SIZES)
def test_a_count_leads_to_each_of_its_errors_on_both_sides(page, show, size):
    show(PAIRS, size)
    assert fits_the_window(page)
    count = "a[href='#kind=wrong+link&type=3rd+pronoun']:not(.all)"
    assert page.text_content(count) == "8"
    page.click(count)
    assert bar(page) == [
        "wrong link · 3rd pronoun · 1 of 8",
        "“She” continues #2, after “Bea”",
        "“She” continues #1, after “Ann”",
    ]
    assert_in_sight(page, "#document-1 .cn-current")
    key, response = (side.bounding_box() for side in page.locator(".cn-current").all())
    assert key["y"] == response["y"] if size == "desktop" else key["x"] == response["x"]

    page.click("text=Previous")
    page.reload()
    assert bar(page)[0].endswith("8 of 8")
    assert_in_sight(page, "#document-4 .cn-current")
    page.click(".verdict button:has-text('Ann')")
    assert_in_sight(page, "#document-4 .cn-antecedent:text-is('Ann')")
    page.keyboard.press("Escape")
    assert_in_sight(page, "h1")


def test_an_example_leads_to_its_place_and_back(page, show):
    show(PAIRS)
    page.click("summary:has-text('missed mention: common noun 3 of 4')")
    example = page.locator(".example").nth(1)
    assert example.locator(".side").all_text_contents() == ["Key", "Response"]
    example.click()
    assert bar(page) == ["missed mention · common noun · 2 of 4", "“hat” starts #3", "not a mention"]
    assert_in_sight(page, "#document-2 .missed-mention.cn-current")
    assert page.evaluate("[...CSS.highlights.get('absent')].map(String)") == ["hat"]
    page.go_back()
    assert_in_sight(page, ".example >> nth=1")


def test_the_index_leads_to_a_document_whose_errors_are_marked(page, show):
    show([*PAIRS, (Document("empty", "", entities=()),) * 2])
    page.click(".documents th a:has-text('c')")
    assert_in_sight(page, "#document-3 .cn-m:text-is('Ann')")
    kinds = ["missed-mention", "wrong-mention", "missed-link", "wrong-link"]
    marked = [page.locator(f"#document-3 .{kind}").all_text_contents() for kind in kinds]
    assert marked == [["hat"], ["the mat"], ["She", "It"], ["She", "her"]]
    page.click("#document-3 .wrong-mention")
    assert bar(page)[1] == "not a mention"
    assert page.locator("section .cn-block b").count() == 0
    assert page.text_content("#document-5 .cn-note") == "This document has no text."


def test_a_match_by_head_shows_each_sides_own_words(page, show):
    text = "Ann saw Bea. The old dog barked."
    key = annotated(text, [("Ann", "Ann")], [("The old dog", "dog")])
    response = annotated(text, [("Ann", "Ann"), ("old dog", "dog")])
    show([(key, response)], match="head")
    page.keyboard.press("n")
    assert bar(page)[1:] == ["“The old dog” starts #2", "“old dog” continues #1, after “Ann”"]


def test_a_step_goes_on_from_where_the_reader_has_scrolled(page, show):
    show(PAIRS)
    page.click("a[href='#kind=wrong+link&type=3rd+pronoun']:not(.all)")
    settle(page)
    page.locator("#document-3 .cn-m").first.evaluate("mention => mention.scrollIntoView()")
    settle(page)
    page.keyboard.press("n")
    assert_in_sight(page, "#document-3 .cn-current")


def test_on_a_phone_a_line_parts_the_counts(page, show):
    show(PAIRS, size="phone")
    widths = page.locator(".summary td").evaluate_all("all => all.map(cell => getComputedStyle(cell).borderLeftWidth)")
    assert set(widths) == {"1px"} and fits_the_window(page)


def test_an_extension_of_another_format_is_refused(run, tmp_path):
    status, _, message = run("errors", "key.jsonl", "response.jsonl", "-o", tmp_path / "errors.graphml")
    assert status != 0 and "errors are written as text or html" in message
