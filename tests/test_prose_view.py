import re

from corefnn.document import Document, Group, Markup, Quotation, Turn
from corefnn.engine import Analysis
from corefnn.prose_view import ProseView

TEXT = "A: *Ana* and\n>Bo\nB: “they” `x`"
ORIGINAL = Document(
    "1",
    TEXT,
    turns=(Turn(3, 16, "A"), Turn(20, 30, "B")),
    prose=((3, 16), (20, 30)),
    markup=(Markup(3, 4), Markup(7, 8), Markup(12, 14, " "), Markup(27, 30, "Longer")),
)


def test_an_engine_gets_only_the_prose_with_its_turns():
    document = ProseView(ORIGINAL).document
    assert document.text == "Ana and Bo\n\n“they” Longer"
    assert document.turns == (Turn(0, 10, "A"), Turn(12, 25, "B"))
    assert (document.prose, document.markup) == (None, ())


def test_tokens_quotations_and_groups_move_back():
    found = Analysis(((0, 3), (8, 10), (19, 25)), (0,), (), (Quotation(12, 18),), (Group(13, 17, ((0, 3), (8, 10))),))
    restored = ProseView(ORIGINAL).restore(found)
    assert [TEXT[start:end] for start, end in restored.tokens] == ["Ana", "Bo", "`x`"]
    assert restored.quotations == (Quotation(20, 26),)
    assert restored.groups == (Group(21, 25, ((4, 7), (14, 16))),)


def test_plain_text_is_read_as_it_is():
    document = Document("1", TEXT)
    assert ProseView(document).document is document


def test_an_engine_gets_one_unicode_form():
    text = "Zoë met Zoe\u0308 and \u1112\u1161\u11ab Vie\u0323\u0302t."
    view = ProseView(Document("1", text))
    assert view.document.text == "Zoë met Zoë and 한 Việt."
    words = [text[slice(*view.to_original(*word.span()))] for word in re.finditer(r"\S+", view.document.text)]
    assert words == text.split()
