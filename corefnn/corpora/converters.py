"""Converters from one publisher's file to documents, for the everyday corpus and the passages for distillation.

The committed labels are offsets into what these return, so their output must never change. That is why they
use none of the toolkit's own readers, which may.
"""

import csv
import html
import io
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import groupby
from pathlib import PurePosixPath
from typing import NamedTuple
from xml.etree import ElementTree


class Paragraph(NamedTuple):
    text: str
    speaker: str | None = None


Read = Callable[[str], str]
"""Gives the text of a publisher's file, by its path."""
Documents = dict[str, list[Paragraph]]
"""A file's documents by their keys. The key is empty if the file is one document."""


def _prose(texts: Iterable[str]) -> list[Paragraph]:
    return _turns((None, text) for text in texts)


def _turns(turns: Iterable[tuple[str | None, str]]) -> list[Paragraph]:
    """Paragraphs with single spaces, less those that have no word."""
    return [Paragraph(" ".join(text.split()), speaker) for speaker, text in turns if re.search(r"\w", text)]


def plain(read: Read, path: str) -> Documents:
    return {"": _prose(read(path).splitlines())}


def book(read: Read, path: str) -> Documents:
    """Wrapped paragraphs that empty lines part, without the underscores of emphasis."""
    return {"": _prose(re.split(r"\n\s*\n", read(path).replace("_", "")))}


def wikipedia(read: Read, path: str) -> Documents:
    """An article without its file name, citation numbers and headings' signs."""
    # The publisher ran some paragraphs together, with no space after the stop.
    lines = re.sub(r"(?<=[a-z\d)]{2}\.)(?=[A-Z][a-z ])", "\n", read(path)).splitlines()[1:]
    return {"": _prose(re.sub(r"^#+|(?<=\.) ?(\[\d+\])+\.| ?\[\d+\]", "", line) for line in lines)}


def markdown(read: Read, path: str) -> Documents:
    """A page without its front matter, code blocks, tables, images and markup."""
    page = re.sub(r"\A---.*?\n---|```.*?```|<!--.*?-->|{%.*?%}|{{.*?}}", "", read(path), flags=re.DOTALL)
    page = re.sub(r"^(\[[^]]+\]: |\|).*|!\[[^]]*\]\([^)]*\)", "", page, flags=re.MULTILINE)
    page = re.sub(r"\[([^]]*)\](\([^)]*\)|\[[^]]*\])", r"\1", page)
    page = re.sub(r"(`[^`]*`)|<[^>]*>", lambda match: match[1] or "", page)
    blocks = re.split(r"\n\s*(?:[-*]|\d+\.) |\n\s*\n", re.sub(r"^(> ?|#+ )", "", page, flags=re.MULTILINE))
    return {"": _prose(html.unescape(re.sub(r"[*`\\]|\b_+|_+\b", "", block)) for block in blocks)}


def tale(read: Read, path: str) -> Documents:
    sections = csv.DictReader(io.StringIO(read(path)))
    return {"": _prose(text for section in sections for text in re.split(r"\n\s*\n", section["text"]))}


def podcast(read: Read, path: str) -> Documents:
    """An episode without its breaks, time stamps and notes such as ``[laughs]``."""
    turns, speaker = [], "Break"
    for line in read(path).splitlines():
        if label := re.match(r"\*\*([^*:]+):\*\*", line):
            speaker, line = label[1], line[label.end() :]
        if speaker != "Break":
            turns.append((speaker, re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", re.sub(r"\\\[.*?\\\]|[*\\]", "", line))))
    return {"": _turns(turns)}


def meeting(read: Read, path: str) -> Documents:
    """A transcript of QMSum, without notes such as ``{vocalsound}`` and the spaces before punctuation."""
    turns = json.loads(read(path))["meeting_transcripts"]
    noise = re.compile(r" *\{\w+\}| +(?=[,.?!]|'(?:s|m|d|ll|re|ve)\b)")
    return {"": _turns((turn["speaker"], noise.sub("", turn["content"])) for turn in turns)}


def earnings_call(read: Read, path: str) -> Documents:
    """A call, from a table with a word on each row, without *uh*, *um* and tags such as ``<inaudible>``."""
    speakers = csv.DictReader(io.StringIO(read("earnings21/speaker-metadata.csv")))
    names = {row["speaker_id"]: row["speaker_name"] for row in speakers if row["file_id"] == PurePosixPath(path).stem}
    rows = csv.DictReader(io.StringIO(read(path)), delimiter="|", quoting=csv.QUOTE_NONE)
    words = (row for row in rows if not re.fullmatch(r"<.*>|[Uu][hm]", row["token"]))
    turns = (
        (names.get(speaker) or f"Speaker {speaker}", " ".join(row["token"] + row["punctuation"] for row in turn))
        for speaker, turn in groupby(words, lambda row: row["speaker"])
    )
    return {"": _turns(turns)}


def irc(read: Read, path: str) -> Documents:
    """The conversations of a channel's log, by the numbers of their first lines. Its annotation links replies."""
    lines = read(path).split("\n")
    links = [sorted(map(int, row.split()[:2])) for row in read(path.replace(".ascii.", ".annotation.")).splitlines()]
    first: dict[int, int] = {}
    for earlier, reply in sorted(links, key=lambda link: link[::-1]):
        first.setdefault(reply, first.setdefault(earlier, earlier))
    conversations = defaultdict(list)
    for number in sorted(first):
        if message := re.match(r"\[[\d:]+\] <(\S+)> (.*)", lines[number]):
            conversations[str(first[number])].append((message[1], message[2]))
    return {key: _turns(turns) for key, turns in conversations.items()}


def assistant_chat(read: Read, path: str) -> Documents:
    """The conversations of MTRAG, without the spaces that some answers have beside punctuation."""
    space = re.compile(r"(?<=\() | (?=[,.;)](?:\s|$)|'s\b)")
    return {
        task["conversation_id"]: _turns(
            (turn["speaker"], space.sub("", turn["text"])) for turn in task["input"] + task["targets"]
        )
        for task in map(json.loads, read(path).strip().split("\n"))
    }


def forum(read: Read, path: str) -> Documents:
    """Each question of a Stack Exchange dump with its answers, best first. Each paragraph is a turn of its author."""
    threads: dict[str, list[tuple[str, str]]] = defaultdict(list)
    posts = [row.attrib for row in ElementTree.fromstring(read(path)) if row.get("PostTypeId") in ("1", "2")]
    for post in sorted(posts, key=lambda post: (post["PostTypeId"], -int(post["Score"]))):
        blocks = re.split(r"</?(?:p|li|h\d|br|pre|blockquote)\b[^>]*>", post["Body"])
        texts = [post.get("Title", ""), *(html.unescape(re.sub(r"<[^>]*>", "", block)) for block in blocks)]
        author = f"user{post.get('OwnerUserId', '-' + post['Id'])}"
        threads[post.get("ParentId", post["Id"])] += [(author, text) for text in texts]
    return {key: _turns(turns) for key, turns in threads.items()}
