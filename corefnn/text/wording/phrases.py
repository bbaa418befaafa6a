"""What an engine tells of a document's words and of each mention."""

from collections.abc import Sequence
from typing import NamedTuple

from corefnn.document import Span
from corefnn.text import english


class Tagged(NamedTuple):
    """A document's tokens, with one entry per token in every list. Past either end, words and tags are empty."""

    words: Sequence[str]
    tags: Sequence[str]
    """Penn Treebank tags."""
    offsets: Sequence[Span]
    sentences: Sequence[int]
    """The number of each token's sentence."""

    def word(self, token: int) -> str:
        return self.words[token] if 0 <= token < len(self.words) else ""

    def form(self, token: int) -> str:
        return english.normal_form(self.word(token))

    def tag(self, token: int) -> str:
        return self.tags[token] if 0 <= token < len(self.tags) else ""

    def is_capitalized(self, token: int) -> bool:
        return self.word(token)[:1].isupper()

    def is_attached(self, token: int) -> bool:
        """Whether it follows the token before it with no space."""
        return 0 < token < len(self.words) and self.offsets[token - 1][1] == self.offsets[token][0]

    def opens_sentence(self, token: int) -> bool:
        """Whether it is the first word of a sentence or of a quotation."""
        if token == 0 or self.sentences[token - 1] != self.sentences[token] or self.tags[token - 1] == "``":
            return True
        before = self.words[token - 1]
        return self.is_capitalized(token) and not before[-1:].isalnum() and before not in (",", ";", "&")

    def past_adverbs(self, token: int) -> int:
        """The first token from this one on that is no adverb."""
        return next((later for later in range(token, token + 3) if self.tag(later) != "RB"), token + 3)


class Phrase(NamedTuple):
    """What an engine knows of one mention. Positions are tokens."""

    start: int
    end: int
    head: int
    kind: int
    """A `Kind`."""
    person: int = 3
    plural: bool = False
    possessive: bool = False
    reflexive: bool = False
    coordinated: bool = False
    predicative: bool = False
    """Whether it describes another mention, as an appositive or a predicate."""
    demonym: bool = False
    """Whether it begins with a word such as "French", which is no proper noun but keeps its capital."""
