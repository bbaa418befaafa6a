import pytest

from corefnn import Document
from corefnn.text.quotations import find_nested
from corefnn.tuned.passage import passage_of, with_tokens


def quoted(text, nested=False):
    document = with_tokens(Document("", text))
    passage = passage_of(document, own_spacing=True)
    spans = find_nested(passage.words, passage.spaced, passage.quotations[0]) if nested else passage.quotations
    return [text[document.tokens[start][0] : document.tokens[end - 1][1]] for start, end in spans]


@pytest.mark.parametrize(
    "marked",
    [
        '<"Come in,"> she said, <"and sit.">',
        "<“Come in,”> she said. <“It’s cold.”>",
        "<‘The boys’ room isn’t ready,’> he said.",
        "<'I was goin' home,'> said Pip. The twins' dog barked.",
        "<“He said ‘go’ to me.”>",
        "<“It began in May.>\n\n<“It ended in June.”> She stopped.",
        "<'It began in May.>\n\n<'It ended in June.'>",
        "<— Come in,> — she said. <— Sit down.>\n\nHe sat — slowly.",
        "<«Entrez»> and <„Herein“>",
        "A 12\" record from the '90s, and the players' lounge.",
    ],
)
def test_quotations(marked):
    expected = [part.partition(">")[0] for part in marked.split("<")[1:]]
    assert quoted(marked.replace("<", "").replace(">", "")) == expected


def test_nested_quotations():
    assert quoted("“He said ‘go home’ to me.”", nested=True) == ["‘go home’"]
