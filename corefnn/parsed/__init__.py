"""The parsed engine: the papers' models, on spaCy's parse."""
