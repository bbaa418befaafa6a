"""CANARD's conversations as coreference: a question's pronoun joins the phrase that its rewrite puts for it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

from corefnn.corpora.converters import Read

_DEV = "aagohary/canard/da8639cee97a50b3c62dc4d7e800c93675731186/data/release/dev.json"
_TRAIN = "DylanJoo/T5-neural-transfer-reformulation/228f7766d613efcb99b9ff1a7183e31d153464de/data/canard/train"

_PRONOUNS = {
    form: forms[0]
    for forms in (("he", "him", "his"), ("she", "her"), ("it", "its"), ("they", "them", "their"))
    for form in forms
}
_TOKEN = re.compile(r"['\u2019]s\b|\w+|\S")
_POSSESSIVE = re.compile(r"['\u2019]s?$")
_FUNCTION_WORDS = {"the", "a", "an", "of", "and", "this", "that", "s"}


@dataclass
class _Question:
    text: str
    rewrite: str
    answer: str = ""


@dataclass
class _Cluster:
    pronoun: str
    words: set[str]
    spans: list[list[int]] = field(default_factory=list)


def linked(split: str, read: Read) -> Iterator[dict[str, Any]]:
    """A record for each conversation in which a pronoun could be linked, unless its rewrites contradict each other."""
    conversations = _train(read) if split == "train" else _dev(read)
    for id, questions in conversations.items():
        record = _record(questions)
        spans = [tuple(span) for cluster in record["clusters"] for span in cluster]
        if spans and len(spans) == len(set(spans)):
            yield {"id": id} | record


def _train(read: Read) -> dict[str, list[_Question]]:
    """This copy has no answers."""
    questions, rewrites = (
        dict(re.findall(r"(.+?)\t(.*)", read(f"{_TRAIN}.{part}.tsv"))) for part in ("question", "rewrite")
    )
    conversations = defaultdict(list)
    for id, question in questions.items():
        conversations[id.partition("_q#")[0]].append(_Question(question.strip(), rewrites[id].strip()))
    return conversations


def _dev(read: Read) -> dict[str, list[_Question]]:
    conversations: dict[str, list[_Question]] = defaultdict(list)
    for item in json.loads(read(_DEV)):
        questions = conversations[item["QuAC_dialog_id"]]
        if questions:
            questions[-1].answer = item["History"][-1]
        questions.append(_Question(item["Question"].strip(), item["Rewrite"].strip()))
    return conversations


def _record(questions: list[_Question]) -> dict[str, Any]:
    """The first question is given as rewritten, and so is any whose pronoun's antecedent hasn't been said."""
    turns: list[dict[str, str]] = []
    clusters: list[_Cluster] = []
    for question in questions:
        history = "".join(turn["text"] + "\n" for turn in turns)
        links = [
            (pronoun, phrase, found)
            for pronoun, phrase in _replacements(question)
            if (found := [list(at.span()) for at in re.finditer(rf"(?i)(?<!\w){re.escape(phrase)}(?!\w)", history)])
        ]
        has_pronoun = any(word.lower() in _PRONOUNS for word in _TOKEN.findall(question.text))
        is_clear = turns and (links or not has_pronoun)
        turns.append({"speaker": "user", "text": question.text if is_clear else question.rewrite})
        if question.answer:
            turns.append({"speaker": "assistant", "text": question.answer})
        for pronoun, phrase, antecedents in links:
            cluster = _cluster_of(_PRONOUNS[pronoun[0].lower()], phrase, clusters)
            for start, end in [*antecedents, [len(history) + edge for edge in pronoun.span()]]:
                if not any(start < b and a < end for a, b in cluster.spans):
                    cluster.spans.append([start, end])
    return {"turns": turns, "clusters": [sorted(cluster.spans) for cluster in clusters]}


def _replacements(question: _Question) -> Iterator[tuple[re.Match[str], str]]:
    """Each pronoun that the rewrite replaces on its own, with the phrase that it puts there."""
    old, new = (list(_TOKEN.finditer(text)) for text in (question.text, question.rewrite))
    matcher = SequenceMatcher(None, [word[0].lower() for word in old], [word[0].lower() for word in new])
    for change, first, end, new_first, new_end in matcher.get_opcodes():
        if change == "replace" and end - first == 1 and old[first][0].lower() in _PRONOUNS:
            phrase = _POSSESSIVE.sub("", question.rewrite[new[new_first].start() : new[new_end - 1].end()].strip(","))
            if (words := _content_words(phrase)) and words.isdisjoint(_PRONOUNS):
                yield old[first], phrase


def _content_words(phrase: str) -> set[str]:
    """Without a final "s", because the rewrites often leave a possessive's apostrophe out."""
    words = set(re.findall(r"\w+", phrase.lower())) - _FUNCTION_WORDS
    return {word if word in _PRONOUNS else word.removesuffix("s") for word in words}


def _cluster_of(pronoun: str, phrase: str, clusters: list[_Cluster]) -> _Cluster:
    """A short and a full form of a name are one entity if they take the same pronoun."""
    words = _content_words(phrase)
    same = [cluster for cluster in clusters if cluster.words == words]
    alike = [
        cluster
        for cluster in clusters
        if cluster.pronoun == pronoun and (words < cluster.words or cluster.words < words)
    ]
    if not (same or alike):
        clusters.append(_Cluster(pronoun, words))
    return (same or alike or clusters)[-1]
