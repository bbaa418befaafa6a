"""The timestamps and speakers' labels that begin lines, such as ``[00:12] Dr. Lee (host):``."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from corefnn.document import Span
from corefnn.text import english
from corefnn.text.grammar import Gender, SemanticClass
from corefnn.text.names import folded, is_name_part

_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,:]\d{1,3})?(?:\s?[AaPp]\.?\s?[Mm]\b\.?|Z)?"
_DATE = r"(?:\d{1,4}[./-]\d\d?[./-]\d{1,4}|(?:\d\d?\s)?[A-Z][a-z]{2,8}(?:\s\d\d?)?,?\s\d{4})(?:,?\s(?:at\s)?|T)"
_MOMENT = rf"(?:{_DATE})?{_CLOCK}"
_SECONDS = r"\d{1,5}\.\d{1,3}s?"
_UNTIL = r"\s?(?:-{1,2}>?|–)\s?"
_BARE_TIME = rf"{_MOMENT}(?:{_UNTIL}{_MOMENT})?"
_BRACKETED_TIME = rf"[\[(](?:{_BARE_TIME}|{_SECONDS}(?:{_UNTIL}{_SECONDS})?)[\])]"
_TIME = rf"(?:{_BRACKETED_TIME}|{_BARE_TIME})"
_INVISIBLE = "\u200e\u200f\u202a\u202c\u2068\u2069\ufeff"
_SPACE = rf"[\s{_INVISIBLE}]*+"
# It may begin with the plus of a telephone number, or with an emoji.
_NAME = (
    r"""(?P<name>(?:[^\W_]|\+(?=\d)|\(\d{2,5}\)|[\u2600-\u27bf\U0001f000-\U0001faff])[^\t:：()\[\]<>*“”!?;=]{0,59}?)"""
)

# A bare time that starts a line of speech may be part of it: "10:30 suits me".
LEADING_TIME = re.compile(rf"\s*+(?:{_BRACKETED_TIME}|{_BARE_TIME}\s*+$|\d\d:\d\d:\d\d(?:[.,]\d+)?(?=\s))")
NOTICE = re.compile(rf"{_SPACE}(?:{_DATE}{_CLOCK} - |\[{_DATE}{_CLOCK}\] |{_TIME}\s++(?:\*{{1,3}}|-!-|===) )")
"""How a chat's export starts each message, and IRC its events. Without a label after it, no one is speaking."""
_LABEL = re.compile(
    rf"""{_SPACE} (?:(?:>>|[-–•]|\*(?!\*))\s*+)?
    (?:(?P<before>{_TIME}) \s*+ (?:[-–|]\s*+)?)?
    (?:\*\*|__?|\[|@|~\s?)? {_SPACE} {_NAME} (?:\*\*|__?|\])? {_SPACE}
    (?:(?:\((?!{_BARE_TIME}\))[^()]{{1,40}}\)|\[[^\W\d][^\[\]]{{0,40}}\]|<[^<>\s]{{1,60}}>) \s*+){{0,3}}
    (?:(?:[-–—|]\s*+)? (?P<after>{_TIME}))? \s*+ (?:\*\*)?
    (?P<colon>：|:(?![\d/\\:])|(?<=[\d\])Mm])\s*+$) (?:\*\*|__?(?=\s))?
    (?:\s*+{_BRACKETED_TIME})?""",
    re.VERBOSE,
)
# Forms that nothing but a label has: Zoom's chat, and IRC.
_SURE_LABELS = (
    re.compile(
        rf"\s*+{_TIME}\s++From\s++(?P<name>[^:]{{1,80}}?)"
        r"(?:\s++[Tt]o\s++(?P<addressee>[^:]{1,80}?))?\s*+(?:\([^()]{1,40}\)\s*+){0,2}:"
    ),
    re.compile(rf"\s*+(?:{_TIME}\s*+)?<[ @+]?(?!(?:[abipu]|br|em)>)(?P<name>[\w\[\]|^`-]{{1,30}})>\s"),
)
_MAY_BE_LABEL = re.compile(rf"{_SPACE}(?P<time>{_TIME}[-–|\s]*+)?(?P<name>[^:：]{{1,100}})(?:：|:(?![\d/\\:]))")
_CAPITALIZED = r"[A-ZÀ-Þ][\w.'’-]*+(?: [A-ZÀ-Þ\d][\w.'’-]*+){0,3}"
# Speech can begin in these ways too: "Ann - ", "Ann> ", "[Ann] ", "ANN. ", and a name before a tab or a time.
_MAY_BE_BARE_LABEL = re.compile(
    rf"{_SPACE}(?:{_TIME}\s*+)?"
    rf"(?P<name>{_CAPITALIZED}(?= [-–—] |>|\t| ?{_BRACKETED_TIME})|\[{_CAPITALIZED}\](?= \w)|[A-Z]{{2,}}(?=\. |\s*$))"
)
_MOST_WORDS = 6
_TELEPHONE = re.compile(r"\+\d[\d\s\-‑.]{5,}|\(?\d{2,5}\)?(?:[\s\-‑.]?\d){7,}")
_DEGREE = re.compile(r",\s*(?:[JS]r|M\.?D|Ph\.?D|R\.?N|Esq|[KQ]C|MP)\.?$")
_BLANK = re.compile(r"\s*+")
_HEADING = re.compile(
    r"([ap] m|note|nb|ps|update|warning|caution|tip|hint|example|usage|summary|title|subject|topic|agenda|date|time|"
    r"duration|location|from|to|cc|re|source|attendees|participants|present|step|figure|table|"
    r"chapter|part|section)s?( (\d\w*|[ivx]+|\w|one|two|three|four|five|six|seven|eight|nine|ten))?"
)
_OPENS_SENTENCE = re.compile(
    r"remember|listen|look|imagine|consider|think|wait|yes|no|ok|okay|well|so|and|but|then|now|also|again|first|second|"
    r"third|next|finally|important|reminder|please|sorry|seriously|honestly"
)


