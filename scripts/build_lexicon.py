"""Rebuild the noun and first-name tables in corefnn/text/english/data.

apt-get install wordnet-base && pip install faker names
python scripts/build_lexicon.py /usr/share/wordnet
"""

import gzip
import pkgutil
import re
import sys
from collections import Counter, defaultdict
from functools import cache
from importlib import import_module
from importlib.resources import files
from pathlib import Path

import faker.providers.person

DATA = Path(__file__).parent.parent / "corefnn" / "text" / "english" / "data"
FIRST_NOUN_FILE = 3  # WordNet numbers its noun lexicographer files from 3 to 28
CLASS_ROOTS = {
    "person": ["person", "people", "spiritual_being"],
    "organization": ["organization", "social_group"],
    "location": ["location", "structure", "geological_formation", "body_of_water", "facility", "room"],
    "date": ["time_period"],
    "time": ["time_unit", "clock_time"],
    "money": ["money", "monetary_unit"],
    "percent": ["percentage"],
    "object": ["physical_entity"],
}
MALE_GLOSS = re.compile(r"^(\([^)]*\) )?(\w+ ){0,3}?(man|male|boy|husband|father|son|brother|nobleman)\b")
FEMALE_GLOSS = re.compile(r"^(\([^)]*\) )?(\w+ ){0,3}?(woman|female|girl|wife|mother|daughter|sister)\b")


def entries(path: Path) -> list[str]:
    return [line for line in path.read_text().splitlines() if not line.startswith(" ")]


def nouns(wordnet: Path) -> list[str]:
    """Per noun: the lexicographer file, semantic class and gender of its first common sense."""
    senses = {}
    for line in entries(wordnet / "index.noun"):
        fields = line.split()
        senses[fields[0]] = fields[-int(fields[2]) :]
    lines = {line[:8]: line for line in entries(wordnet / "data.noun")}

    @cache
    def ancestors(synset: str) -> frozenset[str]:
        return frozenset({synset}).union(*map(ancestors, re.findall(r" @i? (\d{8}) n", lines[synset])))

    def gender(synset: str) -> str:
        gloss = re.split(r" (?:of|who|that|with|to|in) ", lines[synset].split("| ")[1])[0]
        if " or " in gloss:
            return ""
        if senses["female_person"][0] in ancestors(synset) or FEMALE_GLOSS.match(gloss):
            return "female"
        return "male" if senses["male_person"][0] in ancestors(synset) or MALE_GLOSS.match(gloss) else ""

    rows = []
    for word, synsets in senses.items():
        common = [synset for synset in synsets if f" {word} " in lines[synset].split("|")[0]]
        if word.isalpha() and common:
            first = common[0]
            matching = (
                name
                for name, roots in CLASS_ROOTS.items()
                if any(senses[root][0] in ancestors(first) for root in roots)
            )
            name = next(matching, "other")
            noun_class = int(lines[first].split()[1]) - FIRST_NOUN_FILE + 1
            rows.append(f"{word}\t{noun_class} {name} {gender(first) if name == 'person' else ''}".strip())
    return rows


def plurals(wordnet: Path) -> list[str]:
    pairs = (line.split()[:2] for line in entries(wordnet / "noun.exc"))
    return [f"{plural}\t{singular}" for plural, singular in pairs if plural.isalpha()]


def first_names() -> list[str]:
    """Names that are mostly of one gender, by the US census and failing that by Faker's locales."""
    census: dict[str, Counter[str]] = defaultdict(Counter)
    locales: dict[str, Counter[str]] = defaultdict(Counter)
    for gender in ("male", "female"):
        for line in (files("names") / f"dist.{gender}.first").read_text().splitlines():
            census[line.split()[0].lower()][gender] += round(1000 * float(line.split()[1]))
        for locale in pkgutil.iter_modules(faker.providers.person.__path__):
            provider = import_module(f"faker.providers.person.{locale.name}").Provider
            listed = getattr(provider, f"first_names_{gender}", ())
            for name in set(listed) if isinstance(listed, list | tuple | dict) else ():
                if re.fullmatch(r"[A-Za-zÀ-ž]{3,}", name):
                    locales[name.lower()][gender] += 1
    rows = []
    for name, votes in (locales | census).items():
        gender, count = votes.most_common(1)[0]
        if count >= 0.8 * votes.total():
            rows.append(f"{name}\t{gender}")
    return rows


if __name__ == "__main__":
    wordnet = Path(sys.argv[1])
    for table, rows in {"nouns": nouns(wordnet), "plurals": plurals(wordnet), "names": first_names()}.items():
        (DATA / f"{table}.tsv.gz").write_bytes(gzip.compress("\n".join(sorted(rows)).encode(), mtime=0))
