"""Generates short, plain texts with their entities. They are model-written, and labelled by construction.

The corpora hold only long documents, where a phrase that is never repeated is rarely referred to again.
Users also bring two sentences at a time, and a model that has seen none leaves their pronouns unresolved.
"""

import random
import re
from collections.abc import Iterator
from typing import Any

from corefnn.text import english

_LISTS = {
    "role": "baker,driver,teacher,mechanic,clerk,doctor,farmer,lawyer,painter,guard,tailor,student,manager,waiter,"
    "electrician,librarian,courier,architect,singer,coach,landlord,gardener,inspector,neighbour,surgeon,porter",
    "relation": "lawyer,neighbour,boss,doctor,teacher,accountant,assistant,editor,cousin,landlord,coach,friend",
    "woman": "sister,mother,daughter,niece,grandmother,wife",
    "man": "brother,father,son,uncle,nephew,husband",
    "thing": "lamp,fence,clock,letter,kettle,ladder,report,piano,window,engine,parcel,table,camera,radio,door,"
    "jacket,laptop,cake,map,rug,shed,car,printer,vase,poem,mirror,bench,tent,contract,photograph,oven,sofa,wall",
    "animal": "dog,goat,crow,badger,cat,horse,rabbit,swan,wolf,duck,deer,mouse,frog,hawk",
    "site": "mill,museum,bridge,hotel,warehouse,clinic,school,mine,farm,plant,office,library,bakery,laboratory",
    "place": "the station,the market,the harbour,the office,the airport,the library,home,the hotel,the school",
    "did": "bought,found,cleaned,moved,borrowed,fixed,dropped,lost,inspected,wrapped,ordered,built,carried,hid,"
    "opened,damaged,washed,mended,returned,replaced,made,checked,delivered,kept,photographed,polished,took",
    "done": "ordered,found,lost,borrowed,cleaned,made,taken",
    "does": "runs,manages,cleans,owns,designs,checks,sells,repairs",
    "met": "met,visited,called,thanked,helped,joined,greeted,collected,invited,followed,dropped off,waited for",
    "acted": "left,smiled,arrived,waited,laughed,hesitated,agreed,walked away,sat down,went home,stayed,drove off,"
    "never complained,worked hard,came back,fell asleep,talked for hours,headed south,ate lunch,rarely argued",
    "acts": "works late,travels often,lives nearby,never complains,likes the work,leaves at five",
    "felt": "tired,late,busy,pleased,ill,angry,on holiday,not there,ready,out,very kind",
    "was": "heavy,old,broken,expensive,too small,brand new,dirty,still wet,gone",
    "failed": "broke,vanished,fell over,arrived,burned,cracked,stopped working,collapsed",
    "when": ",,,, yesterday, later, on Monday, the next day, at once, again, last week, in the morning, carefully",
    "clear": "possible,obvious,odd,true,unlikely,certain,a pity,fortunate,probable,surprising",
    "then": ",,,Then ,Later ,Afterwards ,Next ,Soon ",
}
# [n ...] marks a mention of entity n. Slots that end in the same digit are filled alike, or are one person.
_SKETCHES = (
    "[1 {who1}] {did} [2 the {thing}]{when}. {then}[1 {he1}] {did} [2 it]{when}.",
    "[1 {who1}] {did} [2 a {thing}]. [2 It] was {was}, so [1 {he1}] {did} [2 it]{when}.",
    "[1 {who1}] {did} [2 “{name}”]{when}. [1 {he1}] {did} [2 it].",
    "[1 {who1}] {did} [2 the {thing}s]. [2 They] were {was}. [1 {he1}] {did} [2 them]{when}.",
    "[1 {who1}] {did} the {thing}. [1 {he1}]'s {done} a {thing}.",
    "[1 {who1}] {does} the {thing}s. [1 {he1}] {acts}.",
    "[1 {who1}] {acted}. {then}[1 {he1}] {did} [1 {his1}] {thing}.",
    "[1 {who1}] {met} [1 {his1}] {relation}{when}.",
    "[1 {who1}] {met} [2 [1 {his1}] {kin2}]. [2 {he2}] was {felt}.",
    "[1 {who1}] {met} [2 [1 {his1}] {relation}]. [2 {he2}] was {felt}.",
    "[1 {who1}] {met} [2 {who2}] at {place}. [2 {he2}] gave [1 {him1}] a {thing}.",
    "[1 {who1}] {met} [2 {who2}] because [1 {he1}] needed [2 {his2}] {thing}.",
    "[1 {who1}] {acted}{when}. [1 {he1}] {did} a {thing}. [3 {who3}] {acted}{when}. [3 {he3}] {did} a {thing}.",
    "[1 The {role}] arrived{when}. [1 {he1}] {did} the {thing}. [3 The {role}] arrived{when}. [3 {he3}] {acted}.",
    "[1 {he1}] {did} the {thing}. [1 {his1}] {thing} was {was}.",
    "{who1} {met} {who2} at {place}. They {acted}.",
    "{who1} {met} {who3}{when}. {then}they {acted}.",
    "[1 {who1} and {who2}] {did} the {thing}. [1 They] {acted}.",
    "[1 A {animal} and a {animal}] lived near the {site}. [1 They] {acted}.",
    "[1 The {role} and the {role}] shared a {thing}. {then}[1 they] {acted}.",
    "[1 The {role}s] {did} [1 their] {thing}{when}.",
    "[1 The {role}s] {did} [2 the {thing}]. [1 They]'ve {done} [2 it] before.",
    "[1 The {animal}] ran into the {site}. [1 It] {acted}.",
    "[1 The {thing}] {failed}{when}. [1 It] was {was}.",
    "It is {clear} that the {thing} {failed}.",
    "[1 The {thing}] {failed}. It is {clear} that {who1} {did} [1 it].",
    "{who1} {did} the {thing}. It was {clear} that nobody {acted}.",
    "[1 We] saw the {name} {site1}{when}. {then}[1 we] saw the {name} {site1}.",
    "[1 {who1}] {did} the red {thing1}. {then}[1 {he1}] {did} the green {thing1}.",
    "[1 I] sent [2 you] [3 [1 my] {thing}].\n[2 I] returned [3 it] to [1 you]{when}.",
    "Have [2 you] seen [3 [1 my] {thing}]?\n[2 I] {did} [3 it] for [1 you].\n[1 I] owe [2 you] a {thing}.",
    "[1 I] told [2 you] about the {site}.\n[1 You] never told [2 me].",
)
_PRONOUNS = {"he": ("he", "she"), "him": ("him", "her"), "his": ("his", "her")}
_SYLLABLES = ("ka", "lo", "mi", "ren", "dzi", "sha", "tu", "vor", "ne", "bek", "ya", "qui", "nde", "ol", "we")


