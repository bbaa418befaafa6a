"""The stand-in engine links every "she" that it is shown, so whatever stays was kept from it."""

import random
import re

import pytest
from markdown_it import MarkdownIt

import corefnn
from corefnn import CorefnnError, Document
from corefnn.formats import with_text_format
from corefnn.prose_view import ProseView
from tests.stand_in import StandIn

RESOLVER = corefnn.Resolver(StandIn())
HEADING = re.compile(r"<h\d>.*</h\d>")
"""Once rendered. It is never rewritten, since its words make its anchor."""

# In these, "she" is prose and "he" is not.
INLINES = [
    "she",
    "*she*",
    "**she ran**",
    "_she_ and ~~she~~",
    "`he`",
    "`` he ` he ``",
    '[she](he/(he) "he")',
    "[*she* `he`][he]",
    "[he]",
    "[he][]",
    "![he](he.png)",
    "[![he](he.png)](he)",
    "<https://example.org/he>",
    "https://example.org/he?he=he",
    '<a title="he">she</a>',
    "<code>he</code>",
    "<!-- he -->",
    "\\* she &amp; &#35;",
    "ran[^he]",
    "$he + 1$",
    "{{ he }}",
    "🙂 é",
]
BLOCKS = [
    "{}",
    "{}\n{}",
    "{}  \n   {}\\\n{}",
    "## {} ##",
    "{}\n===",
    "- {}\n  {}\n\n\t- [ ] {}",
    "1. {}\n2. {}",
    "> {}\n> {}\n{}\n> > {}",
    "| {} | {} |\n|---|---|\n| {} | she \\| `he \\| he` |\n| | {} |",
    "```he\nhe said\n\nhe\n```",
    "~~~\nhe\n~~~",
    "***\n\n    he = he",
    '<div title="he">\nso she ran.\n<pre>he</pre></div>',
    "$$\nhe\n$$",
]


def read(text):
    return ProseView(with_text_format(Document("1", text), "markdown")).document.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Gizmo\nA *fast* [tool](a.md)\nfor **you**.", "Gizmo\n\nA fast tool for you."),
        ("- one\n- two\n\n| a | b |\n|-|-|\n| c | c |", "one\n\ntwo\n\na\n\nb\n\nc\n\nc"),
        ("> One\r\n> two<br>three", "One two three"),
        ("Call `Vec<T>::new()`, not `it`.", "Call Vectnew, not Itix."),
        ("AT&amp;T costs $5 or $6, 2 * 3, a_b_c", "AT&T costs $5 or $6, 2 * 3, a_b_c"),
        ("\ufeff---\r\ntitle: it\r\n---\r\nText", "Text"),
        ("---\rtitle: it\r---\rText", "Text"),
        ("+++\ntitle = 'it'\n+++\nText", "Text"),
        ("---\n\nText\n\n---", "Text"),
        ("---\nIda left. She ran.\n\nTom came.\n\n---\n\nAnna sang.", "Ida left. She ran.\n\nTom came.\n\nAnna sang."),
        ("---\nNote: Ida left.\nShe ran.\n\n---", "Note: Ida left. She ran."),
        ("---\n# Ida\n- left\n---", "Ida\n\nleft"),
        ("---\n\n# a comment\ntags:\n  - it\nlast seen: x\n---\nText", "Text"),
        (
            "<details>\n<summary>More</summary>\nIda <b>left</b>.\n\nShe ran.\n</details>",
            "More\n\nIda left.\n\nShe ran.",
        ),
        ('> <p align="center">Ida\n> left.</p>\n\n<!-- no -->\n\n<script>no</script>', "Ida left."),
        ("One\r\r\ntwo\r\r\n\r\r\nThree", "One two\n\nThree"),
        ("```\nnever closed", ""),
        ("", ""),
    ],
)
def test_what_an_engine_reads(text, expected):
    assert read(text) == expected


def page(rng):
    def line():
        return " ".join(["so", *rng.choices(INLINES, k=rng.randint(1, 3)), "on."])

    blocks = [re.sub(r"\{\}", lambda _: line(), block) for block in rng.choices(BLOCKS, k=6)]
    text = "\n\n".join(["---\nhe: he\n---", *blocks, "[he]: he.md 'he'"])
    return text.replace("\n", rng.choice(["\n", "\r\n"]))


