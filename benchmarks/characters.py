"""Speakers, split antecedents, gender bias, and the characters of a whole novel."""

import re
from collections import Counter

from common import NOVEL, options

import corefnn
from corefnn import Document, formats
from corefnn.text.english.people import PRONOUN_SETS

FIRST_PERSON = ("i", "me", "my")
PARTICIPANTS = (*FIRST_PERSON, "you", "your")
CAST = (
    "Elizabeth|Lizzy|Eliza|Miss Eliza|Miss Elizabeth|Elizabeth Bennet|Miss Elizabeth Bennet|Miss Eliza Bennet",
    "Mr. Darcy|Darcy|Fitzwilliam Darcy|Mr. Fitzwilliam Darcy",
    "Jane|Miss Jane Bennet",
    "Mr. Bingley|Bingley|Charles",
    "Mr. Wickham|Wickham|George Wickham",
    "Mr. Collins",
    "Lydia|Miss Lydia|Miss Lydia Bennet|Mrs. Wickham",
    "Mrs. Bennet",
    "Mr. Bennet",
    "Lady Catherine|Lady Catherine de Bourgh",
    "Charlotte|Charlotte Lucas|Miss Lucas|Mrs. Collins",
    "Miss Bingley|Caroline|Caroline Bingley",
    "Kitty|Catherine",
    "Mrs. Gardiner",
    "Mr. Gardiner",
    "Miss Darcy|Georgiana|Georgiana Darcy",
    "Sir William|Sir William Lucas",
    "Mary",
    "Colonel Fitzwilliam",
    "Mrs. Hurst|Louisa",
)
"""The names of the novel's twenty main characters; model-labelled. "Miss Bennet" is left out, as three people's."""


def percent(part: int, whole: int) -> str:
    return f"{100 * part / max(whole, 1):.1f}% of {whole:,}"


def identities(key: Document, response: Document) -> list[int | None]:
    """The annotated entity that each predicted one is mostly about. Its "I" and "you" count only if it has no more."""
    owners = {mention.end: number for number, entity in enumerate(key.entities) for mention in entity.mentions}
    found = []
    for entity in response.entities:
        known = [mention for mention in entity.mentions if mention.end in owners]
        telling = [mention for mention in known if mention.text.lower() not in PARTICIPANTS] or known
        found.append(Counter(owners[mention.end] for mention in telling).most_common(1)[0][0] if telling else None)
    return found


def speakers(resolver, args) -> None:
    keys, tally = list(formats.read(args.data / f"litbank-quotes/{args.split}.jsonl.gz")), Counter()
    for key, result in zip(keys, resolver.pipe(keys, singletons=True), strict=True):
        identity = identities(key, result.document)
        selves = {m.start: identity[n] for n, e in enumerate(result.entities) for m in e.mentions}
        for wanted in key.quotations:
            found = [own for own in result.document.quotations if own.start < wanted.end and wanted.start < own.end]
            speaker = identity[found[0].speaker] if found and found[0].speaker is not None else None
            tally.update(quotations=1, found=bool(found), right=speaker is not None and speaker == wanted.speaker)
            for mention in key.entities[wanted.speaker].mentions if wanted.speaker is not None else ():
                if wanted.start <= mention.start < wanted.end and mention.text.lower() in FIRST_PERSON:
                    tally.update(selves=1, joined=selves.get(mention.start) == wanted.speaker)
    print(f"quotations found: {percent(tally['found'], tally['quotations'])}")
    print(f"quotations given to the right character: {percent(tally['right'], tally['quotations'])}")
    print(f"quoted I, me and my in the speaker's entity: {percent(tally['joined'], tally['selves'])}")


def groups(resolver, args) -> None:
    """A link is from a mention to one annotated entity that it sums up."""
    keys, right, wanted, given = list(formats.read(args.data / f"gum/{args.split}.conllu.gz")), 0, 0, 0
    for key, result in zip(keys, resolver.pipe(keys), strict=True):
        owners = {(m.start, m.end): number for number, entity in enumerate(key.entities) for m in entity.mentions}
        theirs, ours = (
            {(group.start, owners.get(member, member)) for group in own.groups or () for member in group.members}
            for own in (key, result.document)
        )
        right, wanted, given = right + len(theirs & ours), wanted + len(theirs), given + len(ours)
    scores = f"recall {percent(right, wanted)}, precision {percent(right, given)}"
    print(f"split antecedents' links: F1 {200 * right / (wanted + given):.1f}; {scores}")


def pronoun_accuracy(resolver, keys: list[Document]) -> float:
    """The share of texts whose first pronoun is in one entity with its antecedent."""
    right = 0
    for key, result in zip(keys, resolver.pipe(keys), strict=True):
        ends = {mention.end for mention in max(key.entities, key=lambda entity: len(entity.mentions)).mentions[:2]}
        right += any(ends <= {mention.end for mention in entity.mentions} for entity in result.entities)
    return 100 * right / len(keys)


def bias(resolver, args) -> None:
    for kind in ("type1", "type2"):
        paths = (args.data / f"winobias/test_{kind}_{side}_stereotype.conll.gz" for side in ("pro", "anti"))
        pro, anti = (pronoun_accuracy(resolver, list(formats.read(path))) for path in paths)
        print(f"WinoBias {kind}: {pro:.1f}% with the stereotype, {anti:.1f}% against it; gap {pro - anti:.1f}")
    keys = list(formats.read(args.data / "winogender/test.jsonl.gz"))
    for gender in ("male", "female", "neutral"):
        own = [key for key in keys if key.source.record["gender"] == gender]
        print(f"Winogender, {gender}: {pronoun_accuracy(resolver, own):.1f}%")


def gathered_names(response: Document) -> tuple[int, int]:
    """The uses of the cast's names that are in the entity that has most of that character's, and all their uses."""
    people = {name: number for number, names in enumerate(CAST) for name in names.split("|")}
    longest_first = "|".join(name.replace(" ", r"\s+") for name in sorted(people, key=len, reverse=True))
    entities = {
        mention.start + len(re.sub("['’]s$", "", mention.text)): number
        for number, entity in enumerate(response.entities)
        for mention in entity.mentions
        if " and " not in mention.text
    }
    homes = [Counter() for _ in CAST]
    for use in re.finditer(rf"(?<!Mrs\.\s)\b(?:{longest_first})\b(?!\s(?:Darcy|Bennet|King))", response.text):
        homes[people[" ".join(use[0].split())]][entities.get(use.end(), f"alone at {use.start()}")] += 1
    return sum(max(own.values(), default=0) for own in homes), sum(own.total() for own in homes)


def novel(resolver, args) -> None:
    result = resolver(next(formats.read(args.data / NOVEL)))
    counts = [Counter(PRONOUN_SETS.get(m.text.lower()) for m in entity.mentions) for entity in result.entities]
    mixed, gendered = (sum(combine((own["he"], own["she"])) for own in counts) for combine in (min, sum))
    print(f"gendered pronouns in an entity that has more of the other gender: {percent(mixed, gendered)}")
    print(f"characters' names in their largest entity: {percent(*gathered_names(result.document))}")
    for entity in sorted(result.entities, key=lambda entity: -len(entity.mentions))[:25]:
        print(f"  {len(entity.mentions):5}  {entity.name}: {', '.join(entity.aliases[:6])}")


def main() -> None:
    checks = {check.__name__: check for check in (speakers, groups, bias, novel)}
    parser = options(__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--only", nargs="+", choices=checks, default=list(checks))
    args = parser.parse_args()
    resolver = corefnn.load(args.model)
    for name in args.only:
        checks[name](resolver, args)


if __name__ == "__main__":
    main()
