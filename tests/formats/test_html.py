"""The stand-in engine links every "she" that it is shown, so whatever stays was kept from it."""

import random
import warnings

import pytest

import corefnn
from corefnn import CorefnnWarning, Document
from corefnn.formats import with_text_format
from corefnn.text.prose import escaped, unmarked
from tests.formats.samples import heard
from tests.stand_in import StandIn

PAGE = """<!DOCTYPE html>\r
<html><head><title>Pumps &amp; seals</title><style>he { top: 0 }</style>\r
<script>if (he < 1) write("<p>he</p>")</script></head>
<body><nav><a href="/he">he</a></nav>
<H1>The <i>report</i></H1><h2>Use</h2>
<p title="he > he">Ingrid left, and
   she <b>ran</b>.<!-- he --> so <em>she</em>&nbsp;won<sup>[1]</sup>.
<p>so she did <code>he</code>.<pre>he</pre><textarea>he</textarea>
"""


def page(text):
    return with_text_format(Document("d", text), "html")


def test_only_prose_is_changed():
    result = corefnn.Resolver(StandIn())(PAGE, format="html")
    assert result.rewrite(careful=False) == PAGE.replace("she", "Ingrid")
    assert result.document.headings_at(PAGE.index("Ingrid")) == ("Pumps & seals", "The report", "Use")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<ul><li>One<li>Two</ul><table><td>a<td>b</table>c", ["One", "Two", "a", "b", "c"]),
        ("In<b>grid</b> <i>left</i>\n\n\tearly", ["Ingrid left early"]),
        ("One<br>\ntwo<br/> <br>Three", ["One\ntwo", "Three"]),
        ("AT&amp;T, R&D, Zo&euml;&#39;s in&shy;side, 1 < 2 &", ["AT&T, R&D, Zoë's inside, 1 < 2 &"]),
        ("<ruby>Ida<rp>(<rt>eeda</ruby> left", ["Ida left"]),
        ("Call <code>get_<b>all</b>()</code> now<p>or <code>never<p>Then", ["Call Getall now", "or Neverix", "Then"]),
        ("<![if x]>One<![endif]> <![odd]><svg><svg/><text>no</text></svg>two", ["One two"]),
        ("<div>" * 5000 + "Deep", ["Deep"]),
        ("", []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_an_engine_reads(text, expected):
    document = page(text)
    assert [heard(document, *stretch) for stretch in document.prose] == expected


@pytest.mark.parametrize("opening", ["<!-- a", "<script>", "<nav>", '<a href="'])
def test_markup_that_hides_the_rest_is_named(opening):
    with pytest.warns(CorefnnWarning, match="on line 2 never ends"):
        assert page(f"One\n{opening} two").prose == ((0, 3),)


def test_a_name_is_plain_words_and_is_escaped_again():
    document = page("<b>AT&amp;T</b> Zo&euml;")
    assert unmarked(document, *document.prose[0]) == "AT&T Zoë"
    assert escaped(document, "<AT&T> Zoë") == "&lt;AT&amp;T&gt; Zo&#235;"


@pytest.mark.parametrize("seed", range(5))
def test_any_jumble_has_orderly_prose(seed):
    rng = random.Random(seed)
    bits = [*"<>/&; \n\r\"'!-", "<p>", "<h1>", "<code>", "</code>", "<br>", "&amp;", "&#0;", "a", "<![", "<sup>", "<?"]
    for _ in range(200):
        with warnings.catch_warnings(action="ignore"):
            document = page("".join(rng.choices(bits, k=25)))
        markup = [(each.start, each.end) for each in document.markup]
        for spans in (document.prose, markup):
            assert (edges := [edge for span in spans for edge in span]) == sorted(edges)
        assert all(any(start <= first and last <= end for start, end in document.prose) for first, last in markup)
