"""Reads a config's corpora as examples. Corpora that annotate the same words share one, and one encoder pass."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats.conllu import ConlluSource
from corefnn.trainers.data.sources import read_source
from corefnn.trainers.tuned.annotation import Annotation, Syntax, annotation_of, with_lists, with_singletons, with_zeros
from corefnn.trainers.tuned.config import Config, SchemeSource
from corefnn.tuned.engine import tokenized
from corefnn.tuned.labels import RELATIONS, TAGS
from corefnn.tuned.passage import Passage, passage_of, with_tokens
from corefnn.tuned.subwords import Vocabulary


class TeacherRequest(NamedTuple):
    """A teacher whose scores are learnt, and the scheme that it follows."""

    teacher: str
    scheme: str


@dataclass(frozen=True)
class Example:
    passage: Passage
    annotations: list[Annotation]
    syntax: Syntax | None = None
    """If a corpus has trees."""
    share: float = 1.0
    taught: list[TeacherRequest] = field(default_factory=list)
    is_english: bool = True
    original: Passage | None = None
    """The passage before it was varied, which is what a teacher reads."""

    def part(self, start: int, end: int) -> "Example":
        annotations = [annotation.part(start, end) for annotation in self.annotations]
        syntax = self.syntax and self.syntax[start:end]
        return replace(self, passage=self.passage.part(start, end), annotations=annotations, syntax=syntax)


class Corpus(NamedTuple):
    source: SchemeSource
    documents: Sequence[Document]


def read_corpora(config: Config) -> list[Corpus]:
    return [Corpus(source, read_source(source, config.data)) for source in config.train]


def load_examples(config: Config, vocabulary: Vocabulary, corpora: Sequence[Corpus]) -> list[list[Example]]:
    """Each source's examples, less those whose words an earlier source has."""
    known: dict[tuple[str, ...], Example] = {}
    groups: list[list[Example]] = []
    for source, documents in corpora:
        phrases = _phrases(source, config.data)
        own = []
        for given in documents:
            question = given.question(given=config.mentions == "given")
            question = replace(question, tokens=None, sentences=None) if source.raw_text else question
            worded, language = tokenized(question, config, vocabulary)
            document = replace(given, tokens=worded.tokens, sentences=worded.sentences)
            passage = passage_of(document, own_spacing=question.tokens is None)
            scheme = source.scheme or config.default_scheme(language)
            if not (example := known.get(tuple(passage.words))):
                syntax = None if source.raw_text else _syntax(document)
                example = Example(passage, [], syntax, source.share, is_english=not language)
                own += [example] if len(passage) else []
            if source.teacher:
                example.taught.append(TeacherRequest(source.teacher, scheme))
                continue
            if document.entities is None:
                raise CorefnnError(f"{document.place} has no annotated entities to learn from")
            annotation = annotation_of(document, passage, scheme, partial=source.partial)
            if source.phrases:
                if document.id not in phrases or phrases[document.id].words != document.words:
                    raise CorefnnError(f"{document.place}: {source.phrases} has no document with its id and words")
                fuller = annotation_of(phrases[document.id], passage, scheme, partial=source.partial)
                annotation = with_lists(with_singletons(annotation, fuller), passage.words, example.syntax)
            if scheme in config.zeros and not source.raw_text:
                annotation = with_zeros(annotation, document)
            example.annotations.append(replace(annotation, repeated_only=bool(source.repeated_only)))
        known |= {tuple(example.passage.words): example for example in own}
        groups.append(own)
    return groups


def _phrases(source: SchemeSource, data: str) -> dict[str, Document]:
    documents = read_source(source.model_copy(update={"path": source.phrases}), data) if source.phrases else ()
    return {document.id: with_tokens(document) for document in documents}


def _syntax(document: Document) -> Syntax | None:
    if not isinstance(document.source, ConlluSource):
        return None
    rows = [cells for line in document.source.lines if (cells := line.split("\t"))[0].isdecimal()]
    # Another tag set would teach that every word is "any other".
    if 2 * sum(cells[4] in TAGS for cells in rows) < len(rows):
        return None
    return [(_index(TAGS, cells[4]), _index(RELATIONS, cells[7], cells[7].partition(":")[0])) for cells in rows]


def _index(labels: tuple[str, ...], *names: str) -> int:
    return next((labels.index(name) for name in names if name in labels), 0)
