"""Makes the table that decoders read, in which names, characters and speakers are numbers."""

from collections.abc import Iterator, Sequence
from functools import partial

from corefnn.discourse import TaggedText
from corefnn.discourse.characters import find_characters, with_male_surnames
from corefnn.discourse.profiles import Profile
from corefnn.discourse.speakers import find_participants, speaker_labels
from corefnn.discourse.words import MentionWords
from corefnn.scores import NARRATOR, UNNAMED, LinkScores, MentionInfo, MentionTable
from corefnn.text.english.people import likeness
from corefnn.text.grammar import Gender, Kind, Likeness, Number
from corefnn.text.names import Name

_FAR = 200
"""In mentions. The engine can't judge a namesake who lies farther back."""
_LASTING = ("place", "organization")
"""Unlike "Monday", their names keep their meaning."""
_SPOUSES = {"mr": ("mrs", "wife"), "mrs": ("mr", "husband")}
_ASIDES = frozenset({"appos", "compound", "nmod:desc", "vocative"})
_OBJECTS = frozenset({"obj", "iobj", "obl", "dobj", "dative"})
_ACTORS = frozenset({"person", "organization"})


def mention_table(text: TaggedText, profiles: Sequence[Profile], links: LinkScores) -> MentionTable:
    profiles = with_male_surnames(profiles, links)
    names = sorted({profile.name for profile in profiles if profile.name})
    name_numbers: dict[Name | None, int] = {name: number for number, name in enumerate(names)}
    characters = find_characters(profiles, links)
    character_numbers = {character: number for number, character in enumerate(dict.fromkeys(characters.values()))}
    speakers = {label: number for number, label in enumerate(speaker_labels(text))}
    speakers[""] = UNNAMED if speakers else NARRATOR
    declared = {label: number for number, label in enumerate(dict.fromkeys(own.same_as for own in profiles)) if label}

    rows, words_of = [], MentionWords(text)
    columns = zip(
        profiles,
        find_participants(text, profiles),
        _far_namesakes(text, profiles),
        _subjects(text, profiles),
        strict=True,
    )
    for mention, (profile, participant, namesakes, subject) in enumerate(columns):
        phrase, is_quoted = profile.phrase, text.quoted[profile.head]
        character = characters.get(profile.name) if profile.name else None
        is_speaker, is_addressee = profile.is_speaker, profile.is_addressee
        rows.append(
            MentionInfo(
                start=phrase.start,
                end=phrase.end,
                sentence=text.sentences[phrase.start],
                kind=phrase.kind,
                person=phrase.person,
                number=profile.number,
                gender=profile.gender,
                is_declared=profile.is_declared,
                is_epicene=profile.is_epicene,
                type=profile.type,
                is_subject=profile.relation.startswith("nsubj"),
                subject=subject,
                is_reflexive=phrase.reflexive,
                is_possessive=phrase.possessive,
                owner=_owner(profiles, mention),
                relative=profile.relative,
                actors=_actors(profile),
                name=name_numbers.get(profile.name),
                same_as=declared.get(profile.same_as),
                namesakes=namesakes,
                character=character_numbers[character] if character else None,
                character_gender=character.gender if character else Gender.UNKNOWN,
                speaker=None if is_quoted else speakers[text.speakers[phrase.start]],
                is_speaker=is_speaker,
                is_addressee=is_addressee,
                is_quoted_deictic=is_quoted and (is_speaker or is_addressee),
                participant=speakers[participant] if participant else None,
                **words_of(mention, profile),
            )
        )
    spouses = {
        name_numbers[name]: (name_numbers[spouse], _SPOUSES[name.title][1])
        for name in names
        if name.title in _SPOUSES and (spouse := Name(_SPOUSES[name.title][0], name.words)) in name_numbers
    }
    return MentionTable(rows, partial(_likeness, names), spouses)


def _likeness(names: Sequence[Name], first: int, second: int) -> Likeness:
    return likeness(names[first], names[second])


def _owner(profiles: Sequence[Profile], mention: int) -> int | None:
    if mention + 1 == len(profiles):
        return None
    outer, inner = profiles[mention].phrase, profiles[mention + 1].phrase
    return mention + 1 if inner.possessive and inner.start == outer.start and inner.end <= outer.head else None


def _subjects(text: TaggedText, profiles: Sequence[Profile]) -> Iterator[int | None]:
    """For each object or possessive, the last subject of its sentence: with no tree, that stands for its clause's."""
    last, sentence = None, -1
    for mention, profile in enumerate(profiles):
        is_in_clause = text.sentences[profile.head] == sentence
        yield last if is_in_clause and (profile.relation in _OBJECTS or profile.phrase.possessive) else None
        if profile.relation.startswith("nsubj"):
            last, sentence = mention, text.sentences[profile.head]


def _actors(profile: Profile) -> frozenset[str]:
    if profile.number != Number.SINGULAR or profile.relation in _ASIDES or profile.phrase.predicative:
        return frozenset()
    if profile.gender in (Gender.MALE, Gender.FEMALE) or profile.is_speaker:
        return frozenset({"person"})
    return _ACTORS & {profile.type, "person" if profile.may_be_person else ""}


def _far_namesakes(text: TaggedText, profiles: Sequence[Profile]) -> Iterator[tuple[int, ...]]:
    """For each mention, the last uses of its name, or of its name's words, if those lie far back."""
    # By each word of the name, and by all of it, since a relative's name has the same words.
    people: dict[str | Name, tuple[int, Name]] = {}
    others: dict[tuple[str, ...], int] = {}
    for mention, profile in enumerate(profiles):
        phrase = profile.phrase
        if name := profile.name:
            keys: list[str | Name] = [*name.words, name]
            uses = filter(None, map(people.get, keys))
            yield tuple(use for use, its in uses if mention - use > _FAR and likeness(name, its) >= Likeness.COMPATIBLE)
            people |= dict.fromkeys(keys, (mention, name))
        elif phrase.kind == Kind.NAME and profile.type in _LASTING:
            words = tuple(text.words[phrase.start : phrase.end - phrase.possessive])
            yield (others[words],) if mention - others.get(words, mention) > _FAR else ()
            others[words] = mention
        else:
            yield ()
