"""The public name of `with_heads`, which gives mentions the heads that head matching needs."""

from corefnn.parsed.syntax import with_heads

__all__ = ["with_heads"]
