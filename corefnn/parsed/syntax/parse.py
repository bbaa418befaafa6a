"""A parsed document as plain lists, so that everything after the parser runs without spaCy."""

import json
from collections import Counter
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from unicodedata import category

import numpy as np
from safetensors.numpy import load_file, save

from corefnn.document import Span
from corefnn.parsed.attributes import Tokens, word_hash
from corefnn.parsed.syntax import labels
from corefnn.text import english
from corefnn.text.english import penn


@dataclass(frozen=True, eq=False)
class Parse:
    """What the parser found in a document, with one entry per token in every list. White space is never a token."""

    offsets: list[Span]
    words: list[str]
    spaces: list[bool]
    tags: list[str]
    relations: list[str]
    parents: list[int]
    entity_labels: list[str]
    entity_starts: list[bool]
    sentences: list[int]
    paragraphs: list[int]
    speakers: list[str]
    vectors: np.ndarray  # [T, D]

    def __len__(self) -> int:
        return len(self.words)

    def to_bytes(self) -> bytes:
        lists = {field.name: getattr(self, field.name) for field in fields(self) if field.name != "vectors"}
        return save({"vectors": self.vectors, "lists": np.frombuffer(json.dumps(lists).encode(), np.uint8)})

    @classmethod
    def load(cls, path: Path) -> "Parse":
        arrays = load_file(path)
        lists = json.loads(arrays["lists"].tobytes())
        lists["offsets"] = [tuple(span) for span in lists["offsets"]]
        return cls(**lists, vectors=arrays["vectors"])

    @cached_property
    def forms(self) -> list[str]:
        normal = {word: english.normal_form(word) for word in set(self.words)}
        return [normal[word] for word in self.words]

    @cached_property
    def lemmas(self) -> list[str]:
        pairs = zip(self.forms, self.tags, strict=True)
        return [english.singular(form) if tag == "NNS" else form for form, tag in pairs]

    @cached_property
    def hashes(self) -> list[int]:
        hashed = {form: word_hash(form) for form in set(self.forms)}
        return [hashed[form] for form in self.forms]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.words]
        for token, parent in enumerate(self.parents):
            if parent != token:
                children[parent].append(token)
        return children

    @cached_property
    def subtrees(self) -> tuple[list[int], list[int]]:
        """The start and the end of each token's subtree."""
        parents = self.parents
        order = [token for token, parent in enumerate(parents) if token == parent]
        for token in order:
            order.extend(self.children[token])
        starts, ends = list(range(len(self))), list(range(1, len(self) + 1))
        for token in reversed(order):
            parent = parents[token]
            if starts[token] < starts[parent]:
                starts[parent] = starts[token]
            if ends[token] > ends[parent]:
                ends[parent] = ends[token]
        return starts, ends

    @cached_property
    def quotations(self) -> list[Span]:
        """The quoted stretches, marks included. One that is left open ends with its paragraph."""
        found, opened = [], None
        for token, word in enumerate(self.words):
            if opened is not None and self.paragraphs[token] != self.paragraphs[opened]:
                found.append((opened, token))
                opened = None
            if word in english.OPENING_QUOTES or (word == english.STRAIGHT_QUOTE and self._opens(token)):
                if opened is not None:
                    found.append((opened, token))
                opened = token
            elif opened is not None and (word in english.CLOSING_QUOTES or word == english.STRAIGHT_QUOTE):
                found.append((opened, token + 1))
                opened = None
        return found

    def _opens(self, token: int) -> bool:
        return not self.spaces[token] and (token == 0 or self.spaces[token - 1])

    def head_of(self, start: int, end: int) -> int:
        """The word that a phrase hangs from. Where the parser split it, the first nominal piece's."""
        if end - start == 1:
            return start
        parents, tags = self.parents, self.tags
        roots = [token for token in range(start, end) if not start <= parents[token] < end or parents[token] == token]
        nominal = [token for token in roots if tags[token] in penn.NOUNS or tags[token] == "PRP"]
        for token in nominal:
            if token + 1 not in nominal:
                return token
        return next((token for token in reversed(roots) if tags[token] not in penn.PUNCTUATION), end - 1)

    def is_coordination(self, head: int, end: int) -> bool:
        return any(child < end and self.relations[child] == "conj" for child in self.children[head])

    def without_emoji(self, start: int, end: int) -> Span:
        """The span less any emoji at its edges, which parsers take for nouns."""
        while end - start > 1 and category(self.words[start][0]) == "So":
            start += 1
        while end - start > 1 and category(self.words[end - 1][0]) == "So":
            end -= 1
        return start, end

    def head_and_coordination(self, start: int, end: int) -> tuple[int, bool]:
        """The span's head, and whether that opens a coordination. Spans that differ only in their edges share both."""
        head = self.head_of(start, end)
        return head, self.is_coordination(head, end)

    @cached_property
    def table(self) -> np.ndarray:  # [T, fields of Tokens]
        seen: Counter[str] = Counter()
        total = Counter(self.lemmas)
        repeats = []
        for lemma in self.lemmas:
            before = seen[lemma]
            seen[lemma] = before + 1
            repeats.append(3 * min(before, 2) + min(total[lemma] - before - 1, 2))
        quoted = np.zeros(len(self), np.int64)
        for start, end in self.quotations:
            quoted[start:end] = 1
        nouns = {lemma: english.noun(lemma) for lemma in total}
        hashed = {lemma: word_hash(lemma) for lemma in total}
        shapes = {word: _shape(word) for word in set(self.words)}
        columns: Tokens = Tokens(
            word=self.hashes,
            lemma=[hashed[lemma] for lemma in self.lemmas],
            tag=[labels.TAGS.get(tag, 0) for tag in self.tags],
            relation=[labels.RELATIONS.get(relation, 0) for relation in self.relations],
            parent=self.parents,
            entity_label=[labels.ENTITY_LABELS.get(label, 0) for label in self.entity_labels],
            entity_start=self.entity_starts,
            shape=[shapes[word] for word in self.words],
            noun_class=[nouns[lemma].noun_class for lemma in self.lemmas],
            gender=[
                english.first_name_gender(lemma) if tag == "NNP" else nouns[lemma].gender
                for lemma, tag in zip(self.lemmas, self.tags, strict=True)
            ],
            repeats=repeats,
            brevity=np.full(len(self), (len(self) < 50) + (len(self) < 250)),
            sentence=self.sentences,
            quoted=quoted,
        )
        return np.array(columns, np.int64).T


def _shape(word: str) -> int:
    tests = (word.islower, word.istitle, word.isupper, word.isdigit, word.isalnum)
    return next((shape for shape, holds in enumerate(tests, start=1) if holds()), 0)
