"""A thread of e-mail as text: headers, replies quoted with ``>``, and earlier messages pasted below."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from corefnn.document import Document
from corefnn.formats.prose_builder import ProseBuilder
from corefnn.text.names import folded
from corefnn.text.speaker_labels import line_spans

UNKNOWN_SENDER = "Sender"
"""The speaker of a pasted thread's newest message, where no header says who wrote it."""

_QUOTE_MARKS = re.compile(r"(?:[ \t]{0,4}>)*+")
_HEADER = re.compile(r"\s*+\**(?P<name>[A-Za-z][\w-]{0,60})\**:\**[ \t]*+")
_USUAL_HEADERS = ("from", "to", "cc", "bcc", "sent", "date", "subject", "reply-to", "importance", "attachments")
_SEPARATOR = re.compile(
    r"-{2,}+\s*+(?:original (?:message|appointment)|forwarded (?:message|by .{1,150}?))\s*+-{2,}+|"
    r"begin forwarded message:",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-_=]{2,}+|Sent from my \w+(?: \w+)?\.?")
_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w.-]{1,200}\w")
_DAY = r"(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs?)?|Fri|Sat(?:ur)?|Sun)(?:day)?\b"
_END_OF_DATE = r"\d(?:st|nd|rd|th)?(?:\s?[AaPp]\.?[Mm]\b\.?)?(?: \(?[A-Z]{2,3}T\)?)?"
_ATTRIBUTION = re.compile(
    rf"(?:-+ ?)?(?P<when>(?:On|At) (?:.*{_END_OF_DATE}|{_DAY})[, ]+)?"
    r"(?P<who>[^\d\s,][^:]{0,120}?)?,? ?(?P<address>[<(] ?\S+@\S+ ?[>)])?,? (?:wrote|writes) ?(?::| -+)"
)
_LONGEST_ATTRIBUTION = 250
_REPLY_MARKS = re.compile(r"(?:(?P<reply>re)\s?:\s*|fwd?\s?:\s*)*+", re.IGNORECASE)
_MAY_BE_THREAD = re.compile(r"^[> \t*]{0,20}From\**:|\bwrote ?:\s*$", re.MULTILINE | re.IGNORECASE)
_DETECTED_WITHIN = 10_000
"""In characters. A text whose first e-mail comes later is taken for a report or a story that cites one."""


class _Line(NamedTuple):
    depth: int
    """How many ``>`` it has."""
    start: int
    end: int
    text: str
    """From ``start`` to ``end``: what follows those marks."""


class _Person(NamedTuple):
    name: str
    address: str


@dataclass
class _Message:
    """What opens a message: its headers, a line such as "On Monday, Ida wrote:", or only a separator."""

    depth: int
    lines: int
    """How many lines open it."""
    sender: _Person | None = None
    recipients: str | None = None
    """As the header has them."""
    subject: _Line | None = None
    is_sure: bool = field(default=False, kw_only=True)
    """Whether nothing but an e-mail would be opened so."""


def is_thread(text: str) -> bool:
    """Whether a plain text is e-mail."""
    beginning = text[:_DETECTED_WITHIN]
    if not _MAY_BE_THREAD.search(beginning):
        return False
    return any(message.is_sure for message in _find_messages(_lines(beginning)).values())


