"""spaCy's parse, and what the papers' features read from it. Past `parser`, all works on a `Parse`, without spaCy.

Stored weights depend on these rules, so none may change: see "Decisions" in docs/architecture.md.
"""

PIPELINE = "en_core_web_sm"
