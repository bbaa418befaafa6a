"""spaCy's parse, and what the papers' features read from it. Past `parser`, all works on a `Parse`, without spaCy.

Quotations, speakers' labels, names' genders and the spacing of given tokens are read here by rules of their own. Stored
weights were trained on these, so the shared rules in `discourse` and `text` can't replace them.
"""

PIPELINE = "en_core_web_sm"
