"""What the network's classifiers choose among. A weight's meaning is its place here, so never reorder them."""

TAGS = (
    *("", "NN", "NNS", "NNP", "NNPS", "PRP", "PRP$", "WP", "WP$", "WDT", "WRB", "EX", "DT", "PDT", "POS", "CD"),
    *("JJ", "JJR", "JJS", "RB", "RBR", "RBS", "RP", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "IN", "TO"),
    *("CC", "UH", "FW", "LS", "SYM", "$", ",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH"),
)
"""Penn Treebank tags; the first stands for any other."""

RELATIONS = (
    *("", "root", "nsubj", "obj", "iobj", "obl", "nmod", "nmod:poss", "nmod:desc", "appos", "vocative", "expl"),
    *("conj", "cc", "compound", "flat", "amod", "nummod", "det", "case", "acl", "advcl", "ccomp", "xcomp"),
    *("parataxis", "advmod", "aux", "cop", "mark", "discourse", "punct"),
)
"""Universal Dependencies' relations of a word to its governor."""

TYPES = ("abstract", "person", "organization", "place", "object", "event", "time", "animal", "plant", "substance")
"""GUM's types of entity."""
