"""Groups of Penn Treebank part-of-speech tags."""

PROPER_NOUNS = frozenset({"NNP", "NNPS"})
PLURAL_NOUNS = frozenset({"NNS", "NNPS"})
NOUNS = PROPER_NOUNS | PLURAL_NOUNS | {"NN"}
PRONOUNS = frozenset({"PRP", "PRP$"})
PUNCTUATION = frozenset({"''", "``", ",", ".", ":", "-LRB-", "-RRB-", "HYPH", "NFP"})
OPENERS = frozenset({"``", "-LRB-"})
CLOSERS = frozenset({"''", "-RRB-"})
ASIDE_STARTS = frozenset({",", ":", "-LRB-", "WDT", "WP", "WP$", "WRB"})
CONTENT_TAGS = NOUNS | {"JJ", "JJR", "JJS", "CD", "VBG", "VBN", "FW"}
