"""The accuracy of `corefnn index` beside matching tidied names, and its cost as a store grows.

Accuracy is over pairs of named entities in two documents of one topic. Re-DocRED has no entities across documents,
so each half of a passage is a document, and the passage is their topic. All topics share one store.
"""

import gzip
import json
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, islice
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from common import Cost, cost, options, run_corefnn, table

from corefnn.formats import read
from corefnn.index import Index, words
from corefnn.text import english

PASSAGES = 100
Place = tuple[str, int, int]
"""A document, a start and an end."""


def ecbplus(data: Path, split: str) -> Iterator[dict]:
    """Records with a topic, and with the spans of each entity under its id."""
    with gzip.open(data / "ecbplus" / f"{split}.jsonl.gz", "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            key = dict(zip(record["entity_ids"], record["clusters"], strict=True))
            yield {"id": record["id"], "text": record["text"], "topic": record["topic"], "key": key}


def redocred(data: Path, split: str) -> Iterator[dict]:
    for document in islice(read(data / "redocred" / f"{split}.jsonl.gz"), PASSAGES):
        cut = document.tokens[document.sentences[len(document.sentences) // 2]][0]
        for start, end in ((0, cut), (cut, len(document.text))):
            key = {
                number: [[m.start - start, m.end - start] for m in entity.mentions if start <= m.start < end]
                for number, entity in enumerate(document.entities)
            }
            yield {"id": f"{document.id} {start}", "text": document.text[start:end], "topic": document.id, "key": key}


def named_entities(record: dict) -> Iterator[tuple[str, list[Place]]]:
    """The key's entities that have a name, with the places of their names."""
    lower_case = set(re.findall(r"\b[a-z]+\b", record["text"]))
    for id, spans in record["key"].items():
        places = [(record["id"], start, end) for start, end in spans if is_name(record["text"][start:end], lower_case)]
        if places:
            yield id, places


def is_name(mention: str, lower_case: set[str]) -> bool:
    """Capitalized words, after any preposition and article. One word is none if the text has it in lower case too."""
    own = re.findall(r"\w+", re.sub(r"^((in|at|on|of|off|from|to|near) )?(the )?|['’]s$", "", mention))
    if not own or own[-1].isdecimal() or any(word.islower() and word not in words.LINKS for word in own):
        return False
    return len(own) > 1 or own[0].isupper() or own[0].lower() not in lower_case | english.PRONOUNS.keys()


def tidied(name: str) -> str:
    """In lower case, without marks, an article, a title, a possessive ending or a legal form."""
    found = re.findall(r"\w+", re.sub(r"\.|['’]s$", "", name.lower()))
    return " ".join(word for word in found if word not in {"the", *english.TITLES, *english.COMPANY_SUFFIXES}) or name


def answers(records: list[dict], labels: dict[Place, str]) -> Iterator[tuple[str, str, str, str | None]]:
    """Each named entity's topic, document and id, and the usual label of the shortest mentions that end its names."""
    by_document = defaultdict(list)
    for (document, start, end), label in labels.items():
        by_document[document].append((end - start, start, end, label))
    for record in records:
        for id, places in named_entities(record):
            votes: Counter[str] = Counter()
            for _, start, end in places:
                # "Acme" in "Acme chief Ana Ruiz" isn't a mention of her, but "Ana" in "Ana, a chief" is.
                around = [
                    (start < first, length, label)
                    for length, first, last, label in by_document[record["id"]]
                    if first < end <= last and not re.match(r"(['’]s?)? +[A-Za-z]", record["text"][end:last])
                ]
                votes.update([min(around)[2]] if around else [])
            yield record["topic"], record["id"], id, max(votes, key=votes.__getitem__, default=None)


def scores(found: Iterable[tuple[str, str, str, str | None]]) -> list[str]:
    by_topic = defaultdict(list)
    for topic, *rest in found:
        by_topic[topic].append(rest)
    right = joined = wanted = 0
    for entities in by_topic.values():
        for (document, id, label), (other_document, other_id, other_label) in combinations(entities, 2):
            if document != other_document:
                is_joined = label is not None and label == other_label
                right, joined, wanted = (
                    right + (is_joined and id == other_id),
                    joined + is_joined,
                    wanted + (id == other_id),
                )
    return [
        f"{wanted:,}",
        *(f"{100 * share:.1f}" for share in (right / joined, right / wanted, 2 * right / (joined + wanted))),
    ]


def labels(resolved: Path, store: Path) -> dict[str, dict[Place, str]]:
    """Each mention's entity, by each method."""
    run_corefnn("index", resolved, "--store", store)
    with Index(store) as index:
        ours = {mention[:3]: entity.id for entity in index.entities() for mention in entity.mentions}
    entities = [(each.id, entity) for each in read(resolved) for entity in each.entities if entity.aliases]
    names = {(id, m.start, m.end): tidied(entity.name) for id, entity in entities for m in entity.mentions}
    return {"tidied names": names, "`corefnn index`": ours}


def sample(records: list[dict], size: int | None) -> list[dict]:
    """The first whole topics that together have at least this many words."""
    topics, total = set(), 0
    for topic in dict.fromkeys(record["topic"] for record in records):
        if size is None or total < size:
            topics.add(topic)
            total += sum(len(record["text"].split()) for record in records if record["topic"] == topic)
    return [record for record in records if record["topic"] in topics]


def accuracy(data: Path, split: str, model: str, size: int | None, kept: Path, scratch: Path) -> str:
    rows = []
    for corpus in (ecbplus,) if split == "train" else (ecbplus, redocred):
        records = sample(list(corpus(data, split)), size)
        texts = scratch / "texts.jsonl"
        resolved = kept / f"{corpus.__name__}-{split}-{Path(model).name}-{len(records)}.jsonl"
        if not resolved.exists():
            write(({"id": record["id"], "text": record["text"]} for record in records), texts)
            run_corefnn("resolve", texts, "--model", model, "--singletons", "keep", "-o", resolved)
        for method, own in labels(resolved, scratch / f"{corpus.__name__}.db").items():
            rows.append([f"{corpus.__name__} {split}, {method}", *scores(answers(records, own))])
    return table(["", "Pairs", "Precision", "Recall", "F1"], rows)


def synthetic(count: int) -> Iterator[dict]:
    """Resolved notes. Firms, surnames and towns follow Zipf's law, so some are in thousands and most are in one."""
    chance = random.Random(0)
    first_names, trades = english.first_names()[1][::40], sorted(words.TRADES)
    syllables = [a + b for a in "bdfgklmnprstvz" for b in ("a", "el", "in", "or", "us")]

    def word(kind: str, size: int) -> str:
        return "".join(random.Random(f"{kind}{int(size ** chance.random())}").choices(syllables, k=3)).title()

    for number in range(count):
        firm, other, surname, town = (
            word("firm", 10**6),
            word("firm", 10**6),
            word("surname", 10**5),
            word("town", 10**4),
        )
        full = f"{firm} {random.Random(firm).choice(trades).title()} Inc." if chance.random() < 0.7 else firm
        person = f"{chance.choice(first_names).title()} {surname}" if chance.random() < 0.8 else f"Ms. {surname}"
        subject = " ".join(word("noun", 10**4).lower() for _ in range(8))
        pieces = [(full, 0), " of ", (town, 1), f" sells {subject} to ", (other, 2), ", said ", (person, 3), ". "]
        pieces += [("She", 3), " joined ", (firm, 0), " last year."]
        entities = [{"type": type, "aliases": [], "mentions": []} for type in ("organization", "place") * 2]
        entities[2]["type"], entities[3]["type"], text = "organization", "person", ""
        for piece in pieces:
            if isinstance(piece, tuple):
                piece, entity = piece[0], entities[piece[1]]
                entity["mentions"].append({"start": len(text), "end": len(text) + len(piece), "confidence": 0.9})
                entity["aliases"] += [piece] * (piece != "She")
            text += piece
        yield {"id": f"note-{number}", "text": text, "entities": entities}


def indexing(notes: Path) -> Cost:
    """Into a new store beside them."""
    (store := notes.with_suffix(".db")).unlink(missing_ok=True)
    return cost([sys.executable, "-m", "corefnn", "index", notes, "--store", store])


def scale(largest: int, scratch: Path) -> str:
    """A machine's speed drifts, so the small store is made again and again while the large one is."""
    few, many = scratch / "few.jsonl", scratch / "many.jsonl"
    write(synthetic(largest // 10), few)
    write(synthetic(largest), many)
    with ThreadPoolExecutor() as pool:
        long_run, short_runs = pool.submit(indexing, many), [indexing(few)]
        while not long_run.done():
            short_runs.append(indexing(few))
    small, rows = Cost(*map(mean, zip(*short_runs, strict=True))), []
    for count, notes, own in ((largest // 10, few, small), (largest, many, long_run.result())):
        times = f"{own.cpu_seconds:.0f}", f"{own.cpu_seconds / small.cpu_seconds:.1f}"
        sizes = f"{own.megabytes:.0f}", f"{notes.with_suffix('.db').stat().st_size / 1e6:.0f}"
        rows.append([f"{count:,}", *times, *sizes])
    return table(["Documents", "CPU seconds", "Ratio", "Peak memory, MB", "Store, MB"], rows)


def write(records: Iterable[dict], path: Path) -> None:
    with path.open("w", encoding="utf-8") as stream:
        stream.writelines(json.dumps(record) + "\n" for record in records)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("what", choices=("accuracy", "scale"))
    parser.add_argument("--split", choices=("train", "dev", "test"), default="dev")
    parser.add_argument("--model", default="base")
    parser.add_argument("--words", type=int, help="score only a corpus's first topics, of about this many words")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where to keep the resolved texts for another run")
    parser.add_argument("--documents", type=int, default=100_000, help="the larger of the two stores")
    args = parser.parse_args()
    with TemporaryDirectory() as name:
        scratch = Path(name)
        if args.what == "scale":
            print(scale(args.documents, scratch))
        else:
            (kept := args.keep or scratch).mkdir(parents=True, exist_ok=True)
            print(accuracy(args.data, args.split, args.model, args.words, kept, scratch))


if __name__ == "__main__":
    main()
