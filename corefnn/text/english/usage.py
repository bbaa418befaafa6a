"""The words that decide how an English name is shortened, and where it can stand for a pronoun."""

from corefnn.text.english import FEMALE_TITLES, MALE_TITLES, TITLES, _words

COURTESY_TITLES = MALE_TITLES | FEMALE_TITLES | _words("dr doctor st saint pope emperor empress")
"""These stay with a name, where an office such as "Prime Minister" goes."""
OFFICES = TITLES - COURTESY_TITLES | _words("ceo cfo cto mp rep chair chief head pres spokesperson")
NAME_PARTICLES = _words("de del della der den di da du des dos la le van von bin ibn al el ben ter")
NAME_SUFFIXES = _words("jr sr ii iii iv")

ARTICLES = _words("a an")
FOCUS_WORDS = _words("even only just also especially particularly and but or dear")
QUANTITY_WORDS = ARTICLES | _words(
    "another one some several many most few all such more fewer than about around over nearly almost approximately "
    "roughly at least up to so too very half"
)
QUANTITY_NOUNS = _words(
    "lot lots plenty number couple bunch handful ton tons loads dozens hundreds thousands millions majority percent %"
)
"""With "of" after them they only count: "a lot of people" are people."""
FORMS_OF_ADDRESS = _words("sir madam madame ma'am mister miss monsieur")
"""Alone, they are said to someone and name nobody."""
DISTRIBUTIVES = _words("each every everybody everyone")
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
POSSESSIVE_DETERMINERS = _words("my your his her its our their")
SPEAKER_PRONOUNS = _words("i me my mine myself")
ADDRESSEE_PRONOUNS = _words("you your yours yourself")

AUXILIARIES = _words("is are was were do does did has have had can ca could will wo would should must ai")
LINKING_VERBS = _words("is 's was be been being seems seemed appears appeared becomes became remains")
WEATHER_VERBS = _words("rains rained raining snows snowed snowing drizzling hailing")
SEEMING_VERBS = _words("seems seemed appears appeared follows happens happened turns turned looks looked sounds")
CLAUSE_OPENERS = _words("that whether how why")
RAISING_ADJECTIVES = _words("able unable likely unlikely ready due free sure certain set about willing slow quick")
"""In "it is able to read files", unlike "it is easy to read files", *it* refers to something."""
HONORIFICS = _words("majesty highness excellency holiness honour honor grace lordship ladyship eminence worship")

UNISEX_NAMES = _words(
    "adrian alex alexis ali andrea andy angel ari ash ashley avery bailey billie blair blake bo bobby cameron camille "
    "carey casey charlie chris claude cody corey dakota dale dana daniele dominique drew dylan eden eli elliot emerson "
    "emery finley fran frankie gabriele hayden jackie jamie jan jean jesse jessie jo jody jordan jules kai kelly kerry "
    "kim kiran lauren lee leslie lindsay logan lou mel michele morgan nicola nikita noa parker pat quinn reese rene "
    "riley robin rory rowan sam sandy sasha shannon shawn sidney simone skyler stacy sydney taylor terry toni tracy val"
)
"""The table of first names gives each of these its commoner gender, which is too weak to overrule a pronoun."""

TAKE_OBJECT_AND_COMPLEMENT = _words(
    "allow allows allowed allowing ask asks asked asking assign assigns assigned assigning award awards awarded "
    "bake bakes baked baking book booked bring brings brought bringing build builds built buy buys bought buying "
    "call calls called calling cause causes caused causing charge charges charged charging consider considers "
    "considered cook cooks cooked cooking cost costs costing deal dealt deny denies denied denying do does did done "
    "earn earns earned earning elect elected appoint appointed email emails emailed emailing fax faxed feed feeds fed "
    "feeding feel feels felt fetch fetches fetched find finds found fine fined fix fixed forward forwarded get gets "
    "got gotten getting give gives gave given giving grant grants granted granting guarantee guaranteed hand hands "
    "handed handing hear hears heard hearing help helps helped helping issue issues issued keep keeps kept keeping "
    "leave leaves left leaving lend lends lent lending let lets letting loan loans loaned mail mails mailed make "
    "makes made making name names named notice noticed offer offers offered offering order orders ordered owe owes "
    "owed owing pass passes passed passing pay pays paid paying pour pours poured prescribe prescribes prescribed "
    "promise promises promised promising read reads reading refund refunded refuse refused save saves saved saving "
    "see sees saw seen seeing sell sells sold selling send sends sent sending serve serves served serving show shows "
    "showed shown showing sing sings sang slip slipped spare spares spared take takes took taken taking teach "
    "teaches taught teaching tell tells told telling text texts texted throw throws threw toss tossed watch watches "
    "watched watching win wins won wish wishes wished wishing write writes wrote written writing bid bade drove"
)
"""After one of these, "her" may be the object whatever follows it: "gave her money", "saw her dance"."""
TIME_WORDS = _words("today tonight tomorrow yesterday monday tuesday wednesday thursday friday saturday sunday")
PARTITIVES = QUANTITY_NOUNS | _words("none many few several most much half rest one")
SUBORDINATORS = _words("that because if while when as since after before until although though whether so once unless")

