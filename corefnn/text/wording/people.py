"""Finds a person's own name among the offices and descriptions before it."""

from corefnn.text import english
from corefnn.text.english import penn, usage
from corefnn.text.grammar import Gender, SemanticClass
from corefnn.text.wording.phrases import Tagged


def personal_name(text: Tagged, start: int, last: int) -> tuple[int, str]:
    """Where the name that ends at the token ``last`` starts, and the normal form of its title.

    "Finnish Prime Minister Aino Korpela" is "Aino Korpela", but "Mrs. Hale" and "President Korpela" are whole.
    """
    first = _first_capitalized(text, start, last)
    if first is None or (first == last and _is_role(text, last)):
        return start, ""
    titles = [token for token in range(first, last) if _is_title(text, token, first, last)]
    if not titles:
        after_article = first == start + 1 and text.tags[start] == "DT"
        is_description = text.tags[start] in ("DT", "PRP$") and _is_role(text, last) and not _is_first_name(text, first)
        return (start if after_article or is_description else first), ""
    title = titles[-1]
    form = text.form(title)
    if text.tags[start] in ("DT", "PRP$") and _is_role(text, last) and title == last - 1:
        return start, ""  # "the Deputy Mayor"
    if form in usage.COURTESY_TITLES or (title == first and title == last - 1):
        return title, form
    given = next((token for token in range(title + 1, last) if _is_first_name(text, token)), title + 1)
    return given if last - title > 2 else title + 1, form


def _first_capitalized(text: Tagged, start: int, last: int) -> int | None:
    """The first of the capitalized words that end at ``last``, with particles such as "van"."""
    first = None
    for token in range(last, start - 1, -1):
        is_proper = text.tags[token] in penn.PROPER_NOUNS or token == last or not text.opens_sentence(token)
        is_particle = first is not None and text.words[token] in usage.NAME_PARTICLES
        if is_particle or (text.is_capitalized(token) and (is_proper or text.form(token) in english.TITLES)):
            first = token
        elif first is None or text.words[token] not in ("of", "the", "-", "."):
            break
    return first


def _is_title(text: Tagged, token: int, first: int, last: int) -> bool:
    if text.form(token + 1) in usage.NAME_SUFFIXES:
        return False
    if text.form(token + 1) in ("of", "the", "-"):  # "Secretary of State Ana Ruiz", but "the Duke of York"
        return _is_role(text, token) and any(_is_first_name(text, later) for later in range(token + 2, last))
    if text.form(token) in usage.OFFICES or (token == first and text.form(token) in usage.COURTESY_TITLES):
        return True
    # Many surnames are trades, as in "Mary Baker Eddy".
    after_own_name = any(_is_first_name(text, earlier) for earlier in range(first, token))
    is_named = text.form(token) in usage.COURTESY_TITLES or last - token > 1
    return _is_role(text, token) and is_named and (not after_own_name or _is_first_name(text, token + 1))


def _is_role(text: Tagged, token: int) -> bool:
    form = text.form(token)
    if form in usage.OFFICES or form in usage.COURTESY_TITLES:
        return True
    return english.noun(form).semantic_class == SemanticClass.PERSON and not _is_first_name(text, token)


def _is_first_name(text: Tagged, token: int) -> bool:
    return english.first_name_gender(text.form(token)) != Gender.UNKNOWN
