import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefnn import formats
from corefnn.text.english.tokenizer import tokenize


def words(text):
    return [text[start:end] for start, end in tokenize(text)]


@pytest.mark.parametrize(
    "expected",
    [
        "Mr.| J.| Okoro|'s| dogs| do|n't| bark|.",
        "“|She|’ll| go|,|”| he| said|—|or| 'twas| so|...",
        "The| U.S.|'s| 3.5|%| rise| (|1,200| jobs|)",
        "a| 29|-|year|-|old| O'Neil| of| AT&T",
        "see| https://example.org/a?b=1|,| or| ask| a.b@example.org|.",
        "_|very|_| 👩‍🔬| Zoe\u0308|!",
        "So| do| I|.",
        "Take| vitamin| D|.| Milk| has| it|,| says| J.| A.| Ito|.",
        "It| is| written| in| C|.| It| beats| R|.",
        "“|Ask| Malcolm| X|.|”| He| asked| John| D.| Anand|.",
    ],
)
def test_words(expected):
    assert words(expected.replace("|", "")) == [word.strip() for word in expected.split("|")]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.text("ab N.'’t_-:/@1🙂\u0301\n\u00a0", max_size=30))
def test_every_character_but_white_space_is_in_one_word(text):
    assert "".join(words(text)) == "".join(text.split())


def test_most_of_a_treebanks_words_are_found(corpora):
    documents = list(formats.read(corpora / "gum/dev.conllu.gz"))
    found = sum(len(set(tokenize(document.text)) & set(document.tokens)) for document in documents)
    assert found > 0.985 * sum(len(document.tokens) for document in documents)
