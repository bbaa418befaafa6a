"""Markdown tables, and the marked sections of a page that a reproduction fills in."""

import re
from collections.abc import Iterable, Mapping, Sequence

from corefnn.support.files import printable

_SECTION = re.compile(r"(<!-- reproduce: (\w+) -->)\r?\n.*?(<!-- end -->)", re.DOTALL)


def table(header: Sequence[str], rows: Iterable[Sequence[str]], *, numeric: bool = True) -> str:
    head, *body = (f"| {' | '.join(printable(cell).replace('|', ' ') for cell in row)} |" for row in (header, *rows))
    return "\n".join([head, "|---|" + ("--:|" if numeric else "---|") * (len(header) - 1), *body])


def has_sections(page: str) -> bool:
    return bool(_SECTION.search(page))


def fill_sections(page: str, sections: Mapping[str, str]) -> str:
    """Put each section between the page's ``<!-- reproduce: NAME -->`` and the next ``<!-- end -->``."""

    def filled(match: re.Match[str]) -> str:
        start, name, end = match.groups()
        return f"{start}\n\n{sections[name]}\n\n{end}" if name in sections else match[0]

    return _SECTION.sub(filled, page)
