"""Short texts with the links that they must and must not have. They are invented, and their answers model-labelled.

In a case, ``word#n`` is the nth occurrence of a word or phrase. ``same`` pairs share an entity and ``apart`` pairs
don't, where a mention counts if it ends with the phrase. ``rewrite`` is the text with every pronoun replaced.
"""

import json
import re
from pathlib import Path

from corefnn import Entity, Result

FOLDER = Path(__file__).parents[1] / "tests/fixtures"


def read_cases(name: str) -> list[dict]:
    return [json.loads(line) for line in (FOLDER / name).read_text(encoding="utf-8").splitlines()]


def record_of(case: dict) -> dict:
    return {"turns": case["turns"]} if "turns" in case else {"text": case["text"]}


def passes(case: dict, result: Result) -> bool:
    def entities(reference: str) -> set[Entity]:
        phrase, number = reference.split("#")
        end = list(re.finditer(rf"\b{re.escape(phrase)}\b", result.text))[int(number) - 1].end()
        return {entity for entity in result.entities if any(mention.end == end for mention in entity.mentions)}

    return (
        all(entities(a) & entities(b) for a, b in case["same"])
        and not any(entities(a) & entities(b) for a, b in case["apart"])
        and ("rewrite" not in case or result.rewrite(careful=False) == case["rewrite"])
    )