def rendered(text):
    return MarkdownIt().enable(["table", "strikethrough"]).render(text)


@pytest.mark.parametrize("seed", range(60))
def test_no_rewrite_changes_a_byte_outside_its_edits_or_inside_code(seed):
    text = page(random.Random(seed)).replace("so ", "Ana so ")
    result = RESOLVER(text, format="markdown")
    assert all(text[m.start : m.end] == m.text for entity in result.entities for m in entity.mentions)
    for options in ({}, {"careful": False}, {"all_mentions": True}):
        edits, expected = result.edits(**options), text
        for edit in reversed(edits):
            expected = expected[: edit.start] + edit.replacement + expected[edit.end :]
        assert result.rewrite(**options) == expected
        assert {text[edit.start : edit.end] for edit in edits} <= {"she"}
    assert len(result.edits(careful=False)) == HEADING.sub("", rendered(text)).count("she")


@pytest.mark.parametrize("seed", range(20))
def test_a_rewritten_page_renders_as_before(seed):
    text = page(random.Random(seed)).replace("she", "Ana she")
    expected = re.sub(f"({HEADING.pattern})|she", lambda found: found[1] or "Ana", rendered(text))
    assert rendered(RESOLVER(text, format="markdown").rewrite(careful=False)) == expected


@pytest.mark.parametrize("seed", range(20))
def test_any_jumble_of_markers_has_orderly_prose(seed):
    rng = random.Random(seed)
    bits = [*"*_`[]()<>!|#-\\&;~$ \t\n\r\0\xa0", "\n\n", "she", "Ana ", "a:b", "](", "|-|\n", "&amp;", "  \n", "> "]
    for _ in range(50):
        result = RESOLVER("".join(rng.choices(bits, k=40)), format="markdown")
        prose, markup = result.document.prose, [(m.start, m.end) for m in result.document.markup]
        for spans in (prose, markup, result.document.tokens):
            assert (edges := [edge for span in spans for edge in span]) == sorted(edges)
        assert all(any(start <= first and last <= end for start, end in prose) for first, last in markup)


def test_a_name_loses_its_markers_but_code_keeps_its_own():
    result = RESOLVER("## **Ana**\n\nshe ran. `ana_bot()` ran. *She* left.", format="markdown")
    assert [entity.name for entity in result.entities] == ["Ana", "`ana_bot()`"]
    assert result.rewrite(careful=False) == "## **Ana**\n\nAna ran. `ana_bot()` ran. *`ana_bot()`* left."


def test_given_mentions_and_explanations_are_in_the_originals_characters():
    text = "# *Ana*\n\n`x` said **she** left."
    result = RESOLVER({"text": text, "mentions": [[3, 6], [20, 23]]}, format="markdown", mentions="given")
    assert [(m.start, m.text) for m in result.entities[0].mentions] == [(3, "Ana"), (20, "she")]
    explanation = RESOLVER.explain(text, 21, format="markdown")
    assert (explanation.mention.start, explanation.antecedent.text) == (20, "`x`")
    with pytest.raises(CorefnnError, match="character 0 is not in its prose"):
        RESOLVER.explain(text, 0, format="markdown")


def test_an_unknown_format_is_refused_at_once():
    with pytest.raises(CorefnnError, match=r"format is 'md': choose from .*markdown"):
        RESOLVER.pipe([], format="md")


def test_the_headings_above_a_place():
    text = "Intro\n\n# The *Pump*\n\n## Use\n\n### Seals\n\nOne\n\nCare\n---\n\nTwo"
    document = with_text_format(Document("1", text), "markdown")
    assert document.headings_at(0) == ()
    assert document.headings_at(text.index("One")) == ("The Pump", "Use", "Seals")
    assert document.headings_at(text.index("Two")) == ("The Pump", "Care")


def test_the_title_in_front_matter_comes_before_the_headings():
    document = with_text_format(Document("1", '---\r\ntitle: "Pumps"\r\n---\r\n<h2>Use</h2>\r\n\r\nOne'), "markdown")
    assert document.headings_at(len(document.text) - 1) == ("Pumps", "Use")
