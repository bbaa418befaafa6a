"""Saved e-mail. Its text is the main headers and the decoded body, which is then read as a thread."""

import codecs
import email
import email.policy
import quopri
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from email import errors
from email.message import EmailMessage
from typing import Any, cast

from corefnn.document import Document
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats.building import Source, check_length, listing
from corefnn.formats.documents.extraction import Paragraph, paragraphs_of_html
from corefnn.formats.inputs import Input
from corefnn.formats.text import with_text_format

DEEPEST_NESTING = 50
"""Of parts within parts."""

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_LONGEST_HEADER = 100_000
"""The library parses one in quadratic time."""
_IS_ENCODED = re.compile(
    rb"^(?:content-type|content-transfer-encoding):|=\?[\w-]+\?[bq]\?", re.IGNORECASE | re.MULTILINE
)
_FIRST_BLANK_LINE = re.compile(rb"\n\r*\n|\r\r(?!\n)")
_LINE_END = re.compile(rb"\r{0,2}\n|\r")
_SOFT_BREAK = re.compile(rb"=[ \t]+\n")
"""Quoted-printable allows spaces there, and the library doesn't."""
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_PGP = re.compile(r"^-----BEGIN PGP MESSAGE-----", re.MULTILINE)
_DAMAGE = {
    errors.StartBoundaryNotFoundDefect: "its parts are missing",
    errors.NoBoundaryInMultipartDefect: "its parts have no boundary",
    errors.CloseBoundaryNotFoundDefect: "it is cut short",
    errors.InvalidBase64LengthDefect: "its Base64 is cut short",
}


class _Part(EmailMessage):
    """Stops the parser at too deep a nesting, where each line would take it longer."""

    depth = 0

    def attach(self, payload: Any) -> None:
        if self.depth >= DEEPEST_NESTING:
            raise RecursionError
        payload.depth = self.depth + 1
        super().attach(payload)


def extract(content: bytes, file: Input) -> Document:
    """A file in which nothing is encoded, such as a pasted thread, is its own text."""
    trimmed = content.removeprefix(codecs.BOM_UTF8).lstrip()
    if _IS_ENCODED.search(_FIRST_BLANK_LINE.split(trimmed, 1)[0]):
        headers, text = _decoded(trimmed, file)
    else:
        text = file.decode(content)
        message = email.message_from_string(text.lstrip()[:_LONGEST_HEADER].replace("\r\r\n", "\n"))
        headers = {name: " ".join(message[name].split()) for name in _HEADERS if message[name]}
    check_length(len(text), file)
    if _PGP.search(text):
        raise CorefnnError(f"{file}: is encrypted; save it decrypted")
    document = with_text_format(Document(file.name, text, origin=str(file)), "eml")
    return replace(document, source=Source(fields={name.lower(): value for name, value in headers.items()}))


def _decoded(content: bytes, file: Input) -> tuple[dict[str, str], str]:
    unread: list[str] = []
    try:
        message = email.message_from_bytes(_LINE_END.sub(b"\n", content), _Part, policy=email.policy.default)
        if any(len(value) > _LONGEST_HEADER for _, value in message.raw_items()):
            raise CorefnnError(f"{file}: has a header of over {_LONGEST_HEADER:,} characters")
        headers = {name: " ".join(str(message[name]).split()) for name in _HEADERS if message[name]}
        body = "\n\n".join(text.strip("\n") for text in _texts(message, file, unread))
    except RecursionError:
        raise CorefnnError(f"{file}: its parts are nested more than {DEEPEST_NESTING} deep") from None
    except (errors.MessageError, ValueError, LookupError, AttributeError) as error:  # as malformed headers raise
        raise CorefnnError(f"{file}: is a damaged e-mail: {error}") from error
    if unread:
        warnings.warn(f"{file}: attachments aren't read: {listing(unread)}", CorefnnWarning, stacklevel=2)
    text = "".join(f"{name}: {value}\n" for name, value in headers.items()) + f"\n{body}\n"
    file.check(None, text)
    return headers, text


def _texts(part: EmailMessage, file: Input, unread: list[str]) -> Iterator[str]:
    """The texts that a mail program would show, in order. The names of attachments are added to ``unread``."""
    kind = part.get_content_type()
    if kind in _ENCRYPTED:
        raise CorefnnError(f"{file}: is encrypted; save it decrypted")
    _check_whole(part, file)
    if kind == "multipart/alternative":
        choices = sorted(part.iter_parts(), key=lambda choice: choice.get_content_type() != "text/plain")
        bodies = (list(_texts(cast(EmailMessage, choice), file, unread)) for choice in choices)
        yield from next((texts for texts in bodies if "".join(texts).strip()), ())
    elif part.get_content_maintype() == "multipart":
        for inner in part.iter_parts():
            yield from _texts(cast(EmailMessage, inner), file, unread)
    elif kind in ("text/plain", "text/html") and not part.is_attachment():
        text = _part_text(part, file)
        yield _quoted(paragraphs_of_html(text)) if kind == "text/html" else text
    elif part.is_attachment() or not kind.startswith("image/"):
        unread.append(part.get_filename() or kind)


def _part_text(part: EmailMessage, file: Input) -> str:
    # The library decodes nothing if the header has spaces after its value.
    transfer = str(part.get("Content-Transfer-Encoding", "")).strip().lower()
    del part["Content-Transfer-Encoding"]
    if transfer == "base64":
        part["Content-Transfer-Encoding"] = transfer
    payload = cast(bytes, part.get_payload(decode=True))
    if transfer == "quoted-printable":
        payload = quopri.decodestring(_SOFT_BREAK.sub(b"=\n", payload))
    _check_whole(part, file)
    charset = part.get_content_charset("us-ascii")
    try:
        # Mail programs declare ASCII, or nothing, for whatever they don't know.
        text = file.decode(payload) if charset == "us-ascii" else payload.decode(charset)
    except (UnicodeError, LookupError) as error:
        raise CorefnnError(f"{file}: is a damaged e-mail: its text is not in {charset!r}, as it declares") from error
    return text.replace("\r\n", "\n")


def _quoted(paragraphs: list[Paragraph]) -> str:
    """HTML's quotations as plain text marks them."""
    lines = []
    for before, (text, _, depth) in zip([None, *paragraphs], paragraphs, strict=False):
        # Some programs give each header of an earlier message a block of its own.
        are_headers = before and re.match(r"\w+: ", before.text) and re.match(r"(To|Cc|Sent|Date|Subject): ", text)
        lines += [">" * min(before.quote_depth, depth)] if before and not are_headers else []
        lines += [f"{'>' * depth} {line}".strip() for line in text.split("\n")]
    return "\n".join(lines)


def _check_whole(part: EmailMessage, file: Input) -> None:
    for defect in part.defects:
        if cause := _DAMAGE.get(type(defect)):
            raise CorefnnError(f"{file}: is a damaged e-mail: {cause}")
