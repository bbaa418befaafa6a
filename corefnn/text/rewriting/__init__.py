"""Names entities, and rewrites a text with those names in place of pronouns."""

from corefnn.text.rewriting.edits import Edit, apply_edits
from corefnn.text.rewriting.naming import Wordings, aliases, commonest_pronouns, entity_name, name_of
from corefnn.text.rewriting.rewriter import CAREFUL_CONFIDENCE, Rewriter

__all__ = [
    "CAREFUL_CONFIDENCE",
    "Edit",
    "Rewriter",
    "Wordings",
    "aliases",
    "apply_edits",
    "commonest_pronouns",
    "entity_name",
    "name_of",
]