def sketches(seed: int = 0) -> Iterator[dict[str, Any]]:
    """An endless stream of JSON Lines records. A line break in a sketch changes the speaker."""
    chance = random.Random(seed)
    names = english.first_names()
    while True:
        marked = _fill(chance.choice(_SKETCHES), chance, names)
        marked = re.sub(r"(^|[.?][ \n])((?:\[\d )*)(\w)", lambda match: match[1] + match[2] + match[3].upper(), marked)
        text, clusters = _unmark(re.sub(r"\b([Aa]) (?=[aeiou])", r"\1n ", marked))
        speakers = chance.sample(names[0] + names[1], 2)
        turns = [{"speaker": speakers[n % 2].title(), "text": line} for n, line in enumerate(text.split("\n"))]
        yield {"clusters": clusters} | ({"turns": turns} if len(turns) > 1 else {"text": text})


def _fill(sketch: str, chance: random.Random, names: tuple[list[str], list[str]]) -> str:
    first = chance.randrange(2)
    genders = {"1": first, "2": 1 - first, "3": first}
    filled: dict[str, str] = {}

    def invented() -> str:
        return "".join(chance.sample(_SYLLABLES, chance.randint(2, 3))).title()

    def pick(kind: str) -> str:
        options = _LISTS[kind].split(",")
        unused = [option for option in options if not option or option not in filled.values()]
        return chance.choice(unused or options)

    def slot(match: re.Match[str]) -> str:
        kind, digit = match.groups()
        if kind in _PRONOUNS:
            return _PRONOUNS[kind][genders[digit]]
        if kind == "who":
            name = chance.choice(names[genders[digit]]).title()
            word = chance.choice(
                [name, name, f"{name} {invented()}", f"the {pick('role')}", invented() if digit != "2" else name]
            )
        else:
            word = invented() if kind == "name" else pick(("man", "woman")[genders[digit]] if kind == "kin" else kind)
        return filled.setdefault(match[0] if digit else str(match.start()), word)

    return re.sub(r"\{([a-z]+)(\d?)\}", slot, sketch)


def _unmark(marked: str) -> tuple[str, list[list[list[int]]]]:
    text, opened = "", []
    clusters: dict[str, list[list[int]]] = {}
    for piece in re.split(r"(\[\d |\])", marked):
        if piece.startswith("["):
            opened.append((piece, len(text)))
        elif piece == "]":
            entity, start = opened.pop()
            clusters.setdefault(entity, []).append([start, len(text)])
        else:
            text += piece
    return text, [spans for spans in clusters.values() if len(spans) > 1]
