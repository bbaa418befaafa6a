"""The words that decide how an English name is shortened, and where it can stand for a pronoun."""

from corefnn.text.english import FEMALE_TITLES, MALE_TITLES, TITLES, _words

COURTESY_TITLES = MALE_TITLES | FEMALE_TITLES | _words("dr doctor st saint pope emperor empress")
"""These stay with a name, where an office such as "Prime Minister" goes."""
OFFICES = TITLES - COURTESY_TITLES | _words("ceo cfo cto mp rep chair chief head pres spokesperson")
NAME_PARTICLES = _words("de del della der den di da du des dos la le van von bin ibn al el ben ter")
NAME_SUFFIXES = _words("jr sr ii iii iv")

ARTICLES = _words("a an")
FOCUS_WORDS = _words("even only just also especially particularly and but or")
QUANTITY_WORDS = ARTICLES | _words(
    "another one some several many most few all such more fewer than about around over nearly almost approximately "
    "roughly at least up to so too very half"
)
QUANTITY_NOUNS = _words("lot lots plenty number couple dozens hundreds thousands millions majority percent %")
"""With "of" after them they only count: "a lot of people" are people."""
NON_REFERRING = _words(
    "no none neither nobody nothing every everybody everyone everything each either any anybody anyone anything "
    "somebody someone something what whatever whoever which whichever whose how others not few most"
)
"""A phrase that begins with one of these picks out nothing that could be named."""

TAIL_OPENERS = _words("that because if while as like unlike than since after before until")
"""What follows one of these is no part of a name."""

COLLECTIVES = _words("group pair class side majority")
SUBJECTS_OF_PLURAL_VERBS = _words("i we you they")
SINGULAR_VERBS = {"are": "is", "am": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
SINGULAR_PRONOUNS = {
    form: forms.split()[0]
    for forms in ("he him his himself", "she her hers herself", "it its itself")
    for form in forms.split()
}
SPEAKER_PRONOUNS = _words("i me my mine myself")

AUXILIARIES = _words("is are was were do does did has have had can ca could will wo would should must ai")
LINKING_VERBS = _words("is 's was be been being seems seemed appears appeared becomes became remains")
WEATHER_VERBS = _words("rains rained raining snows snowed snowing drizzling hailing")
SEEMING_VERBS = _words("seems seemed appears appeared follows happens happened turns turned looks looked sounds")
CLAUSE_OPENERS = _words("that whether how why")
RAISING_ADJECTIVES = _words("able unable likely unlikely ready due free sure certain set about willing slow quick")
"""In "it is able to read files", unlike "it is easy to read files", *it* refers to something."""
HONORIFICS = _words("majesty highness excellency holiness honour honor grace lordship ladyship eminence worship")
