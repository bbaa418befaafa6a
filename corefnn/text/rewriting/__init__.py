"""Names entities, and rewrites a text with those names in place of pronouns."""

from corefnn.text.rewriting.confidence import CAREFUL_CONFIDENCE
from corefnn.text.rewriting.edits import Edit, apply_edits
from corefnn.text.rewriting.names import Links
from corefnn.text.rewriting.naming import Wordings, aliases, commonest_pronouns, entity_name, name_of
from corefnn.text.rewriting.options import Choice, Options
from corefnn.text.rewriting.rewriter import Rewriter

__all__ = [
    "CAREFUL_CONFIDENCE",
    "Choice",
    "Edit",
    "Links",
    "Options",
    "Rewriter",
    "Wordings",
    "aliases",
    "apply_edits",
    "commonest_pronouns",
    "entity_name",
    "name_of",
]
