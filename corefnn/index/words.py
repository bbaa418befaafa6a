"""The words of English names of organizations, offices and places. All are in lower case, without stops."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


LEGAL_FORMS = {
    form: forms.split()[0]
    for forms in (
        "inc incorporated corp corporation llc lp llp",
        "ltd limited plc pty pte pvt",
        "ag se kgaa",
        "gmbh kg",
        "sa sas sarl sca",
        "nv",
        "bv",
        "spa srl",
        "ab",
        "asa as aps",
        "oyj oy abp",
        "kk",
        "bhd berhad",
        "oao pjsc ojsc jsc",
    )
    for form in forms.split()
}
"""Each form's family. News confuses the forms of one family, so only two families make two firms."""
GROUP_WORDS = _words("group holding holdings")
FIRM_ENDINGS = LEGAL_FORMS.keys() | GROUP_WORDS | _words("co company cos companies")
TRADES = _words(
    "aerospace air aircraft airline airlines airways associates athletica automobile automobiles automotive aviation "
    "bancorp bank banking beverages brands brewery brewing bros brothers business chemical chemicals coffee "
    "communication communications computer computers electric electronic electronics energy engineering "
    "enterprises entertainment financial food foods global hotels industrial industries insurance interactive "
    "international investments laboratories line lines logistics machines management manufacturing market markets "
    "materials media microsystems minerals mining motor motors network networks oil partners petroleum pharma "
    "pharmaceutical pharmaceuticals platforms products railway railways resorts resources restaurants robotics "
    "sciences semiconductor semiconductors shipping software solutions sons steel stores supermarkets systems "
    "technologies technology telecom telecommunications therapeutics wholesale worldwide"
)
"""What the short name of a firm leaves out: Ford Motor, Cisco Systems."""
KINDS = _words("average com composite index magazine newspaper")
"""What the short names of other things leave out: Amazon.com, FTSE 100 Index."""
UNITS = _words(
    "arm asset capital credit division finance foundation fund labs leasing research securities services studios "
    "subsidiary unit ventures"
)
"""What makes the name of a part of a firm from the firm's."""
BODIES = _words(
    "administration agency airport army assembly association authority board bureau cabinet center church club college "
    "commission committee congress council court department exchange federation force government hospital house "
    "institute ministry navy office organization parliament party police school senate service society treasury union "
    "university"
)
"""Of which each country or town has its own."""
FIRM_NOUNS = _words(
    "airline automaker bank brewer business carmaker carrier chain company conglomerate corporation firm giant group "
    "insurer lender maker manufacturer operator retailer startup subsidiary"
)
PLACE_NOUNS = _words(
    "capital city country county island kingdom lake nation province rainforest region river state town village"
)
OFFICES = _words(
    "actor actress administrator adviser ambassador analyst attorney boss ceo cfo chair chairman chairperson "
    "chairwoman chancellor chief coach commander commissioner congressman congresswoman constable coo coroner "
    "correspondent cto deputy det detective director economist editor executive founder head inspector leader manager "
    "mp officer pope premier prosecutor rep representative sheriff speaker spokesman spokesperson spokeswoman "
    "superintendent treasurer vp"
)
"""Like titles, they come before a person's name."""
LINKS = _words("& and at de del della der des di du en et for in la of on the to und upon v van von y")
"""The lower-case words inside names."""
AMERICAN_SPELLINGS = {
    "centre": "center",
    "defence": "defense",
    "harbour": "harbor",
    "labour": "labor",
    "organisation": "organization",
    "programme": "program",
    "dept": "department",
    "intl": "international",
    "bros": "brothers",
    "saint": "st",
    "mount": "mt",
}
"""And usual abbreviations."""
COMMON_WORDS = _words(
    "about according across added after again against ago all almost already also although among and announced "
    "another any are around back based because become been before being between big billion both but called came can "
    "cent come company could day days did does down during each earlier early end even expected few first five "
    "following for former found four friday from get going good had has have her here him his how however include "
    "including into its just known last late later least less like long made major make many may might million monday "
    "month months more most much must near new news next not now number off officials old one only other our out over "
    "own part people per percent plans put recent report reported said same saturday say says second see set several "
    "she should since six some statement still such sunday take than that the their them then there these they third "
    "this those three through thursday time today told too took tuesday two under until use used very was way "
    "wednesday week weeks well went were what when where which while who whose will with within without work world "
    "would year years yesterday yet you your"
)
"""They say nothing of a text's subject."""


