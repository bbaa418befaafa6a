"""Resolved documents, written as "[Acme|a] said that [it|a] grew". A label starts with its type's initial."""

import re

TYPES = {"o": "organization", "p": "person", "l": "place", "t": "time"}
_MENTION = re.compile(r"\[([^|\]]*)\|(\w+)\]")


def record(id, marked):
    text, entities = "", {}
    for place, piece in enumerate(pieces := _MENTION.split(marked)):
        if place % 3 == 1:
            label = pieces[place + 1]
            entity = entities.setdefault(label, {"type": TYPES[label[0]], "aliases": [], "mentions": []})
            entity["mentions"].append({"start": len(text), "end": len(text) + len(piece), "confidence": 0.9})
            if piece not in ("He", "She", "It") and not piece.islower() and piece not in entity["aliases"]:
                entity["aliases"].append(piece)
        text += piece if place % 3 < 2 else ""
    return {"id": id, "text": text, "entities": list(entities.values())}


def records(*texts):
    return [record(f"d{number}", text) for number, text in enumerate(texts, start=1)]


def contents(index):
    return sorted((entity.name, entity.type, sorted(entity.aliases), entity.mentions) for entity in index.entities())
