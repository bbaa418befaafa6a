"""Turn marked passages of real text into the everyday corpus's labels, which are offsets and hold none of the text.

    python scripts/import_labels.py --mirror DIR FOLDER

FOLDER is what choose_passages.py wrote, with the passages retyped and marked in done/*.txt. Slips in retyping are
tolerated. What can't be imported is reported and left out, and makes the exit status 1.
"""

import argparse
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from corefnn.corpora.everyday import LABELS, checksum, passages
from corefnn.errors import CorefnnError
from corefnn.formats import marked
from corefnn.support.files import atomic_file
from corefnn.tuned.labels import TYPES

DEV_SHARE = 0.1
LONGEST_OMISSION = 15
"""How many words in a row may be missing from a retyped passage. More may hold mentions that weren't marked."""
LEAST_LIKENESS = 0.6
"""How like its retyped form a mention must be, by difflib's ratio."""
TOKEN = re.compile(r"\w+|\S")
PLAIN = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--")

Record = dict[str, Any]
Report = Callable[[str], None]


class Alignment:
    """Where the characters of a retyped text are in the true one."""

    def __init__(self, typed: str, true: str) -> None:
        self.typed, self.true = _plain(typed), _plain(true)
        self.starts: dict[int, int] = {}
        self.ends: dict[int, int] = {}
        self.omitted: list[str] = []
        ours, theirs = (list(TOKEN.finditer(text)) for text in (self.typed, self.true))
        matcher = SequenceMatcher(None, [word[0] for word in ours], [word[0] for word in theirs], autojunk=False)
        for change, a, b, c, d in matcher.get_opcodes():
            missing = sum(word[0].isalnum() for word in theirs[c:d]) - sum(word[0].isalnum() for word in ours[a:b])
            if missing > LONGEST_OMISSION:
                self.omitted.append(true[theirs[c].start() : theirs[d - 1].end()])
            elif change == "equal":
                for word, same in zip(ours[a:b], theirs[c:d], strict=True):
                    self._join(word.start(), same.start(), len(word[0]))
            elif change == "replace":
                self._join_roughly(ours[a].start(), ours[b - 1].end(), theirs[c].start(), theirs[d - 1].end())

    def _join(self, typed: int, true: int, length: int) -> None:
        for step in range(length):
            self.starts[typed + step], self.ends[typed + step + 1] = true + step, true + step + 1

    def _join_roughly(self, start: int, end: int, true_start: int, true_end: int) -> None:
        matcher = SequenceMatcher(None, self.typed[start:end], self.true[true_start:true_end], autojunk=False)
        for typed, true, length in matcher.get_matching_blocks():
            self._join(start + typed, true_start + true, length)
        self.starts[start], self.ends[end] = true_start, true_end

    def span(self, start: int, end: int) -> tuple[int, int] | None:
        """The true span of a retyped one, less any words at its edges that the true text lacks."""
        firsts = [at for at in range(start, end) if at in self.starts and not self.typed[at].isspace()]
        lasts = [at for at in range(end, start, -1) if at in self.ends and not self.typed[at - 1].isspace()]
        if not (firsts and lasts):
            return None
        first, last = self.starts[firsts[0]], self.ends[lasts[0]]
        likeness = SequenceMatcher(None, self.typed[start:end], self.true[first:last], autojunk=False).ratio()
        return (first, last) if likeness >= LEAST_LIKENESS else None


def _plain(text: str) -> str:
    """In lower case, with straight quotation marks, and of the same length."""
    return "".join(character.lower()[0] for character in text.translate(PLAIN))


def retyped(folder: Path, report: Report) -> Iterator[tuple[str, Record | None]]:
    """Each passage's id and record; None if its marks are malformed, which doesn't affect the rest of its file."""
    for file in sorted(folder.glob("*.txt")):
        lines_before = 0
        for part in re.split(r"^(?==== )", file.read_text(encoding="utf-8-sig"), flags=re.MULTILINE):
            try:
                for record in marked.parse("\n" * lines_before + part, str(file)):
                    yield record["genre"], record
            except CorefnnError as error:
                report(str(error))
                if part.startswith("=== "):
                    yield part.splitlines()[0].removeprefix("=== ").strip(), None
            lines_before += part.count("\n")