class Label(NamedTuple):
    """The characters from a line's start to the end of its label, with any time and colon."""

    start: int
    end: int
    speaker: str
    addressee: str | None = None


def speaker_labels(text: str) -> list[Label]:
    """The labels that the transcript reader finds in a text, in order."""
    return list(find_labels(text, line_spans(text)).values())


def find_labels(text: str, lines: Iterable[Span], *, are_rare: bool = False) -> dict[int, Label]:
    """The labels of those lines that have one, by the line's start. One speaker has one spelling throughout.

    Where labels ``are_rare``, as in subtitles, a capital alone doesn't make one word a name.
    """
    matches = {start: match for start, end in lines if (match := _match_label(text, start, end))}
    counts = Counter(folded(match["name"]) for match in matches.values())
    are_handles = len(counts) > 1 and all(match["name"].islower() for match in matches.values())
    spellings: dict[str, str] = {}

    def spelt(name: str) -> str:
        return spellings.setdefault(folded(name), " ".join(name.split()))

    labels = {}
    speech_start = None  # after the last label
    for start, match in matches.items():
        name, key, groups = match["name"], folded(match["name"]), match.groupdict()
        has_time = bool(groups.get("before") or groups.get("after"))
        is_supported = counts[key] > 1 or has_time
        if match.re is _LABEL:
            if not is_supported and speech_start is not None and _BLANK.fullmatch(text, speech_start, start):
                continue  # The last label stood alone on its line, so this is what was said: "Yes: I did."
            is_other = _HEADING.fullmatch(key) or _OPENS_SENTENCE.fullmatch(key)
            is_message = bool(match["colon"].strip() and NOTICE.match(text, start))
            if not is_message and (is_other or not _is_speaker(name, is_supported, are_handles, are_rare)):
                continue
        addressee = groups.get("addressee") or "everyone"
        addressee = None if addressee.lower().startswith(("everyone", "all ", "hosts ")) else spelt(addressee)
        labels[start] = Label(start, match.end(), spelt(name), addressee)
        speech_start = match.end()
    return labels


def doubtful_label(text: str, line: Span, *, is_in_turn: bool) -> str | None:
    """The first words of a line that wasn't taken to have a label, if they may be one all the same."""
    if is_in_turn and (bare := _MAY_BE_BARE_LABEL.match(text, *line)):
        return bare["name"]
    match = _MAY_BE_LABEL.match(text, *line)
    if match is None or (not is_in_turn and _HEADING.fullmatch(folded(match["name"]))):
        return None
    lower_case_words = sum(word.islower() for word in match["name"].split())
    return match["name"].strip() if match["time"] or lower_case_words <= 4 else None


def _match_label(text: str, start: int, end: int) -> re.Match[str] | None:
    for pattern in _SURE_LABELS:
        if match := pattern.match(text, start, end):
            return match
    match = _LABEL.match(text, start, end)
    # Without a colon, a label is a name and a time on a line of their own.
    return match if match and (match["colon"].strip() or match["after"]) else None


def _is_speaker(name: str, is_supported: bool, are_handles: bool, are_rare: bool) -> bool:
    """Whether the words before a colon are a name. A time, or the same label elsewhere, supports a doubtful one."""
    words = [word for word in name.split() if any(map(str.isalnum, word))]
    if not any(map(str.isalpha, name)):
        return bool(_TELEPHONE.fullmatch(name))
    if len(words) > _MOST_WORDS or name.count('"') % 2:
        return False
    if are_rare and len(words) == 1 and name.istitle() and not is_supported:
        is_first_name = english.first_name_gender(name.lower()) != Gender.UNKNOWN
        return is_first_name or english.noun(name.lower()).semantic_class == SemanticClass.PERSON
    if all(is_name_part(word) or not word.islower() for word in words):
        return is_supported or "," not in _DEGREE.sub("", name)
    if len(words) == 1 or (len(words) == 2 and not words[1].islower()):  # a handle, or "speaker 2"
        return is_supported or are_handles or "@" in name
    return False


def line_spans(text: str) -> list[Span]:
    """Every line's characters, without its line end."""
    return [match.span(1) for match in re.finditer(r"([^\r\n]*)(?:\r{0,2}\n|\r|\Z)", text)]


def trimmed(text: str, start: int, end: int) -> Span:
    """The span without white space at its ends."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())
