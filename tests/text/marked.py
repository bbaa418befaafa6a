"""Results with hand-built links, so that no test of rewriting depends on a model being right.

A mention is written ``[words]1``, where 1 is its entity, or ``[words]1@.5`` with its link's confidence. Words that
aren't in `TAGS` are names if capitalized and otherwise nouns; ``word/TAG`` says otherwise.
"""

import re
from dataclasses import replace

from corefnn.document import Document
from corefnn.engine import Analysis, ResolvedMention
from corefnn.result import assemble
from corefnn.text import english
from corefnn.text.english import penn
from corefnn.text.grammar import Kind
from corefnn.text.names import declare
from corefnn.text.wording import Phrase, Tagged, wording

_WORDS = {
    "DT": "a an the this these no every each some another all both",
    "PRP": "i me you we us he him she it they them hers theirs herself himself",
    "PRP$": "my your his her its their",
    "IN": "of in on at with to for before that than from",
    "CC": "and or",
    "WP": "who",
    "RB": "n't not also even",
    "VBD": "left ran waved said met sold bought was were saw lent gave spoke came sank had",
    "VBZ": "is",
    "VBP": "are have do am 're 've 'm",
    "MD": "will 'll 'd",
    "JJ": "late old blue own former many more",
    "CD": "one two 20",
    "NNS": "twins people keys men",
    "POS": "'s '",
    "HYPH": "-",
    ".": ". ? !",
    ",": ",",
    "``": "“",
    "''": "”",
    "-LRB-": "(",
    "-RRB-": ")",
}
TAGS = {word: tag for tag, words in _WORDS.items() for word in words.split()}
_PIECE = re.compile(
    r"(\[)|\](\d+)(?:@(\d*\.\d+))?|(\s+)|(Mrs?\.|Inc\.|\b[A-Z]\.|\w+(?=n't)|n't|['’][a-z]*|\w+|\S)(?:/([A-Z]{2,4}(?![A-Z])\$?))?"
)


def marked(source, *, singletons=False, weights=None, declared=None, **fields):
    """The result that the marks describe. ``fields`` are set on its document."""
    text, tagged, spans = _read(source)
    starts = tuple(n for n, sentence in enumerate(tagged.sentences) if not n or sentence != tagged.sentences[n - 1])
    document = Document("1", text, tuple(tagged.offsets), starts, **fields)
    linked, numbers = [], {}
    for start, end, entity, confidence in sorted(spans, key=lambda span: (span[0], -span[1])):
        characters = tagged.offsets[start][0], tagged.offsets[end - 1][1]
        mention = document.mention(*characters, confidence=confidence if entity in numbers else None)
        number = numbers.setdefault(entity, len(numbers))
        linked.append(ResolvedMention(mention, number, wording(tagged, _phrase(tagged, start, end))))
    analysis = Analysis(document.tokens, starts, tuple(linked))
    result = assemble(document, analysis, singletons=singletons, weights=weights, declared=declare(declared or {}))
    return replace(result, document=replace(result.document, **fields))


def _read(source):
    text, tagged, spans, opened, sentence = "", Tagged([], [], [], []), [], [], 0
    for opens, entity, confidence, space, word, tag in _PIECE.findall(source):
        if opens:
            opened.append(len(tagged.words))
        elif entity:
            spans.append((opened.pop(), len(tagged.words), entity, float(confidence or 1)))
        elif word:
            sentence += word != "”" and "." in (tagged.tags[-1:] + tagged.tags[-2:-1] * (tagged.words[-1:] == ["”"]))
            tagged.words.append(word)
            tagged.tags.append(tag or TAGS.get(english.normal_form(word)) or ("NNP" if word[0].isupper() else "NN"))
            tagged.offsets.append((len(text), len(text) + len(word)))
            tagged.sentences.append(sentence)
        text += space + word
    return text, tagged, spans


def _phrase(tagged, start, end):
    """The head is the last noun before anything that opens a clause or a phrase."""
    tags, form = tagged.tags, tagged.form(start)
    if end - start == 1 and tags[start] in penn.PRONOUNS:
        plural = form in ("they", "them", "their", "theirs", "we", "us")
        return Phrase(start, end, start, Kind.PRONOUN, plural=plural, reflexive=form.endswith("self"))
    nouns = [token for token in range(start, end) if tags[token] in penn.NOUNS]
    if not nouns:
        return Phrase(start, end, start, Kind.OTHER)
    tail = next((t for t in range(nouns[0], end) if tags[t] not in penn.NOUNS | {"POS", "HYPH", "JJ"}), end)
    head = max(token for token in nouns if token < tail)
    kind = Kind.NAME if tags[head] in penn.PROPER_NOUNS else Kind.NOMINAL
    plural, possessive = tags[head] in penn.PLURAL_NOUNS, tags[end - 1] == "POS"
    return Phrase(start, end, head, kind, plural=plural, possessive=possessive, coordinated="CC" in tags[start:end])
