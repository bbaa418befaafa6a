"""How many of a novel's links change when only its line ends do, against the same text with a paragraph to a line.

A link joins a mention to the one before it in its entity. It has changed if the other layout lacks it.
With "nothing between", neither blank lines nor indents show where the paragraphs start.
"""

import re
import textwrap
from collections.abc import Callable
from functools import partial
from itertools import accumulate, pairwise

from common import NOVEL, options, table

import corefnn
from corefnn.text.paragraphs import paragraph_starts

_SENTENCE_END = re.compile(r"""(?<!\bMr)(?<!\bMrs)([.!?]["”’]?) (?=["“‘]?[A-Z])""")


def wrapped(paragraphs: list[str], width: int, indent: str = "", between: str = "\n\n") -> str:
    fill = partial(textwrap.fill, width=width, initial_indent=indent, break_long_words=False, break_on_hyphens=False)
    return between.join(map(fill, paragraphs))


def by_sentence(paragraphs: list[str], between: str = "\n\n") -> str:
    return _SENTENCE_END.sub("\\1\n", between.join(paragraphs))


LAYOUTS: dict[str, Callable[[list[str]], str]] = {
    **{f"{width} columns": partial(wrapped, width=width) for width in (20, 35, 72, 132, 250)},
    "a sentence to a line": by_sentence,
    "72 columns, CR CR LF": lambda paragraphs: wrapped(paragraphs, 72).replace("\n", "\r\r\n"),
    "72 columns, indented, no blank lines": partial(wrapped, width=72, indent="    ", between="\n"),
    "a paragraph to a line, no blank lines": "\n".join,
    **{f"{width} columns, nothing between": partial(wrapped, width=width, between="\n") for width in (35, 72, 132)},
    "a sentence to a line, nothing between": partial(by_sentence, between="\n"),
}


def places(text: str) -> list[int]:
    """For each character, how many before it aren't white space. That is the same in every layout."""
    return [0, *accumulate(not character.isspace() for character in text)]


def links(resolver: corefnn.Resolver, text: str) -> set[tuple[int, ...]]:
    place = places(text)
    pairs = (pair for entity in resolver(text).entities for pair in pairwise(entity.mentions))
    return {(place[first.start], place[first.end], place[second.start], place[second.end]) for first, second in pairs}


def starts(text: str) -> set[int]:
    place = places(text)
    return {place[start] for start in paragraph_starts(text)}


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--words", type=int, default=10_000, help="how much of the novel to read")
    parser.add_argument("--skip", type=int, default=10_000, help="how many words come before that")
    args = parser.parse_args()
    novel = [" ".join(block.split()) for block in re.split(r"\n\s*\n", (args.data / NOVEL).read_text("utf-8"))]
    ends = accumulate(len(paragraph.split()) for paragraph in novel)
    paragraphs = [each for each, end in zip(novel, ends, strict=True) if args.skip < end <= args.skip + args.words]
    resolver, tidy = corefnn.load(args.model, device="cpu"), "\n\n".join(paragraphs)
    expected, rows = links(resolver, tidy), []
    for name, lay_out in LAYOUTS.items():
        text = lay_out(paragraphs)
        changed = len(expected - links(resolver, text)) / len(expected)
        rows.append((name, len(starts(text) ^ starts(tidy)), f"{changed:.1%}"))
    print(
        table(("Layout", f"Wrong starts, of {len(paragraphs)} paragraphs", f"Changed, of {len(expected)} links"), rows)
    )


if __name__ == "__main__":
    main()