def _entries(text: str) -> list[list[str]]:
    return [entry.replace("_", " ").split("/") for entry in text.split()]


_COUNTRIES = _entries(
    "united_states/us/usa/united_states_of_america/america united_kingdom/uk/britain/great_britain "
    "china/prc/people_s_republic_of_china russia/russian_federation soviet_union/ussr netherlands/holland "
    "united_arab_emirates/uae south_korea/republic_of_korea north_korea/dprk czech_republic/czechia myanmar/burma "
    "ireland/republic_of_ireland new_zealand/nz turkey/turkiye ivory_coast/cote_d_ivoire bosnia_and_herzegovina/bosnia "
    "afghanistan albania algeria angola argentina armenia australia austria azerbaijan bahrain bangladesh belarus "
    "belgium bolivia botswana brazil bulgaria cambodia cameroon canada chile colombia congo costa_rica croatia cuba "
    "cyprus denmark ecuador egypt estonia ethiopia fiji finland france germany ghana greece guatemala haiti honduras "
    "hong_kong hungary iceland india indonesia iran iraq israel italy jamaica japan jordan kazakhstan kenya kuwait "
    "laos latvia lebanon liberia libya lithuania luxembourg malaysia mali malta mexico mongolia morocco mozambique "
    "namibia nepal nicaragua niger nigeria norway oman pakistan panama papua_new_guinea paraguay peru philippines "
    "poland portugal qatar romania rwanda saudi_arabia senegal serbia singapore slovakia slovenia somalia south_africa "
    "spain sri_lanka sudan sweden switzerland syria taiwan tanzania thailand trinidad_and_tobago tunisia uganda "
    "ukraine uruguay uzbekistan venezuela vietnam yemen zambia zimbabwe"
)
_REGIONS = {
    "united states": _entries(
        "alabama/ala alaska arizona/ariz arkansas california/calif colorado/colo connecticut/conn delaware florida/fla "
        "georgia hawaii idaho illinois indiana iowa kansas kentucky louisiana maine maryland massachusetts "
        "michigan/mich minnesota/minn mississippi missouri montana nebraska nevada/nev new_hampshire new_jersey/nj "
        "new_mexico new_york/ny/new_york_city/nyc north_carolina north_dakota ohio oklahoma/okla oregon pennsylvania "
        "rhode_island south_carolina south_dakota tennessee/tenn texas utah vermont virginia washington west_virginia "
        "wisconsin wyoming"
    ),
    "united kingdom": _entries("england scotland wales northern_ireland"),
    "canada": _entries("alberta british_columbia manitoba new_brunswick nova_scotia ontario quebec saskatchewan"),
    "australia": _entries("new_south_wales/nsw queensland south_australia tasmania victoria western_australia"),
}
_CONTINENTS = _entries(
    "africa americas asia asia_pacific europe latin_america middle_east north_america pacific south_america"
)
COUNTRY_OF = {names[0]: names[0] for names in _COUNTRIES} | {
    names[0]: country for country, regions in _REGIONS.items() for names in regions
}
"""For a country, and for a state or province."""
PLACES = {
    name: names[0]
    for names in (*_COUNTRIES, *(names for regions in _REGIONS.values() for names in regions), *_CONTINENTS)
    for name in names
}
"""The usual name of a country, state, province or continent, by each of its names."""
WELL_KNOWN = PLACES | {"eu": "european union", "un": "united nations"}
NATIONALITIES = _words(
    "african american anglo-dutch arab argentine asian australian austrian belgian brazilian british bulgarian "
    "canadian chilean chinese colombian czech danish dutch egyptian english european finnish french german greek "
    "hungarian indian indonesian iranian iraqi irish israeli italian japanese kenyan korean malaysian mexican nigerian "
    "norwegian pakistani polish portuguese romanian russian saudi scottish somali spanish swedish swiss taiwanese thai "
    "turkish ukrainian welsh afghan aussie icelandic philippine singaporean syrian venezuelan vietnamese"
)
