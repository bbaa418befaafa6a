"""An error analysis as counts with examples: in plain text, or as a page where each leads to its place in the texts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TextIO

from corefnn.document import Document, Mention
from corefnn.metrics.error_analysis import DISTANCES, KINDS, TYPES, Error
from corefnn.views.comparison import SIDES, Assignment, Comparison, side_of
from corefnn.views.display import DIRECTION_MARK, displayable, label, phrase
from corefnn.views.layout import blocks, contents, templates
from corefnn.views.paragraphs import as_shown, paragraphs
from corefnn.views.scores import columns

CONTEXT = 40
ROW_SIZE = 80
"""About a sentence, so that both sides of a row fit on a phone's screen at once."""
LINK_KINDS = [kind for kind in KINDS if kind.endswith("link")]

Comparisons = Mapping[str, Comparison]
"""By the key's id."""


class CountTable(NamedTuple):
    field: str
    """The field of an error that the columns divide."""
    groups: Sequence[str]
    counts: dict[str, list[int]]
    """For each kind, a count for each group."""


class ExampleGroup(NamedTuple):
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


def tables(errors: Sequence[Error]) -> Iterator[CountTable]:
    """By the mention's type, and for links by the distance to the antecedent."""
    for field, kinds, groups in (("type", list(KINDS), TYPES), ("distance", LINK_KINDS, DISTANCES)):
        counts = Counter((error.kind, getattr(error, field)) for error in errors)
        yield CountTable(field, groups, {kind: [counts[kind, group] for group in groups] for kind in kinds})


def examples(errors: Sequence[Error], each: int) -> Iterator[ExampleGroup]:
    """For each kind and type, errors spread evenly over the corpus."""
    indices = defaultdict(list)
    for index, error in enumerate(errors):
        indices[error.kind, error.type].append(index)
    for kind in KINDS:
        for type in TYPES:
            if found := indices[kind, type]:
                yield ExampleGroup(kind, type, len(found), found[:: max(len(found) // each, 1)][:each])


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


class _Anchors:
    """Numbers for the mentions that errors point to, by which the page's script finds them."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[int, int, int, Mention], int] = {}

    def add(self, document: int, side: int, assignment: Assignment | None) -> list[int] | None:
        """The numbers of the assignment's mention and, if it has one, of its antecedent."""
        if assignment is None:
            return None
        places = [(document, side, assignment.entity, m) for m in (assignment.mention, assignment.antecedent) if m]
        return [self._numbers.setdefault(place, len(self._numbers)) for place in places]

    def get(self, document: int, side: int, entity: int, mention: Mention) -> int | None:
        return self._numbers.get((document, side, entity, mention))


def write_page(errors: Sequence[Error], comparisons: Comparisons, each: int, stream: TextIO) -> None:
    numbers = {id: number for number, id in enumerate(comparisons, 1)}
    anchors, faults, listed = _Anchors(), defaultdict(list), []
    for error in errors:
        document, assignments = numbers[error.document.id], comparisons[error.document.id].assignments(error)
        sides = [anchors.add(document, side, assignment) for side, assignment in enumerate(assignments)]
        own = sides[side_of(error)]
        assert own is not None, "an error's mention is on its own side"
        faults[own[0]].append(error.kind.replace(" ", "-"))
        listed.append([error.kind, error.type, error.distance, document, *sides])
    page = templates().get_template("errors.html")
    stream.writelines(
        page.generate(
            title="Errors",
            kinds=KINDS,
            sides=SIDES,
            errors=errors,
            comparisons=comparisons,
            tables=tables(errors),
            by_document=Counter((error.document.id, error.kind) for error in errors),
            groups=examples(errors, each),
            excerpt=excerpt,
            views=map(_view, comparisons.values()),
            anchors=anchors,
            faults=dict(faults),
            listed=listed,
        )
    )


def _view(comparison: Comparison) -> dict[str, Any]:
    """Both sides are cut at the same places, so each row holds the same words twice."""
    document = as_shown(comparison.document)
    mentions = [span for side in comparison.sides for _, span in side.marked if isinstance(span, Mention)]
    rows = paragraphs(document, ROW_SIZE, mentions)
    sides = [contents(document.text, rows, side.marked) for side in comparison.sides]
    return {"document": document, "blocks": blocks(rows), "sides": sides}
