"""Documents as people read them: marked text for a terminal, and a page for a browser or a notebook."""

from corefnn.views.page import html_fragment, write_html
from corefnn.views.text import write_text

__all__ = ["html_fragment", "write_html", "write_text"]
