"""Choose real text to label for the everyday corpus: the passages whose pronouns a model is least sure of.

    python scripts/choose_passages.py --mirror DIR OUT

DIR has the publishers' files at OWNER/REPOSITORY/COMMIT/PATH, and the choice is among those that it has. OUT gets the
passages as todo/NN.txt, to be marked, and their places as passages.jsonl, for import_labels.py.
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import corefnn
from corefnn.corpora.everyday import SOURCES, passage, text_of
from corefnn.formats import from_record

WANTED = {
    "onestop": ("Texts-SeparatedByReadingLevel/Adv-Txt/*.txt", 55_000),
    "podcasts": ("*/*.md", 35_000),
    "meetings": ("data/*/train/*.json", 10_000),
    "committee": ("data/Committee/all/education_*.json", 10_000),
    "earnings": ("earnings21/transcripts/nlp_references/*.nlp", 12_000),
    "sotu": ("data/*.txt", 8_000),
    "irc": ("data/train/*.ascii.txt", 20_000),
    "mtrag": ("mtragun-human/generation_tasks/reference.jsonl", 15_000),
    "beer": ("**/Posts.xml", 9_000),
    "teaching": ("**/Posts.xml", 11_000),
    "blog": ("content/posts/*.md", 10_000),
    "rustbook": ("src/ch*.md", 5_000),
    "wikipedia": ("FreshWiki/txt/*.txt", 10_000),
    "tales": ("data-by-origin/section-stories/*/*.csv", 15_000),
}
"""Each source's files, and how many words to take from them."""
SHORTEST, LONGEST = 520, 900
LONG_PARAGRAPH = 150
"""A paragraph or turn of more words may be cut between sentences."""
PER_DOCUMENT = 3
CANDIDATES_PER_CHOICE = 2.2
OPENING_BONUS = 1.3
"""A document's opening is preferred, because its pronouns' antecedents can't have been cut off."""
WORDS_PER_FILE = 3_000

PRONOUN = re.compile(r"\b(he|him|his|she|her|it|its|they|them|their)\b", re.IGNORECASE)
SENTENCE_GAP = re.compile(r"(?<=[a-z]{4}[.?!]) (?=[A-Z])")
# Leftover markup, formulae, and lines that the marked format would take for its own.
UNFIT = re.compile(r"\\|\$[^$\s]*[=^_][^$]*\$|\{[{%]|\ufffd|^(@|===)", re.MULTILINE)


@dataclass
class Candidate:
    place: dict[str, Any]
    record: dict[str, Any]

    @property
    def words(self) -> int:
        return len(self.record["text"].split())


def units(text: str) -> Iterator[tuple[int, int]]:
    """The stretches that are never cut: paragraphs, and the sentences of long ones."""
    for line in re.finditer(".+", text):
        start = line.start()
        if len(line[0].split()) > LONG_PARAGRAPH:
            for gap in SENTENCE_GAP.finditer(text, *line.span()):
                yield start, gap.start()
                start = gap.end()
        yield start, line.end()


def cut(text: str, rng: random.Random) -> Iterator[tuple[int, int]]:
    """Consecutive passages of varied length. A text that is short enough stays whole."""
    is_short = len(text.split()) <= LONGEST
    first, words, aim = None, 0, rng.randint(SHORTEST, LONGEST - 100)
    for start, end in units(text):
        first = start if first is None else first
        words += len(text[start:end].split())
        if end == len(text) or (words >= aim and not is_short):
            if SHORTEST <= words <= LONGEST:
                yield first, end
            first, words, aim = None, 0, rng.randint(SHORTEST, LONGEST - 100)


def candidates(name: str, mirror: Path, rng: random.Random) -> Iterator[Candidate]:
    """Passages of documents in random order: each one's opening, and others if it is long."""
    source = SOURCES[name]
    root = mirror / source.repository
    paths = sorted(file.relative_to(root).as_posix() for file in root.glob(WANTED[name][0]))
    documents = [
        (path, key, document)
        for path in paths
        for key, document in source.documents(path, lambda path: (mirror / path).read_bytes().decode()).items()
    ]
    rng.shuffle(documents)
    for path, key, document in documents:
        spans = list(cut(text_of(document), rng))
        later = rng.sample(spans[1:], PER_DOCUMENT - 1) if len(spans) > 2 * PER_DOCUMENT else []
        for start, end in spans[:1] + later:
            record = passage(document, start, end)
            if not UNFIT.search(record["text"]):
                yield Candidate({"source": name, "path": path, "document": key, "start": start, "end": end}, record)


def up_to(words: float, passages: Iterator[Candidate]) -> Iterator[Candidate]:
    while words > 0 and (candidate := next(passages, None)):
        words -= candidate.words
        yield candidate


def doubt(resolver: corefnn.Resolver, candidate: Candidate) -> float:
    """Third-person pronouns for each word, weighted by how unsure the model is of their links."""
    result = resolver(from_record(candidate.record, "candidate"))
    confidence = {
        mention.start: mention.confidence or 0.0 for entity in result.entities for mention in entity.mentions[1:]
    }
    total = 0.0
    for pronoun in PRONOUN.finditer(result.text):
        if pronoun.start() in confidence:
            total += min(1.0, 2 * (1 - confidence[pronoun.start()]))
        else:
            total += 0.3 if pronoun[0].lower() == "it" else 1.0  # An unlinked "it" often refers to nothing.
    return total / candidate.words * (OPENING_BONUS if candidate.place["start"] == 0 else 1)


def unmarked(id: str, record: dict[str, Any]) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[][]", r"\\\g<0>", text)

    turns = [f"@{turn['speaker']}: {escaped(turn['text'])}" for turn in record.get("turns", ())]
    return "\n".join([f"=== {id}", *(turns or [escaped(record["text"])]), ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("--mirror", type=Path, required=True, metavar="DIR")
    parser.add_argument("--model", default="small")
    args = parser.parse_args()

    rng, resolver = random.Random(0), corefnn.load(args.model)
    chosen: list[Candidate] = []
    for name, (_, words) in WANTED.items():
        pool = list(up_to(words * CANDIDATES_PER_CHOICE, candidates(name, args.mirror, rng)))
        best = list(up_to(words, iter(sorted(pool, key=lambda candidate: -doubt(resolver, candidate)))))
        print(f"{name}: {len(best)} of {len(pool)} passages, {sum(item.words for item in best)} words", flush=True)
        chosen += best

    rng.shuffle(chosen)
    (args.out / "todo").mkdir(parents=True)
    places, counts, rest, number = [], Counter[str](), iter(chosen), 0
    while batch := list(up_to(WORDS_PER_FILE - SHORTEST / 2, rest)):
        number += 1
        with (args.out / "todo" / f"{number:02}.txt").open("w", encoding="utf-8") as file:
            for candidate in batch:
                name = candidate.place["source"]
                counts[name] += 1
                id = f"{name}-{counts[name]}"
                places.append({"id": id, **candidate.place})
                file.write(unmarked(id, candidate.record))
    (args.out / "passages.jsonl").write_text("".join(json.dumps(place) + "\n" for place in places), encoding="utf-8")


if __name__ == "__main__":
    main()
