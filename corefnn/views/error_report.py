"""An error analysis as counts with examples, and its plain-text form."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TextIO

from corefnn.document import Document, Mention
from corefnn.metrics.analysis import DISTANCES, KINDS, TYPES, Error
from corefnn.views.comparison import SIDES, Comparison
from corefnn.views.display import DIRECTION_MARK, displayable, label, phrase
from corefnn.views.scores import columns

CONTEXT = 40
LINK_KINDS = [kind for kind in KINDS if kind.endswith("link")]

Comparisons = Mapping[str, Comparison]
"""By the key's id."""


class Table(NamedTuple):
    field: str
    """The field of an error that the columns divide."""
    groups: Sequence[str]
    counts: dict[str, list[int]]
    """For each kind, a count for each group."""


class Examples(NamedTuple):
    kind: str
    type: str
    total: int
    shown: list[int]
    """Indices into the errors."""


class Excerpt(NamedTuple):
    before: str
    words: str
    after: str

    def __str__(self) -> str:
        return f"{self.before}[{self.words}]{self.after}"


def tables(errors: Sequence[Error]) -> Iterator[Table]:
    """By the mention's type, and for links by the distance to the antecedent."""
    for field, kinds, groups in (("type", list(KINDS), TYPES), ("distance", LINK_KINDS, DISTANCES)):
        counts = Counter((error.kind, getattr(error, field)) for error in errors)
        yield Table(field, groups, {kind: [counts[kind, group] for group in groups] for kind in kinds})


def examples(errors: Sequence[Error], each: int) -> Iterator[Examples]:
    """For each kind and type, errors spread evenly over the corpus."""
    indices = defaultdict(list)
    for index, error in enumerate(errors):
        indices[error.kind, error.type].append(index)
    for kind in KINDS:
        for type in TYPES:
            if found := indices[kind, type]:
                yield Examples(kind, type, len(found), found[:: max(len(found) // each, 1)][:each])


def excerpt(document: Document, mention: Mention) -> Excerpt:
    """A mention among its neighbouring words, on one line."""
    text, start, end = document.text, mention.start, mention.end
    sides = text[max(start - CONTEXT, 0) : start], text[end : end + CONTEXT]
    before, after = (displayable(DIRECTION_MARK.sub("", side)).replace("\n", " ").replace("\t", " ") for side in sides)
    if start > CONTEXT:
        before = "..." + before.split(" ", 1)[-1]
    if end + CONTEXT < len(text):
        after = after.rsplit(" ", 1)[0] + "..."
    return Excerpt(before, phrase(text[start:end]), after)


def write_table(errors: Sequence[Error], comparisons: Comparisons, each: int, stream: TextIO) -> None:
    for table in tables(errors):
        rows = [[kind, *map(str, [*counts, sum(counts)])] for kind, counts in table.counts.items()]
        stream.write(columns([[f"By {table.field}", *table.groups, "all"], *rows]) + "\n")
    stream.writelines(f"{kind}: {meaning}\n" for kind, meaning in KINDS.items())
    for group in examples(errors, each):
        stream.write(f"\n{group.kind}: {group.type} ({len(group.shown):,} of {group.total:,})\n")
        for error in (errors[index] for index in group.shown):
            stream.writelines(f"  {line}\n" for line in _example(error, comparisons[error.document.id]))


def _example(error: Error, comparison: Comparison) -> Iterator[str]:
    yield label(error.document.id)
    yield f"  {excerpt(error.document, error.mention)}"
    for side, assignment in zip(SIDES, comparison.assignments(error), strict=True):
        if assignment is None:
            verdict = "not a mention"
        elif assignment.antecedent is None:
            verdict = "starts an entity"
        else:
            verdict = f"links it to {excerpt(error.document, assignment.antecedent)}"
        yield f"    {side + ':':<10}{verdict}"
