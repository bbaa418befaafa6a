"""An error analysis as a table with examples, or as a page that sets the key beside the response."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TextIO

from corefnn.document import Document, Mention
from corefnn.metrics.analysis import DISTANCES, KINDS, TYPES, Error
from corefnn.views.page import templates, view
from corefnn.views.roster import displayable, phrase
from corefnn.views.scores import columns

_CONTEXT = 40


def tables(errors: Sequence[Error]) -> list[list[list[str]]]:
    """By the mention's type, and for links by the distance to the antecedent."""
    counts = Counter((error.kind, group) for error in errors for group in (error.type, error.distance))

    def table(title: str, kinds: list[str], groups: Sequence[str]) -> list[list[str]]:
        rows = [[kind, *(counts[kind, group] for group in groups)] for kind in kinds]
        return [[title, *groups, "all"], *([str(cell) for cell in (*row, sum(row[1:]))] for row in rows)]  # type: ignore[arg-type]

    return [table("By type", list(KINDS), TYPES), table("By distance", list(KINDS)[2:], DISTANCES)]


def examples(errors: Sequence[Error], each: int) -> list[dict[str, Any]]:
    """For each kind and type, errors spread evenly over the corpus."""
    groups = []
    for kind in KINDS:
        for type in TYPES:
            found = [error for error in errors if (error.kind, error.type) == (kind, type)]
            shown = [
                {
                    "id": phrase(e.document.id),
                    "places": [_in_context(e.document, m) for m in (e.antecedent, e.mention) if m],
                }
                for e in found[:: max(len(found) // each, 1)][:each]
            ]
            groups += [{"title": f"{kind}: {type} ({len(found)})", "shown": shown}] if found else []
    return groups


def _in_context(document: Document, mention: Mention) -> tuple[str, str, str]:
    text = document.text
    before, after = (text[max(mention.start - _CONTEXT, 0) : mention.start], text[mention.end : mention.end + _CONTEXT])
    before, after = (displayable(side).replace("\n", " ").replace("\t", " ") for side in (before, after))
    return before, phrase(text[mention.start : mention.end]), after


def write_table(errors: Sequence[Error], each: int, stream: TextIO) -> None:
    stream.writelines(columns(table) + "\n" for table in tables(errors))
    stream.writelines(f"{kind}: {meaning}\n" for kind, meaning in KINDS.items())
    for group in examples(errors, each):
        stream.write(f"\n{group['title']}\n")
        for example in group["shown"]:
            stream.write(f"  {example['id']}\n")
            stream.writelines(f"    {before}[{words}]{after}\n" for before, words, after in example["places"])


def write_page(errors: Sequence[Error], pairs: Sequence[tuple[Document, Document]], each: int, stream: TextIO) -> None:
    views = (
        view(replace(key, id=f"{side}: {key.id}", entities=document.entities))
        for key, response in pairs
        for side, document in (("Key", key), ("Response", response))
    )
    page = templates().get_template("errors.html")
    stream.writelines(page.generate(tables=tables(errors), kinds=KINDS, groups=examples(errors, each), views=views))
