import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from corefnn import CorefnnError, Entity, formats
from tests.live.running import call, serving, stand_in_options

pytest.importorskip("fastapi")

from corefnn.server.review.labels import Labels
from corefnn.server.review.links import Review
from corefnn.server.review.routes import create_app

TEXT = "🙂 Ingrid met Omar.\r\nthen she left <b>the old van</b>. Bruno said he saw it. Lena knows she did."
CONFIDENCES = {"she left": 0.2, "he saw": 0.9, "she did": 0.5}


def span(words, length=None):
    return TEXT.index(words), TEXT.index(words) + (length or len(words))


@pytest.fixture
def start(resolver, tmp_path):
    """Starts a review, or starts it again."""

    def rated(mention):
        return replace(mention, confidence=CONFIDENCES.get(" ".join(TEXT[mention.start :].split()[:2]).strip(".")))

    document = resolver(TEXT, singletons=True).document
    document = replace(document, entities=tuple(Entity(tuple(map(rated, e.mentions))) for e in document.entities))
    return lambda: Review([document, resolver("nothing here").document], Labels(tmp_path / "labels.jsonl"))


@pytest.fixture
def saved(tmp_path):
    """The entities that training reads."""

    def saved():
        documents = list(formats.read(tmp_path / "labels.jsonl"))
        assert all(document.source.record["partial"] is True for document in documents)
        return [[mention.text for mention in entity.mentions] for own in documents for entity in own.entities]

    return saved


def test_only_reviewed_links_are_labels_and_they_survive_a_restart(start, saved):
    review = start()
    assert [link.confidence for link in review.links] == [0.2, 0.5, 0.9]
    review.decide(0, span("she left", 3), span("Ingrid"))
    review.decide(0, span("she did", 3), None)
    assert saved() == [["Ingrid", "she"], ["she"]]
    review = start()
    assert review.next_undecided(0) == 2
    review.decide(0, span("she did", 3), span("she left", 3))
    assert saved() == [["Ingrid", "she", "she"]]
    review = start()
    assert review.undo() == (0, 1)
    assert saved() == [["Ingrid", "she"], ["she"]]


def test_a_removed_link_of_a_description_keeps_the_two_apart(start, saved):
    review = start()
    review.decide(0, span("the old van"), span("Omar"))
    review.decide(0, span("the old van"), None)
    assert saved() == [["Omar"], ["the old van"]]


def test_labels_of_other_texts_stay_and_speakers_are_kept(start, resolver, saved, tmp_path):
    start().decide(0, span("he saw", 2), span("Bruno"))
    chat = resolver({"sentences": [["Ada", "came"], ["she", "did"]], "speakers": [["A", "A"], ["B", "B"]]}).document
    review = Review([chat], Labels(tmp_path / "labels.jsonl"))
    assert not review.can_undo
    review.decide(*review.links[0][:3])
    assert saved() == [["Bruno", "he"], ["Ada", "she"]]
    assert [turn.speaker for turn in list(formats.read(tmp_path / "labels.jsonl"))[1].turns] == ["A", "B"]


def test_no_one_elses_file_is_replaced(start, tmp_path):
    review, path = start(), tmp_path / "labels.jsonl"
    path.write_text('{"text": "mine"}\n')
    with pytest.raises(CorefnnError, match="another program has changed it"):
        review.decide(0, span("he saw", 2), None)
    with pytest.raises(CorefnnError, match=r"labels\.jsonl:1: is not a record of corefnn review"):
        start()
    assert (path.read_text(), review.decided) == ('{"text": "mine"}\n', 0)


@pytest.mark.parametrize("answer", [(2, (0, 1), (2, 8)), (0, (2, 8), (2, 8)), (0, (2, 999), (0, 1)), (0, (2, 8), None)])
def test_a_wrong_decision_is_refused(start, tmp_path, answer):
    with pytest.raises(CorefnnError):
        start().decide(*answer)
    assert not (tmp_path / "labels.jsonl").exists()


def test_the_command_goes_on_with_labels_in_its_input_folder(tmp_path):
    (notes := tmp_path / "notes").mkdir()
    (notes / "a.txt").write_text("Ingrid left. then she waved.")
    decisions = [{"number": 1, "action": "accept", "mention": [18, 21], "other": [0, 6]}]
    records = [{"text": text, "review": decisions} for text in ((notes / "a.txt").read_text(), "another text" * 2)]
    (notes / "labels.jsonl").write_text("\n".join(map(json.dumps, records)))
    command = ["review", notes, "-o", notes / "labels.jsonl", "--port", "0", *stand_in_options(tmp_path)]
    with subprocess.Popen([sys.executable, "-m", "corefnn", *command], stderr=subprocess.PIPE, text=True) as process:
        try:
            port = next(int(found[1]) for line in process.stderr if (found := re.search(r"0\.1:(\d+)", line)))
            assert len(call(port, "/documents", {})[1]) == 1
            assert call(port, "/show", {}, **{"Content-Type": "application/json"})[1]["decided"] == 1
            assert call(port, "/undo", {}, Origin="http://site.example")[0] == 403
        finally:
            process.terminate()
    assert process.returncode == 0


def wait_for(tab, question, decided):
    from playwright.sync_api import expect

    expect(tab.locator("#progress")).to_contain_text(f"{decided} of", timeout=30_000)
    expect(tab.locator("#question")).to_have_text(question, timeout=30_000)


def test_by_keyboard(tab, start, saved):
    def press(keys, question, decided):
        for key in keys.split():
            tab.keyboard.press(key)
        wait_for(tab, question, decided)

    with serving(create_app(start())) as port:
        tab.goto(f"http://127.0.0.1:{port}/")
        press("", "Does she refer to Omar?", 0)
        press("m ArrowUp Enter", "Does she refer to Lena?", 1)
        press("r", "Does he refer to Bruno?", 2)
        press("u", "Does she refer to Lena?", 1)
        press("ArrowRight", "Does he refer to Bruno?", 1)
        press("m Escape n ArrowRight ArrowRight Enter", "What does it refer to?", 1)
        press("ArrowLeft " * 12 + "Shift+ArrowRight " * 3 + "Shift+ArrowLeft Enter", "Does he refer to Bruno?", 2)
        press("a", "Does she refer to Lena?", 3)
    assert saved() == [["Ingrid", "she"], ["the old van", "it"], ["Bruno", "he"]]


def test_by_mouse(tab, start, saved):
    def word(text):
        return tab.locator(".word").get_by_text(text, exact=True)

    with serving(create_app(start())) as port:
        tab.goto(f"http://127.0.0.1:{port}/")
        wait_for(tab, "Does she refer to Omar?", 0)
        assert "<b>the old van</b>" in tab.locator("#text").inner_text()
        tab.get_by_role("button", name="Move").first.click()
        word("Ingrid").click()
        wait_for(tab, "Does she refer to Lena?", 1)
        tab.get_by_role("button", name="Missed phrase").click()
        word("it").click()
        word("the").drag_to(word("van"))
        wait_for(tab, "Does she refer to Lena?", 2)
        tab.get_by_role("button", name="Accept").click()
        wait_for(tab, "Does he refer to Bruno?", 3)
        tab.get_by_role("button", name="Remove").click()
        wait_for(tab, "No link is left to review.", 4)
        tab.get_by_role("combobox").select_option(index=1)
        word("nothing").wait_for()
    assert saved() == [["Ingrid", "she"], ["the old van", "it"], ["he"], ["Lena", "she"]]
