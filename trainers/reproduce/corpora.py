"""The corpora that the papers' tables are reproduced on: open stand-ins for ACE, and ACE itself."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from corefnn import formats
from corefnn.errors import CorefnnError
from corefnn.trainers.data.sources import Source

ACE_LIKE_TYPES = ["person", "organization", "place"]
NEWS_LIKE_GENRES = ["bio", "interview", "news", "speech", "voyage"]
_SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Corpus:
    name: str
    title: str
    train: Source
    dev: Source
    test: Source


def _gum(name: str, title: str, genres: list[str] | None) -> Corpus:
    splits = (
        Source(path=f"$data/gum/{split}.conllu.gz", genres=genres, entity_types=ACE_LIKE_TYPES) for split in _SPLITS
    )
    return Corpus(name, title, *splits)


OPEN = {
    corpus.name: corpus
    for corpus in (
        _gum("gum-news", "ACE-like GUM, news-like genres", NEWS_LIKE_GENRES),
        _gum("gum", "ACE-like GUM, all genres", None),
        Corpus("litbank", "LitBank", *(Source(path=f"$data/litbank/{split}.conll.gz") for split in _SPLITS)),
    )
}


def ace(folder: Path) -> Corpus:
    """An LDC release, or one section of it.

    Subfolders named train and test are the split, with a tenth of train held out as dev. Without them the
    documents are dealt 70:10:20, always the same way.
    """
    is_split = (folder / "train").is_dir() and (folder / "test").is_dir()
    pool = folder / "train" if is_split else folder
    ids = sorted(document.id for document in formats.read(str(pool), "ace"))
    if len(ids) < 3:
        raise CorefnnError(f"{pool}: {len(ids)} ACE documents are too few to split")
    random.Random(0).shuffle(ids)
    dev, test = max(len(ids) // 10, 1), 0 if is_split else max(len(ids) // 5, 1)

    def part(chosen: list[str]) -> Source:
        return Source(path=str(pool), format="ace", ids=chosen)

    tested = Source(path=str(folder / "test"), format="ace") if is_split else part(ids[dev : dev + test])
    return Corpus(f"ace-{folder.name}", f"ACE, {folder.name}", part(ids[dev + test :]), part(ids[:dev]), tested)


def choose(names: Sequence[str], ace_folders: Sequence[Path]) -> list[Corpus]:
    return [*(OPEN[name] for name in dict.fromkeys(names)), *map(ace, ace_folders)]
