import re
from dataclasses import replace

import pytest

from corefnn import views
from corefnn.document import Document, Entity, Mention, Quotation, Turn
from tests.metrics.documents import annotated
from tests.views.browsing import IS_ON_TOP, SIZES, assert_in_sight, fits_the_window, settle
from tests.views.stories import FARM, story

STORY = annotated("The gate stuck. Ingrid asked her aunt.", ["The gate"], ["Ingrid", "her"], ["her aunt"])


def novel(id="a"):
    """Chapters of short lines and of dense paragraphs, so that guessed heights are wrong both ways."""
    lines, dense = "No.\n\n" * 150, "[She]Ada saw [it]sea, " * 120
    chapters = (f"Chapter {n}\n\n{lines}[He]Rare came.\n\n{dense}\n\n" for n in range(1, 9))
    return story("".join(chapters), id=id)


def lit(page):
    return page.locator(".cn-m.cn-lit").all_text_contents()


def test_a_mention_or_a_row_lights_up_its_entity(page, show):
    show(STORY)
    assert page.locator(".cn-list b").all_text_contents() == ["Ingrid", "The gate", "her aunt"]
    page.click(".cn-m .cn-m")
    assert lit(page) == ["Ingrid", "her"]
    assert page.text_content("output") == "#1 Ingrid · mention 2 of 2"
    page.click(".cn-list button >> nth=2")
    assert lit(page) == ["her aunt"]
    page.click(".cn-list button >> nth=2")
    assert lit(page) == []


def test_the_keyboard_does_everything(page, show):
    show(STORY)
    steps = [
        ("Tab ArrowRight Enter", ["Ingrid"]),
        ("n", ["her"]),
        ("ArrowLeft Space", ["her aunt"]),
        ("Escape", []),
        ("Tab Tab Home ArrowDown Enter", ["The gate"]),
    ]
    for keys, chosen in steps:
        for key in keys.split():
            page.keyboard.press(key)
        assert page.locator(".cn-current").all_text_contents() == chosen


def test_speakers_and_confidence_show_without_colour(page, show):
    entity = Entity((Mention(0, 1), Mention(17, 20, confidence=0.42)))
    turns = (Turn(0, 10, "Mirela"), Turn(11, 21, "Dario"))
    show(Document("a", "I lent it.\nThank you.", turns=turns, entities=(entity,)))
    assert page.locator(".cn-speaker").all_text_contents() == ["Mirela", "Dario"]
    you = page.locator(".cn-m").last
    you.click()
    assert page.text_content("output").endswith("link confidence 42% · said by Dario")
    assert you.evaluate("m => getComputedStyle(m).borderBottomStyle") == "dashed"
    assert you.evaluate("m => getComputedStyle(m, '::after').content") == '"1"'


def test_a_crossing_mention_lights_up_whole(page, show):
    show(annotated("one two three", ["one two"], ["two three"]))
    page.click(".cn-rest")
    assert "".join(lit(page)) == "two three"
    assert page.text_content("output").endswith("mention 1 of 1")


def test_text_stays_text(page, show):
    odd = '</script><b id="x">&amp; {{ 1 }}"'
    entity = Entity((Mention(0, 12),), name=odd, type=odd)
    show(
        Document(
            odd,
            odd + "\ud800",
            turns=(Turn(0, len(odd) + 1, odd),),
            entities=(entity,),
            quotations=(Quotation(0, 9, None, odd),),
        )
    )
    assert page.get_attribute(".cn-says", "data-name") == odd
    assert page.locator("#x").count() == 0
    assert page.text_content(".cn-block p") == odd + "\ufffd"
    assert [page.text_content(place) for place in ("h2", ".cn-speaker", ".cn-list b")] == [odd] * 3


def test_fragments_do_not_interfere(page):
    page.set_content(views.html_fragment(STORY) * 2 + views.html_fragment(Document("empty", "")))
    first, second = page.locator(".corefnn").all()[:2]
    first.locator(".cn-m").first.click()
    second.locator(".cn-m").last.click()
    assert (lit(first), lit(second)) == (["The gate"], ["Ingrid", "her"])


def test_each_document_of_a_page_has_its_viewer(page, show):
    show(STORY, replace(STORY, id="b"), replace(STORY, id="c"))
    assert page.locator("h2").all_text_contents() == ["a", "b", "c"]
    page.locator(".cn-m").last.click()
    assert lit(page) == lit(page.locator(".corefnn").last) == ["Ingrid", "her"]


@pytest.mark.parametrize("size", SIZES)
def test_a_long_text_is_whole_and_every_jump_shows_its_mention(page, show, size):
    document = novel()
    show(document, size=size)
    assert "".join(page.locator(".cn-block p").all_text_contents()) == document.text
    assert fits_the_window(page)
    page.click(".cn-list button:has-text('Rare')")
    for button, number in [("Last", 8), ("Previous", 7), ("Previous", 6), ("First", 1), ("Previous", 8), ("Next", 1)]:
        page.click(f"footer button:has-text('{button}')")
        assert f"mention {number} of 8" in page.text_content("output")
        assert_in_sight(page, ".cn-current")
    page.click("text=Clear")
    assert lit(page) == []


