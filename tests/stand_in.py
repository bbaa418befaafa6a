"""A tiny engine with no model, also a plugin: each "he" or "she" refers to the last capitalized word before it."""

import json
import re
import sys
from dataclasses import replace
from itertools import count

from corefnn.engine import Analysis, ResolvedMention, own_mentions, placed, register
from corefnn.explanation import Explanation
from corefnn.text.grammar import Kind
from corefnn.text.wording import Phrase, Tagged, wording

PRONOUNS = ("he", "she")


@register("stand-in")
def load(folder, device):
    # This file may have been run a second time, as a plugin. Tests patch the class that they import.
    return sys.modules.get("tests.stand_in", sys.modules[__name__]).StandIn()


def write_checkpoint(folder):
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps({"format_version": 1, "engine": "stand-in"}))
    return folder


class StandIn:
    on_gpu = False

    def resolve(self, requests):
        return [_analysis(request) for request in requests]

    def explain(self, request, at):
        mentions = _analysis(request).mentions
        mention, entity, *_ = next(own for own in mentions if own.mention.start <= at < own.mention.end)
        first = next(own.mention for own in mentions if own.entity == entity)
        return Explanation(mention, None if first is mention else first, ())


def _analysis(request):
    tokens = request.document.tokens or tuple(word.span() for word in re.finditer(r"\w+|\S", request.document.text))
    document = replace(request.document, tokens=tokens)
    words = document.words
    starts = document.sentences or tuple(n for n in range(len(words)) if n == 0 or words[n - 1] == ".")
    sentences = [sum(start <= token for start in starts) for token in range(len(words))]
    tags = ["PRP" if word.lower() in PRONOUNS else "NNP" if word.istitle() else "XX" for word in words]
    if request.given:
        mentions, spans = own_mentions(document)
    else:
        spans = [(token, token + 1) for token, tag in enumerate(tags) if tag != "XX"]
        mentions = [document.mention(*tokens[start], head=tokens[start]) for start, _ in spans]

    tagged, found, numbers, last_named = Tagged(words, tags, tokens, sentences), [], count(), None
    for mention, (start, end) in zip(mentions, spans, strict=True):
        kind = Kind.PRONOUN if tags[start] == "PRP" else Kind.NAME
        is_linked = kind == Kind.PRONOUN and last_named is not None
        entity = last_named if is_linked else next(numbers)
        last_named = entity if kind == Kind.NAME else last_named
        mention = placed(mention, (start, end), 0.9 if is_linked else None)
        found.append(ResolvedMention(mention, entity, wording(tagged, Phrase(start, end, end - 1, kind))))
    return Analysis(tokens, starts, tuple(found))
