"""Who says each token, and to whom: from the given speakers, and from quotations."""

from dataclasses import dataclass
from itertools import groupby

from corefnn.parsed.attributes import word_hash
from corefnn.parsed.syntax import labels
from corefnn.parsed.syntax.parse import Parse
from corefnn.text import english
from corefnn.text.english import penn

_ATTRIBUTION_REACH = 8


@dataclass(frozen=True)
class SpeakerInfo:
    """Who says each token, to whom, and in which turn and quotation. The lists have one entry per token."""

    turns: list[int]
    quoted: list[bool]
    quoted_from: list[int]
    speakers: list[int]
    addressees: list[int]
    speaker_names: dict[str, int]
    """Each word that belongs to one speaker's name only, with that speaker."""


def find_speakers(parse: Parse) -> SpeakerInfo:
    runs = [(word_hash(speaker), len(list(run))) for speaker, run in groupby(parse.speakers)]
    speakers, addressees, opens_turn = [], [], []
    for index, (speaker, length) in enumerate(runs):
        # A speaker answers the one before; the first one addresses whoever answers.
        other = runs[index - 1][0] if index else runs[1][0] if len(runs) > 1 else 0
        speakers += [speaker] * length
        addressees += [other if speaker else 0] * length
        opens_turn += [True] + [False] * (length - 1)

    quoted, quoted_from = [False] * len(parse), [-1] * len(parse)
    for start, end in parse.quotations:
        quoted[start:end] = [True] * (end - start)
    previous_end = -_ATTRIBUTION_REACH
    for start, end in parse.quotations:
        source = _attribution(parse, quoted, start, end)
        resumes = source >= 0 and quoted_from[max(previous_end - 1, 0)] == source
        opens_turn[start] = opens_turn[start] or not resumes
        quoted_from[start:end] = [source] * (end - start)
        previous_end = end

    turns, turn = [], 0
    for opens in opens_turn:
        turn += opens
        turns.append(turn)
    return SpeakerInfo(turns, quoted, quoted_from, speakers, addressees, _speaker_names(parse))


def _attribution(parse: Parse, quoted: list[bool], start: int, end: int) -> int:
    """The subject of a verb of saying just after the quotation, or else just before it."""
    after = range(end, min(end + _ATTRIBUTION_REACH, len(parse)))
    before = range(start - 1, max(start - 1 - 2 * _ATTRIBUTION_REACH, -1), -1)
    for tokens in (after, before):
        for token in tokens:
            ends_sentence = tokens is after and parse.words[token] in english.SENTENCE_ENDS
            if quoted[token] or ends_sentence or parse.paragraphs[token] != parse.paragraphs[start]:
                break
            if parse.forms[token] in english.SPEECH_VERBS:
                return _subject_of(parse, quoted, token)
    return -1


def _subject_of(parse: Parse, quoted: list[bool], verb: int) -> int:
    for child in parse.children[verb]:
        if parse.relations[child] in labels.SUBJECTS and not quoted[child]:
            return child
    # In "said Jane", parsers often take the subject for an object.
    for token in range(verb + 1, min(verb + 4, len(parse))):
        if (parse.tags[token] in penn.NOUNS or parse.tags[token] == "PRP") and parse.relations[token] != "compound":
            return token
    return -1


def _speaker_names(parse: Parse) -> dict[str, int]:
    owners: dict[str, set[str]] = {}
    for speaker in set(parse.speakers):
        spaced = "".join(
            f" {letter}" if letter.isupper() and before.islower() else letter if letter.isalpha() else " "
            for before, letter in zip(f" {speaker}", speaker, strict=False)
        )
        for word in spaced.lower().split():
            owners.setdefault(word, set()).add(speaker)
    return {word: word_hash(*names) for word, names in owners.items() if len(names) == 1}