def test_keys_work_at_first_and_after_a_click_anywhere(page, show):
    show(novel())
    page.keyboard.press("PageDown")
    assert page.locator(".cn-text").evaluate("text => text.scrollTop") > 300
    page.click(".cn-list button:has-text('Rare')")
    for place, key, number in [((200, 150), "n", 2), ((200, 40), "l", 8), ((2, 400), "p", 7)]:
        page.mouse.click(*place)
        page.keyboard.press(key)
        assert f"mention {number} of 8" in page.text_content("output")
    page.keyboard.press("Escape")
    assert lit(page) == []


def test_a_reload_keeps_the_choice_and_the_place(page, show):
    show(STORY, novel("b"), novel("c"), novel("d"))
    page.click("#contents a:has-text('c')")
    page.click("#document-3 .cn-list button:has-text('Rare')")
    page.select_option("#document-3 select", label="Chapter 5")
    heading = "#document-3 p:has-text('Chapter 5')"
    assert_in_sight(page, heading)
    page.reload()
    assert_in_sight(page, heading)
    page.keyboard.press("n")
    assert "Rare · mention 5 of 8" in page.text_content("#document-3 output")


def test_search_finds_names_then_mentions(page, show):
    document = story("[Zoë's aunt]aunt, [she]aunt, [she]aunt. [Zoë]Zoë left [Oslo]Oslo and [the inn]inn.")
    aunt, zoe, oslo, inn = document.entities
    show(replace(document, entities=(aunt, zoe, replace(oslo, aliases=("Christiania",)), inn)))
    page.keyboard.press("/")
    for typed, found in [("christ", ["Oslo"]), ("inn the", ["inn"]), ("nobody", []), ("ZOE", ["aunt", "Zoë"])]:
        page.keyboard.press("Escape" if page.input_value("input") else "End")
        page.keyboard.type(typed)
        assert page.locator(".cn-list b:visible").all_text_contents() == found
        assert page.text_content(".cn-list .cn-note") == f"{len(found)} of 4"
    page.keyboard.press("Enter")
    assert lit(page) == ["Zoë"]


def test_the_strip_marks_mentions_and_chapters_and_leads_to_them(page, show):
    show(novel(), size="phone")
    assert page.get_attribute(".cn-chapters", "d").count("M") == 8
    strip = page.locator(".cn-strip")
    past_the_middle = {"x": 0.53 * strip.bounding_box()["width"], "y": 10}
    strip.click(position=past_the_middle)
    settle(page)
    assert page.locator("option:checked").text_content() == "Chapter 5"
    page.click(".cn-list button:has-text('Rare')")
    assert page.get_attribute(".cn-presence", "d").count("M") == 8
    strip.click(position=past_the_middle)
    assert "mention 5 of 8" in page.text_content("output")
    assert_in_sight(page, ".cn-current")


def test_print_has_the_whole_text_with_the_choice_strongest(page, show):
    show(story("[He]A came to [it]B.\n\n" * 150))
    page.click(".cn-m >> nth=200")
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) > 3
    page.emulate_media(media="print", color_scheme="dark")
    ink = "mention => [getComputedStyle(mention).color, getComputedStyle(mention).fontWeight]"
    assert page.locator(".cn-m.cn-lit").first.evaluate(ink) == ["rgb(0, 0, 0)", "700"]
    assert page.locator(".cn-m:not(.cn-lit)").first.evaluate(ink) == ["rgb(30, 34, 40)", "400"]


def test_each_paragraph_runs_its_own_way_and_keeps_its_direction_marks(page, show):
    document = story("[مرحبا]A is what [she]B said, \u2067نعم!\u2069\n\n[Oslo]C مدينة جميلة جدا في [النرويج]D")
    show(document)
    assert "".join(page.locator(".cn-block p").all_text_contents()) == document.text
    greeting, she, oslo, norway = (mention.bounding_box()["x"] for mention in page.locator(".cn-m").all())
    assert greeting < she and norway < oslo


def test_hard_wrapped_lines_flow_on_a_phone(page, show):
    line = "The rain had fallen on the hills for nine days, and the river was at"
    show(Document("a", f"{line}\n{line}\n{line}\nlast"), Document("b", f"{line} {line} {line} last"), size="phone")
    wrapped, flowing = (text.bounding_box()["height"] for text in page.locator(".cn-block").all())
    assert wrapped == flowing


@pytest.mark.parametrize("size", SIZES)
def test_many_documents_have_contents_and_whole_ids(page, show, size):
    ids = [f"{'a-long-folder/' * 8}{number}" for number in range(12)]
    show(*(replace(STORY, id=id) for id in ids), Document("empty", ""), size=size)
    assert_in_sight(page, "#contents h1")
    assert page.locator("h2").all_text_contents() == page.locator("#contents a").all_text_contents() == [*ids, "empty"]
    assert fits_the_window(page)
    page.click("#contents a >> nth=9")
    assert_in_sight(page, "#document-10 .cn-m >> nth=0")
    assert page.text_content("#document-13 .cn-text").strip() == "This document has no text."