def as_thread(document: Document) -> Document:
    """The document with a turn for each message or part of one. Of the headers, only the first subject is prose."""
    lines = _lines(document.text)
    messages = _find_messages(lines)
    people, builder = _People(list(messages.values())), ProseBuilder(document.text)
    first = next((index for index, line in enumerate(lines) if line.text.strip()), 0)
    newest = messages[first] if first in messages and messages[first].depth == 0 else None
    earlier = next((message for message in messages.values() if message is not newest), None)
    # The writer and the addressee at each depth of quotation.
    voices: dict[int, tuple[str | None, str]] = {}
    if newest is None and earlier is not None:
        voices[0] = people.only_recipient(earlier) or UNKNOWN_SENDER, people.name(earlier.sender) or ""
    title, body_start = None, 0
    for index, line in enumerate(lines):
        if message := messages.get(index):
            sender = people.name(message.sender)
            # Without a header to say otherwise, a quoted message went to whoever answers it.
            answerers = (voices[depth][0] for depth in (line.depth, line.depth - 1) if depth in voices)
            answerer = next((answerer for answerer in answerers if answerer != sender), None)
            addressee = answerer if message.recipients is None else people.only_recipient(message)
            voices = {depth: voice for depth, voice in voices.items() if depth < message.depth}
            voices[message.depth] = sender, addressee if addressee and addressee != sender else ""
            builder.end_turn()
            body_start = index + message.lines
            if message is newest and (subject := message.subject):
                title, marks = subject.text.strip() or None, _REPLY_MARKS.match(subject.text)
                builder.change_speaker(*voices[0])
                builder.add_words(subject.start + (marks.end() if marks else 0), subject.end)
                builder.end_stretch()
                if marks and marks["reply"] and sender and addressee:
                    voices[1] = addressee, sender
        if index < body_start:
            continue
        if not line.text.strip() or _RULE.fullmatch(line.text.strip()):
            builder.end_stretch()
            continue
        if index and line.depth != lines[index - 1].depth:
            builder.end_stretch()
        builder.change_speaker(*voices.get(line.depth, (None, "")))
        builder.add_space("\n")
        builder.add_words(line.start, line.end)
    return replace(builder.fill(document), title=title)


def _lines(text: str) -> list[_Line]:
    lines = []
    for start, end in line_spans(text):
        marks = _QUOTE_MARKS.match(text, start, end)
        start = marks.end() if marks else start
        lines.append(_Line(marks[0].count(">") if marks else 0, start, end, text[start:end]))
    return lines


def _find_messages(lines: list[_Line]) -> dict[int, _Message]:
    """By their first lines."""
    messages: dict[int, _Message] = {}
    message: _Message | None
    index, is_first = 0, True
    while index < len(lines):
        if _SEPARATOR.fullmatch(lines[index].text.strip()):
            message, length = _Message(lines[index].depth, 1), 1
        else:
            message, length = _headers(lines, index, is_first)
            message = message or _attribution(lines, index)
        if message:
            messages[index] = message
        is_first = is_first and not lines[index].text.strip()
        index += message.lines if message else max(length, 1)
    # A separator says nothing that the headers after it don't.
    return _joined(messages, lines)


def _joined(messages: dict[int, _Message], lines: list[_Line]) -> dict[int, _Message]:
    joined: dict[int, _Message] = {}
    separator = None
    for index, message in messages.items():
        if separator is not None and not any(line.text.strip() for line in lines[separator + 1 : index]):
            joined[separator] = replace(message, lines=index - separator + message.lines, is_sure=True)
            separator = None
        else:
            joined[index] = message
            separator = index if _SEPARATOR.fullmatch(lines[index].text.strip()) else None
    return joined


def _headers(lines: list[_Line], first: int, is_first: bool) -> tuple[_Message | None, int]:
    """The message whose headers start at this line, if any, and how many lines look like headers."""
    values: dict[str, _Line] = {}
    index, name, depth = first, "", lines[first].depth
    while index < len(lines) and (line := lines[index]).depth == depth and line.text.strip():
        header = _HEADER.match(line.text)
        # A saved file has many headers, but a pasted message's own words may follow them directly.
        if header and (
            header["name"].lower() in _USUAL_HEADERS or (is_first and _is_technical(header["name"], values))
        ):
            name = header["name"].lower()
            values[name] = _Line(depth, line.start + header.end(), line.end, line.text[header.end() :])
        elif name and (_is_folded(line, lines[first]) or values[name].text.rstrip().endswith((";", ">,"))):
            values[name] = values[name]._replace(end=line.end, text=f"{values[name].text[:1000]} {line.text.strip()}")
        else:
            break
        index += 1
    has_sender = "from" in values and len(values.keys() & _USUAL_HEADERS) > 1
    if not (has_sender or {"to", "subject"} <= values.keys()):
        return None, index - first
    sender = _person(values["from"].text) if "from" in values else None
    is_sure = has_sender and bool((sender and sender.address) or "sent" in values or (is_first and "subject" in values))
    recipients = values["to"].text if "to" in values else None
    return _Message(depth, index - first, sender, recipients, values.get("subject"), is_sure=is_sure), index - first