def placed(id: str, record: Record, text: str, report: Report) -> list[Record] | None:
    """The record's entities on the true text, or None if the record isn't all of that text."""
    typed = record["text"] if "text" in record else "\n".join(turn["text"] for turn in record["turns"])
    alignment = Alignment(typed, text)
    if alignment.omitted:
        report(f"{id}: left out, because it is cut short: it lacks {alignment.omitted[0][:60]!r} and what follows")
        return None
    entities, taken = [], set()
    for entity in record["entities"]:
        spans = []
        for mention in entity["mentions"]:
            span = alignment.span(mention["start"], mention["end"])
            if span is None or span in taken:
                cause = "is marked twice" if span else "can't be placed"
                report(f"{id}: the mark on {typed[mention['start'] : mention['end']]!r} {cause}")
            else:
                spans.append(span)
                taken.add(span)
        if spans and entity.get("type") in TYPES:
            entities.append({"type": entity["type"], "mentions": sorted(spans)})
        elif spans:
            report(f"{id}: {text[slice(*spans[0])]!r} is kept without a type, because its type is {entity.get('type')}")
            entities.append({"mentions": sorted(spans)})
    return entities


def family(place: Record) -> str:
    """What stays in one split: a series of meetings, a day of a chat channel, or else a document."""
    if place["source"] == "meetings":
        return re.sub(r"(?<=\d)[a-z]$|\d+$", "", Path(place["path"]).stem)
    return place["path"] if place["source"] == "irc" else f"{place['path']} {place['document']}"


def splits(places: list[Record], texts: list[str]) -> list[str]:
    """Each passage's split. It depends on the chosen passages alone, not on which of them have been labelled."""
    words: dict[str, Counter[str]] = defaultdict(Counter)
    for place, text in zip(places, texts, strict=True):
        words[place["source"]][family(place)] += len(text.split())
    dev = set()
    for source, families in words.items():
        wanted = DEV_SHARE * families.total()
        for name in sorted(families, key=checksum):
            if abs(wanted - families[name]) < abs(wanted):
                dev.add((source, name))
                wanted -= families[name]
    return ["dev" if (place["source"], family(place)) in dev else "train" for place in places]


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument(
        "--mirror", type=Path, required=True, metavar="DIR", help="has the files at OWNER/REPOSITORY/COMMIT/PATH"
    )
    parser.add_argument("--output", type=Path, default=LABELS, help="the file to replace (default: the project's)")
    args = parser.parse_args(arguments)

    places = [json.loads(line) for line in (args.folder / "passages.jsonl").read_text(encoding="utf-8").splitlines()]
    texts = [record["text"] for record in passages(places, lambda path: (args.mirror / path).read_bytes().decode())]
    problems: list[str] = []
    records: dict[str, Record | None] = {}
    known = {place["id"] for place in places}
    for id, record in retyped(args.folder / "done", problems.append):
        if id not in known:
            problems.append(f"{id}: no passage has this id")
        elif id in records:
            problems.append(f"{id}: given twice; the later one is used")
        records[id] = record
    if missing := [place["id"] for place in places if place["id"] not in records]:
        problems.append(f"{len(missing)} passages are missing: {' '.join(missing)}")

    labels, words = [], Counter[str]()
    for place, text, split in zip(places, texts, splits(places, texts), strict=True):
        record = records.get(place["id"])
        if record and (entities := placed(place["id"], record, text, problems.append)):
            labels.append(place | {"sha256": checksum(text), "split": split, "entities": entities})
            words[split] += len(text.split())
        elif record and entities is not None:
            problems.append(f"{place['id']}: left out, because it has no marks")
    for problem in problems:
        print(problem, file=sys.stderr)
    if labels:
        with atomic_file(args.output) as file:
            labels.sort(key=lambda label: (label["source"], label["path"], label["document"], label["start"]))
            file.writelines(json.dumps(label, separators=(",", ":")) + "\n" for label in labels)
    print(f"{len(labels)} of {len(places)} passages: {words['train']} words in train, {words['dev']} in dev")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
