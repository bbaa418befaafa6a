"""The turns that speakers' labels mark, and whether a plain text has enough of them to be a conversation."""

import re
from collections import Counter

from corefnn.document import Markup, Span, Turn
from corefnn.text.speaker_labels import LEADING_TIME, NOTICE, Label, find_labels, line_spans, trimmed

_PERSONAL = re.compile(r"\b(?:I|[Mm]y|me|[Ww]e|[Yy]our?)\b")
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*\n")
_SENTENCE_END = re.compile(r"[.!?…。！？]")


def detect_turns(text: str) -> tuple[Turn, ...]:
    """The turns of a text that looks like a transcript, and none for any other text. A turn leaves out its label."""
    if ":" not in text and "：" not in text:
        return ()
    lines = line_spans(text)
    labels = find_labels(text, lines)
    turns, _, _ = read_turns(text, lines, labels)
    return turns if _is_conversation(text, turns) else ()


def _is_conversation(text: str, turns: tuple[Turn, ...]) -> bool:
    """Forms, glossaries and prose have labelled lines too, but their labels don't take turns at saying sentences."""
    counts = Counter(turn.speaker for turn in turns)
    if len(counts) < 2:
        return False
    speeches = [text[turn.start : turn.end] for turn in turns]
    # A last label would otherwise claim all the prose that follows it.
    in_short_turns = sum(len(speech) for speech in speeches if _is_short(speech))
    outside_turns = turns[0].start + sum(map(len, speeches)) - in_short_turns
    in_sentences = sum(bool(_SENTENCE_END.search(speech) or _PERSONAL.search(speech)) for speech in speeches)
    if outside_turns > max(2 * in_short_turns, 200) or 3 * in_sentences < len(turns):
        return False
    personal = sum(bool(_PERSONAL.search(speech)) for speech in speeches)
    if 2 * sum(count for count in counts.values() if count > 1) > len(turns):
        return len(turns) >= 10 or personal > 0 or outside_turns < 200
    # Too short for anyone to speak twice: every turn is one line, and most are about I or you.
    return 2 * personal > len(turns) and not any("\n" in speech for speech in speeches)


def _is_short(speech: str) -> bool:
    return len(speech) < 5000 and len(_PARAGRAPH_BREAK.findall(speech)) < 5


def read_turns(
    text: str, lines: list[Span], labels: dict[int, Label]
) -> tuple[tuple[Turn, ...], tuple[Span, ...], tuple[Markup, ...]]:
    """The turns, the prose and the timestamps inside it. A line without a label continues the one before."""
    turns: list[Turn] = []
    prose: list[Span] = []
    markup: list[Markup] = []
    speaker, addressee, continues, after_time = None, None, False, False
    for start, end in lines:
        if label := labels.get(start):
            speaker, addressee, continues, start = label.speaker, label.addressee, False, label.end
        elif (notice := NOTICE.match(text, start, end)) and text[notice.end() : end].strip():
            speaker, continues, start = None, False, notice.end()
        elif time := LEADING_TIME.match(text, start, end):
            after_time, start = True, time.end()
        start, end = trimmed(text, start, end)
        if start == end:
            continue
        if continues:
            if after_time:
                markup.append(Markup(prose[-1][1], start, " "))
            start = prose.pop()[0]
            if speaker:
                turns.pop()
        prose.append((start, end))
        if speaker:
            turns.append(Turn(start, end, speaker, addressee))
        continues, after_time = True, False
    return tuple(turns), tuple(prose), tuple(markup)
