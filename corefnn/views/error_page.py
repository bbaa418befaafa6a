"""An error analysis as a page, where each count and example leads to its place in the key and the response."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, TextIO

from corefnn.document import Mention
from corefnn.metrics.analysis import KINDS, Error
from corefnn.views.comparison import SIDES, Assignment, Comparison, side_of
from corefnn.views.error_report import Comparisons, examples, excerpt, tables
from corefnn.views.layout import blocks, contents, templates
from corefnn.views.paragraphs import as_shown, paragraphs

ROW_SIZE = 80
"""About a sentence, so that both sides of a row fit on a phone's screen at once."""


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
