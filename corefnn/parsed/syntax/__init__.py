"""The only place that knows the language and the parser's labels.

Only `parser`, `pipeline` and `segmentation` import spaCy; the rest works on a saved `Parse`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from corefnn.document import Document, Mention
from corefnn.errors import needing_full_install

PIPELINE = "en_core_web_sm"


def with_heads(documents: Iterable[Document]) -> Iterator[Document]:
    """Give the parser's head to each annotated mention that has none.

    Args:
        documents: Annotated documents, which head matching is to score.
    """
    with needing_full_install():
        from corefnn.parsed.syntax.parser import Parser

    parser = Parser()
    for document in documents:
        (parse,) = parser([document])
        tokenized = replace(document, tokens=tuple(parse.offsets))

        def headed(mention: Mention) -> Mention:
            start, end = tokenized.token_span(mention.start, mention.end)  # noqa: B023
            if mention.head or start >= end:
                return mention
            return replace(mention, head=parse.offsets[parse.head_of(start, end)])  # noqa: B023

        entities = (replace(entity, mentions=tuple(map(headed, entity.mentions))) for entity in document.entities or ())
        yield replace(document, entities=tuple(entities))
