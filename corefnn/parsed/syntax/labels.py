"""The labels of spaCy's English pipelines. Their order is part of every checkpoint: only append."""

from corefnn.text.grammar import Role, SemanticClass


def _codes(labels: str) -> dict[str, int]:
    return {label: code for code, label in enumerate(labels.split(), start=1)}


TAGS = _codes(
    "$ '' , -LRB- -RRB- . : ADD AFX CC CD DT EX FW HYPH IN JJ JJR JJS LS MD NFP NN NNP NNPS NNS PDT POS PRP "
    "PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB XX ``"
)
RELATIONS = _codes(
    "ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj csubj "
    "csubjpass dative dep det dobj expl intj mark meta neg nmod npadvmod nsubj nsubjpass nummod oprd "
    "parataxis pcomp pobj poss preconj predet prep prt punct quantmod relcl xcomp"
)
ENTITY_LABELS = _codes(
    "CARDINAL DATE EVENT FAC GPE LANGUAGE LAW LOC MONEY NORP ORDINAL ORG PERCENT PERSON PRODUCT QUANTITY "
    "TIME WORK_OF_ART"
)

SUBJECTS = frozenset({"nsubj", "nsubjpass"})
ARGUMENTS = SUBJECTS | {"dobj", "pobj", "dative", "attr", "appos", "poss"}
MODIFIERS = frozenset({"amod", "compound", "nummod", "nmod"})
INSIDE_NOUN_PHRASE = MODIFIERS | {"poss", "appos", "conj", "prep", "pobj"}
ROLES = {
    **dict.fromkeys(SUBJECTS, Role.SUBJECT),
    **dict.fromkeys(MODIFIERS, Role.MODIFIER),
    "dobj": Role.OBJECT,
    "dative": Role.OBJECT,
    "pobj": Role.OBLIQUE,
    "poss": Role.POSSESSOR,
    "attr": Role.PREDICATE,
    "oprd": Role.PREDICATE,
    "appos": Role.APPOSITIVE,
    "conj": Role.CONJUNCT,
}
ENTITY_CLASSES = {
    **dict.fromkeys(("GPE", "LOC", "FAC"), SemanticClass.LOCATION),
    **dict.fromkeys(("PRODUCT", "WORK_OF_ART"), SemanticClass.OBJECT),
    **dict.fromkeys(("EVENT", "LAW", "LANGUAGE"), SemanticClass.OTHER),
    "PERSON": SemanticClass.PERSON,
    "ORG": SemanticClass.ORGANIZATION,
    "DATE": SemanticClass.DATE,
    "TIME": SemanticClass.TIME,
    "MONEY": SemanticClass.MONEY,
    "PERCENT": SemanticClass.PERCENT,
}
