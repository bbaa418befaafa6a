"""WinoGrande's sentences as coreference: a pronoun fills the blank, and joins the right one of two candidates."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from corefnn.corpora.converters import Read

_FOLDER = "zhang-edward/WinoGrande/ea61adace986f13f152757273a9b0840887efe65/data"
_FILES = {"train": "train_l.jsonl", "dev": "dev.jsonl"}

# The corpus draws both names of a sentence from one of these two lists.
_WOMEN = re.compile(
    "Amy|Angela|Betty|Carrie|Christine|Cynthia|Elena|Emily|Erin|Felicia|Jennifer|Jessica|Katrina|Kayla|Laura|Lindsey|"
    "Maria|Mary|Megan|Monica|Natalie|Patricia|Rachel|Rebecca|Samantha|Sarah|Tanya|Victoria"
)
_MEN = re.compile(
    "Aaron|Adam|Benjamin|Brett|Brian|Christopher|Craig|Dennis|Derrick|Donald|Eric|Hunter|Ian|Jason|Jeffrey|Joel|"
    "Joseph|Justin|Kenneth|Kevin|Kyle|Lawrence|Leslie|Logan|Matthew|Michael|Neil|Nelson|Nick|Randy|Robert|Ryan|"
    "Samuel|Steven|William"
)
_PERSON = re.compile(
    r"\b(\w*man|boy|girl|lady|child|kid|baby|mother|father|mom|dad|sister|brother|son|daughter|wife|husband|\w*friend|"
    r"doctor|nurse|dentist|teacher|student|lawyer|manager|boss|chef|player|worker|employee|customer)$"
)
_PLURAL = re.compile(r"([^sui']s|\b(people|children|men|women|feet|teeth|mice|geese))$")

_BLANK = re.compile(r"(?P<article>\b[Tt]he +)?_(?= +(?P<next>[\w']+))")
_SENTENCE_START = re.compile(r"[.!?] +$")
_CLAUSE_START = re.compile(
    r"([.!?;,]|\b(because|so|but|as|since|and|until|although|though|when|while|therefore|then)) +$", re.IGNORECASE
)
_REPORTING = re.compile(r"\b(that|thought|thinks?|knew|said|felt|found|reali[sz]ed|decided|why|now|however) +$")
_SINGULAR_VERB = re.compile(r"(is|was|has|does)(n't)?")
_PLURAL_VERB = re.compile(r"(are|were|have|do)(n't)?")
_OTHER_VERB = re.compile(r"(had|did|would|could)(n't)?|can|will|\w\w+[^e]ed|got|made|felt|took|gave|became|kept|broke")
_NO_VERB = re.compile(r"'s|and|or|to|of|in|on|at|for|with|an?|the|being|having|because|who|s?he")


def linked(split: str, read: Read) -> Iterator[dict[str, Any]]:
    """Twins differ in a word and in their answer. Both are kept or neither, so that no bias gives the answer."""
    twins = defaultdict(list)
    for item in map(json.loads, read(f"{_FOLDER}/{_FILES[split]}").splitlines()):
        twins[item["qID"].rpartition("-")[0]].append(_record(item))
    return (record for records in twins.values() if all(records) for record in records if record)


def _record(item: dict[str, str]) -> dict[str, Any] | None:
    """None unless a pronoun fits the blank, and both candidates come before it."""
    sentence, options = item["sentence"], [item["option1"], item["option2"]]
    blank = _BLANK.search(sentence)
    pronoun = blank and _pronoun(blank, options)
    if not (blank and pronoun):
        return None
    before, after = sentence[: blank.start()], sentence[blank.end() :]
    right, wrong = (_mentions(option, before) for option in (options if item["answer"] == "1" else options[::-1]))
    if not (right and wrong) or any(a < d and c < b for a, b in right for c, d in wrong):
        return None
    text = before + (pronoun.capitalize() if _SENTENCE_START.search(before) else pronoun) + after
    return {"id": item["qID"], "text": text, "clusters": [[*right, [len(before), len(before) + len(pronoun)]], wrong]}


def _pronoun(blank: re.Match[str], options: list[str]) -> str | None:
    """The pronoun that could stand for either option, if the blank is a subject."""
    before, after, verb = blank.string[: blank.start()], blank.string[blank.end() :], blank["next"]
    is_verb = any(pattern.fullmatch(verb) for pattern in (_SINGULAR_VERB, _PLURAL_VERB, _OTHER_VERB))
    if not (_CLAUSE_START.search(before) or (is_verb and _REPORTING.search(before))) or _NO_VERB.fullmatch(verb):
        return None
    if not blank["article"]:
        # In "_ did their chores", "they" is already that person's pronoun.
        if _PLURAL_VERB.fullmatch(verb) or re.search(r"\b(they|their|themsel\w+)\b", after):
            return None
        return "she" if all(map(_WOMEN.fullmatch, options)) else "he" if all(map(_MEN.fullmatch, options)) else None
    plural = [bool(_PLURAL.search(option.lower())) for option in options]
    if is_verb and all(plural) and not _SINGULAR_VERB.fullmatch(verb):
        return "they"
    has_person = any(_PERSON.search(option.lower()) for option in options)
    return "it" if is_verb and not (any(plural) or has_person or _PLURAL_VERB.fullmatch(verb)) else None


def _mentions(option: str, text: str) -> list[list[int]]:
    """A name wherever it stands, and a noun only where it first does, since the next may be another such thing."""
    pattern = rf"\b((the|an?|my|his|her|their|our) )?{re.escape(option)}\b"
    spans = [list(match.span()) for match in re.finditer(pattern, text, re.IGNORECASE)]
    if _WOMEN.fullmatch(option) or _MEN.fullmatch(option):
        return [[end - len(option), end] for _, end in spans]
    return spans[:1]
