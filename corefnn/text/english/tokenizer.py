"""Cuts raw English into words, as the Universal Dependencies treebanks do: "do", "n't" and "-" stand alone."""

import re
from functools import lru_cache

from corefnn.document import Span

_ABBREVIATIONS = (
    "mr|mrs|ms|messrs|mme|mlle|dr|prof|st|mt|ft|gen|gov|sen|rep|rev|hon|capt|col|lt|sgt|maj|adm|jr|sr|esq|"
    "inc|ltd|co|corp|bros|dept|univ|ave|blvd|rd|vs|etc|cf|al|approx|vol|pp|"
    "jan|feb|apr|aug|sept?|oct|nov|dec"
)
_LETTER = r"[\w\u0300-\u036f\u00ad]"
_CLITIC = rf"(?:n['’]t|['’](?:s|m|d|re|ve|ll))(?!{_LETTER})"
_WORD = re.compile(
    rf"""
      (?:https?://|www\.)[^<>"”)\]]*[\w/]                 # an address
    | \w[\w.+-]*@\w[\w-]*(?:\.\w+)+
    | (?:[^\W\d]\.){{2,}}                                 # U.S., e.g.
    | (?:{_ABBREVIATIONS}|(?-i:[A-HJ-Z]))\.(?!\w|\.)      # Mr., and initials
    | \d+(?:[.,:/]\d+)+
    | (?<=[\w.]){_CLITIC}
    | (?<!\w)['’](?:em|tis|twas|til|cause|\d0s)\b
    | {_LETTER}(?:(?!{_CLITIC})(?:{_LETTER}|['’&](?=\w)|(?-i:(?<=[a-z])\.(?=[a-z]))))*
    | \.{{2,}} | -{{2,}} | [?!]+ | `` | '' | \*+ | ={{2,}}
    | .[\ufe0f\U0001f3fb-\U0001f3ff]*(?:\u200d.\ufe0f?)*  # any other character, or a whole emoji
    """,
    re.VERBOSE | re.IGNORECASE,
)
# The bound keeps the pattern's cost linear in a text with no spaces.
_CHUNK = re.compile(r"[^\s\ufeff\u200b]{1,200}")
# A capital and a stop are an initial, unless the word before makes the letter a label, or no name can follow.
_INITIAL = re.compile(r"[A-Z]\.")
_LABELLED = re.compile(
    r"\b(?:vitamin|hepatitis|plan|option|type|grade|class|group|series|model|size|appendix|annex|exhibit|schedule|"
    r"figure|table|section|part|phase|block|building|wing|gate|terminal|platform|room|row|column|zone|point)s?\s+$",
    re.IGNORECASE,
)
_NO_NAME = re.compile(
    r"""["”’)]*\s*+(?:$|["“‘(]?(?:I|It|Its|He|His|She|Her|We|Our|You|Your|They|Their|My|The|This|That|These|Those|"""
    r"There|A|An|And|But|So|Then|If|When|What|However|In|On|At|For|As|After)(?![\w.-]))"
)


def tokenize(text: str) -> list[Span]:
    """Each word's characters. White space is never a word."""
    tokens: list[Span] = []
    for chunk in _CHUNK.finditer(text):
        if chunk[0].isalpha():
            tokens.append(chunk.span())
        else:
            for start, end in _split(chunk[0]):
                start, end = chunk.start() + start, chunk.start() + end
                is_two = end - start == 2 and _is_letter_and_full_stop(text, start)
                tokens += [(start, start + 1), (start + 1, end)] if is_two else [(start, end)]
    return tokens


def _is_letter_and_full_stop(text: str, start: int) -> bool:
    """As in "It has vitamin D. Milk has too", and not in "John D. Rockefeller"."""
    if not _INITIAL.match(text, start):
        return False
    return bool(_NO_NAME.match(text, start + 2) or _LABELLED.search(text, max(start - 20, 0), start))


@lru_cache(maxsize=20_000)
def _split(chunk: str) -> tuple[Span, ...]:
    # Plain text marks italics with underscores, which are no part of the word.
    spans = []
    for word in _WORD.finditer(chunk):
        start, end = word.end() - len(word[0].lstrip("_")), word.start() + len(word[0].rstrip("_"))
        spans += [(word.start(), start), (start, end), (end, word.end())] if start < end else [word.span()]
    return tuple(span for span in spans if span[0] < span[1])
