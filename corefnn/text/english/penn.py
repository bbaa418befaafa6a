"""Groups of Penn Treebank part-of-speech tags."""

PROPER_NOUNS = frozenset({"NNP", "NNPS"})
PLURAL_NOUNS = frozenset({"NNS", "NNPS"})
NOUNS = PROPER_NOUNS | PLURAL_NOUNS | {"NN"}
PRONOUNS = frozenset({"PRP", "PRP$"})
PUNCTUATION = frozenset({"''", "``", ",", ".", ":", "-LRB-", "-RRB-", "HYPH", "NFP"})
OPENERS = frozenset({"``", "-LRB-"})
CLOSERS = frozenset({"''", "-RRB-"})
CONTENT_TAGS = NOUNS | {"JJ", "JJR", "JJS", "CD", "VBG", "VBN", "FW"}
ADJECTIVES = frozenset({"JJ", "JJR", "JJS"})
FINITE_VERBS = frozenset({"VBD", "VBP", "VBZ", "MD"})
PHRASE_STARTS = NOUNS | PRONOUNS | {"DT", "CD"}
"""What the object of a verb begins with."""