BOUND_NOUNS = _words("own utmost damnedest entirety teens twenties thirties forties fifties sixties seventies eighties")
"""The possessive before one of these can only be a pronoun."""
BOUND_PHRASES = {
    noun: _words(before)
    for noun, before in {
        "way": "on make makes made making find finds found finding lose loses lost losing work works worked working "
        "fight fights fought push pushed force forced pick picked wend wended get gets got getting have has had "
        "talk talked pay paid of feel felt claw clawed buy bought know knows knew go goes went",
        "best": "at do does did done doing try tries tried trying look looks looked",
        "worst": "at do does did done",
        "hardest": "try tries tried trying",
        "part": "for do does did done doing",
        "mind": "change changes changed changing up lose loses lost losing speak speaks spoke of",
        "temper": "lose loses lost losing keep keeps kept",
        "cool": "lose loses lost losing keep keeps kept",
        "breath": "hold holds held holding catch catches caught catching under",
        "time": "take takes took taken taking bide bides bided biding",
        "toll": "take takes took taken taking",
        "leave": "take takes took taken taking",
        "course": "run runs ran running",
        "ground": "stand stands stood standing hold holds held",
        "tongue": "hold holds held bite bites bit",
        "feet": "on to drag drags dragged dragging",
    }.items()
}
"""The same after one of the words given for the noun: "on her way", "took its toll"."""
IT_IDIOMS = frozenset(
    {
        *(f"{word} it" for word in _words("damn darn dang worth")),
        *(f"{verb} it easy" for verb in _words("take takes took taking")),
        *(
            f"{verb} it {after}"
            for verb in _words("make makes made making")
            for after in _words(". , ! ? to home back through")
        ),
        *(f"{verb} it a" for verb in _words("call calls called")),
        *("as it were", "as it happens", "as it stands", "it depends .", "it depends ,", "face it ,"),
    }
)
"""Runs of two or three words in which *it* refers to nothing."""
REPORTED_VERBS = _words(
    "instructed said stated described explained mentioned suggested recommended noted shown written reported advised"
)
"""As in "as it was explained"."""
YOU_IDIOMS = frozenset({"thank you", "you know", "you see", "i mean", "mind you", "bless you", "you bet", "excuse me"})

PERFECT_PARTICIPLES = _words(
    "been got gotten had agreed appeared arrived become begun come continued decided died disappeared emerged failed "
    "fallen grown happened learned learnt lived managed occurred promised refused remained risen seemed started stayed "
    "stood stopped struggled succeeded tried wanted worked lasted helped changed improved increased"
)
"""Before one of these, "'s" is "has" even with no object."""
NAMING_PARTICIPLES = _words("called named considered deemed titled entitled labelled labeled rated dubbed priced")
"""Before one of these, "'s" is "is" even with a noun phrase after it."""
TENSELESS_VERBS = _words(
    "put set cut hit let read cost hurt shut quit bet bid spread split beat cast be got gotta wanna gonna gon wan ai "
    "better no"
)
"""Tagged as a present tense, these may be a past one, or have no form for a singular subject."""
AGREEING_REFLEXIVES = _words("themselves ourselves yourselves myself yourself")
"""None of these can follow a singular name as its subject."""
UNMARKED_PLURALS = _words("people police cattle personnel folk clergy")
