"""Documents as people read them: marked text, a page, a table of characters and a network of them."""

from collections.abc import Callable, Iterable
from typing import TextIO

from corefnn.document import Document
from corefnn.views.characters import write_characters
from corefnn.views.marked_text import write_text
from corefnn.views.network import write_network
from corefnn.views.page import html_fragment, write_html

__all__ = ["html_fragment", "write_characters", "write_html", "write_network", "write_text"]

WRITERS: dict[str, Callable[[Iterable[Document], TextIO], None]] = {
    "marked": write_text,
    "html": write_html,
    "characters": write_characters,
    "network": write_network,
}
"""The views by the names that ``convert --to`` takes. For ``resolve``, marked text is ``--to text``."""

EXTENSIONS = {".html": "html", ".htm": "html", ".graphml": "network"}
"""The views that an output's extension chooses."""
