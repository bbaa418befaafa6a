"""What a late turn costs against an early one, and how well follow-up questions are rewritten.

A pronoun is judged if a corpus says what it stands for. A replacement is right if it has all the words of such a
phrase, or only words of it, articles and accents aside. Only the first pronoun of an entity in a sentence is judged,
as CANARD's writers and careful rewriting both leave the rest.
"""

import gzip
import json
import random
import re
import statistics
import time
import unicodedata
from argparse import RawDescriptionHelpFormatter
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from common import options, table

import corefnn
from corefnn.conversation import Conversation, memory, turn
from corefnn.metrics.naming import is_third_person
from corefnn.text import english

CORPORA = ("canard", "gecor", "mudoco")
Turns = list[tuple[str, str]]


class Question(NamedTuple):
    turns: Turns
    """The last is the one to rewrite."""
    answers: dict[int, list[str]]
    """By where a pronoun starts in that turn, the phrases that it may be replaced by."""


def records(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def turns_of(record: dict) -> Turns:
    return [(own["speaker"], own["text"]) for own in record["turns"]]


def questions(record: dict) -> Iterator[Question]:
    text, turns, start = record["text"], turns_of(record), 0
    answers = {link["pronoun"][0]: [link["replacement"]] for link in record.get("links", ())}
    for cluster in map(sorted, record.get("clusters", ())):
        for place, (first, last) in enumerate(cluster[1:], start=1):
            earlier = [text[slice(*span)] for span in cluster[:place]]
            phrases = [words for words in earlier if english.normal_form(words) not in english.PRONOUNS]
            if (
                phrases
                and is_third_person(text[first:last])
                and re.search(r"[\n.?!]", text[cluster[place - 1][1] : first])
            ):
                answers[first] = phrases
    for number, (speaker, said) in enumerate(turns, start=1):
        own = {at - start: phrases for at, phrases in answers.items() if start <= at < start + len(said)}
        if own and speaker == "user":
            yield Question(turns[:number], own)
        start += len(said) + 1


def words(phrase: str) -> set[str]:
    plain = re.sub(r"['’]s\b|[\u0300-\u036f]", "", unicodedata.normalize("NFD", phrase.lower()))
    return set(re.findall(r"\w+", plain)) - {"the", "a", "an"}


def is_right(replacement: str, phrases: list[str]) -> bool:
    own = words(replacement) - {"is", "are", "has", "have"}  # an edit may spell out the verb of "it's"
    return any(own <= words(phrase) or words(phrase) <= own for phrase in phrases)


def last_turn(resolver: corefnn.Resolver, turns: Turns) -> turn.Turn:
    """A history that the window holds whole is read once, with the question, which halves the time."""
    conversation, history = Conversation(resolver), turns[:-1]
    if len(history) <= memory.RECENT_TURNS and sum(len(text) for _, text in history) < memory.TURN_CHARACTERS:
        return conversation.extend(turns)[-1]
    conversation.extend(history)
    return conversation.add(*turns[-1])


def follow_ups(resolver: corefnn.Resolver, asked: list[Question], thresholds: list[float]) -> list[str]:
    """Percentages of the pronouns that are replaced rightly and wrongly, at each threshold."""
    tallies: dict[float, Counter[bool]] = defaultdict(Counter)
    for question in asked:
        last = last_turn(resolver, question.turns)
        for threshold in thresholds:
            turn.CAREFUL_CONFIDENCE = threshold
            judged = (edit for edit in last.edits() if edit.start in question.answers)
            tallies[threshold].update(is_right(edit.replacement, question.answers[edit.start]) for edit in judged)
    total = sum(len(question.answers) for question in asked)
    shares = (" / ".join(f"{100 * tallies[own][key] / total:.1f}" for key in (True, False)) for own in thresholds)
    return [str(total), *shares]


def late_against_early(resolver: corefnn.Resolver, data: Path) -> float:
    """CPU time around turn 300 over that around turn 50, in one long chat about many subjects."""
    longest = {record["conversation"]: turns_of(record) for record in records(data / "canard/dev.jsonl.gz")}
    turns = [own for conversation in longest.values() for own in conversation]
    # The same words come before both, so that only the length of the history differs.
    turns = [*turns[:250], *turns[:60]]
    conversation, seconds = Conversation(resolver), []
    for speaker, text in turns:
        start = time.process_time()
        conversation.add(speaker, text).rewrite()
        seconds.append(time.process_time() - start)
    return statistics.mean(seconds[290:310]) / statistics.mean(seconds[40:60])


def main() -> None:
    parser = options(__doc__)
    parser.formatter_class = RawDescriptionHelpFormatter
    parser.add_argument("parts", nargs="*", default=["cost", "questions"], help="cost, questions or both")
    parser.add_argument("--model", default="default")
    parser.add_argument("--corpora", nargs="+", default=CORPORA, choices=CORPORA)
    parser.add_argument("--limit", nargs="+", type=int, help="questions to read: one number, or one for each corpus")
    parser.add_argument("--thresholds", nargs="+", type=float, default=[turn.CAREFUL_CONFIDENCE])
    args = parser.parse_args()

    resolver = corefnn.load(args.model)
    if "cost" in args.parts:
        print(f"Turn 300 takes {late_against_early(resolver, args.data):.2f} times as long as turn 50.\n", flush=True)
    if "questions" in args.parts:
        rows = []
        for name, limit in zip(args.corpora, cycle(args.limit or [None])):
            asked = [own for record in records(args.data / name / "dev.jsonl.gz") for own in questions(record)]
            random.Random(0).shuffle(asked)
            rows.append([name, *follow_ups(resolver, asked[:limit], args.thresholds)])
        print(table(("Corpus", "pronouns", *(f"right / wrong at {own:g}" for own in args.thresholds)), rows))


if __name__ == "__main__":
    main()