def _is_technical(name: str, above: dict[str, _Line]) -> bool:
    return "-" in name or name == "Received" or (bool(above) and name in ("References", "Sender", "Organization"))


def _is_folded(line: _Line, first: _Line) -> bool:
    return len(line.text) - len(line.text.lstrip()) > len(first.text) - len(first.text.lstrip())


def _attribution(lines: list[_Line], index: int) -> _Message | None:
    """From a line such as "On Monday, Ida wrote:", which may be wrapped over two."""
    words, depth, length = lines[index].text.strip(), lines[index].depth, 1
    if words.startswith("On ") and "wrote" not in words and not words.endswith(".") and index + 1 < len(lines):
        words, length = f"{words} {lines[index + 1].text.strip()}", 2
    is_possible = len(words) <= _LONGEST_ATTRIBUTION and ("wrote" in words or "writes" in words)
    if not (is_possible and (match := _ATTRIBUTION.fullmatch(words))):
        return None
    sender = _person(f"{match['who'] or ''} {match['address'] or ''}")
    following = next((line for line in lines[index + length : index + length + 4] if line.text.strip()), None)
    is_quoted = following is not None and following.depth > depth
    has_details = bool(sender and sender.address) or bool(re.search(r"\d:\d\d", match["when"] or ""))
    if not (is_quoted or has_details):
        return None
    return _Message(depth + is_quoted, length, sender, is_sure=has_details or bool(match["when"]))


def _person(words: str) -> _Person | None:
    """From forms such as ``"Voss, Ida" <ida@example.org>`` and ``Ida Voss [mailto:ida@example.org]``."""
    address = _ADDRESS.search(words)
    name = re.sub(r"<[^<>]*>|\[[^\[\]]*\]|\([^()]*\)|\S*@\S*|[<>]", " ", words[:300])
    name = " ".join(name.replace('"', " ").split()).strip("' ,;*")
    surname, comma, given = name.partition(", ")
    if comma and "," not in given and not re.fullmatch(r"(?i:jr|sr|inc|ltd|llc|ph\.?d|m\.?d)\.?", given):
        name = f"{given} {surname}"
    return _Person(name, address[0].lower() if address else "") if name or address else None


class _People:
    """Gives each person one name throughout a thread, whose headers may have an address, a name or both."""

    def __init__(self, messages: list[_Message]) -> None:
        senders = [message.sender for message in messages if message.sender]
        self._senders = {folded(sender.name) for sender in senders}
        recipients = filter(None, map(self._recipient, messages))
        self._names: dict[str, str] = {}
        for person in (*senders, *recipients):
            if person.name:
                name = self._names.get(person.address) or self._names.setdefault(folded(person.name), person.name)
                self._names |= {person.address: name} if person.address else {}

    def name(self, person: _Person | None) -> str | None:
        return person and (self._names.get(person.address) or self._names.get(folded(person.name)) or person.address)

    def only_recipient(self, message: _Message) -> str | None:
        return self.name(self._recipient(message))

    def _recipient(self, message: _Message) -> _Person | None:
        words = (message.recipients or "").strip(" ;,")
        if ";" in words or len({address.lower() for address in _ADDRESS.findall(words)}) > 1:
            return None
        person = _person(words)
        # With no address, "Voss, Ida" is one person, and "Tom Reed, Ida Voss" two.
        if person and "," in words and not person.address:
            is_one = folded(person.name) in self._senders or " " not in words.partition(",")[0]
            return person if is_one and words.count(",") == 1 else None
        return person