def test_no_documents_still_make_a_page(page, show):
    show()
    assert page.text_content("h1") == "0 documents"


def test_people_come_first_and_quotations_name_their_speakers(page, show):
    doubtful = Quotation(FARM.quotations[0].start, FARM.quotations[0].end, 1, "Ruta", 0.3)
    show(replace(FARM, quotations=(doubtful, *FARM.quotations[1:])))
    listed = page.locator(".cn-list :is(h3, b)").all_text_contents()
    assert listed == ["People 2", "Ruta", "Emeka", "Other entities 1", "farm"]
    speakers = page.locator(".cn-says")
    names = speakers.evaluate_all("all => all.map(each => getComputedStyle(each, '::before').content)")
    assert names == ['"Ruta"', '"Emeka"', '"Ruta"', '"Gran"', '"?"']
    assert speakers.first.get_attribute("title") == "Said by Ruta · confidence 30%"
    assert "".join(page.locator(".cn-block p").all_text_contents()) == FARM.text
    speakers.nth(1).click()
    assert lit(page) == ["Emeka"]
    page.click(".cn-q .cn-m")
    assert page.text_content("output") == "#1 Ruta · mention 1 of 2 · said by Ruta"


@pytest.mark.parametrize("jump", ["chapter", "PageDown"])
def test_keys_and_buttons_go_on_from_the_readers_place(page, show, jump):
    show(story("".join(f"Chapter {n}\n\n" + "[She]Ada slept.\n\n" * 20 for n in range(1, 11))))
    first = page.locator(".cn-m").first
    for keys in ("Tab", "Tab Shift+Tab", "ArrowRight", "Enter", "n", "Next"):
        page.keyboard.press("f")
        assert first.evaluate(IS_ON_TOP)
        if jump == "chapter":
            page.select_option("select", label="Chapter 5")
        else:
            page.keyboard.press("PageDown")
            page.keyboard.press("PageDown")
        in_sight = page.evaluate("document.elementFromPoint(400, 300).closest('p').dataset.at")
        for key in keys.split():
            page.click("footer button:has-text('Next')") if key == "Next" else page.keyboard.press(key)
        assert page.locator(f"p[data-at='{in_sight}']").evaluate(IS_ON_TOP) and not first.evaluate(IS_ON_TOP), keys


def test_previous_and_a_row_go_on_from_it_too(page, show):
    show(novel())
    page.select_option("select", label="Chapter 5")
    page.click(".cn-list button:has-text('Rare')")
    assert "mention 5 of 8" in page.text_content("output")
    page.select_option("select", label="Chapter 3")
    page.keyboard.press("p")
    assert "mention 2 of 8" in page.text_content("output")


@pytest.mark.parametrize("several", [False, True])
@pytest.mark.parametrize(
    ("keys", "chosen"), [("Enter", "The gate"), ("n", "The gate"), ("ArrowRight ArrowRight Enter", "Ingrid")]
)
def test_the_keys_in_the_hint_work_on_a_fresh_page(page, show, several, keys, chosen):
    show(STORY, *[replace(STORY, id="b")] * several)
    for key in keys.split():
        page.keyboard.press(key)
    assert page.locator(".cn-current").all_text_contents() == [chosen]


@pytest.mark.parametrize("several", [False, True])
def test_turning_a_phone_keeps_the_place(page, show, several):
    show(*[novel("before")] * 2 * several, novel(), size="phone")
    viewer = ".cn-viewer:last-of-type"
    page.locator(viewer).scroll_into_view_if_needed()
    page.select_option(f"{viewer} select", label="Chapter 5")
    settle(page)
    page.set_viewport_size({"width": 720, "height": 390})
    assert_in_sight(page, f"{viewer} p:has-text('Chapter 5')")
    page.click(f"{viewer} .cn-list button:has-text('Rare')")
    settle(page)
    page.set_viewport_size(SIZES["phone"])
    assert_in_sight(page, ".cn-current")


def test_print_lists_every_entity_whatever_the_search(page, show):
    show(FARM)
    page.fill("input", "ruta")
    page.emulate_media(media="print")
    listed = page.locator(".cn-list :is(h3, b, .cn-note):visible").all_text_contents()
    assert listed == ["People 2", "Ruta", "Emeka", "Other entities 1", "farm"]


def test_runs_of_spaces_stay_but_not_those_around_a_wrapped_line(page, show):
    line = "The rain had fallen on the hills for nine days, and the river was at"
    show(story(f"[Ann]A    [Bo]B\t[Cy]C  and  so\n\n{line}  \r\n   last [it]D came"))
    assert page.locator(".cn-block p").all_inner_texts() == ["Ann    Bo\tCy  and  so", f"{line} last it came"]
