import re
from dataclasses import replace

from corefnn.document import Document, Entity, Quotation, Turn

MARK = re.compile(r"\[([^]]*)\](\w+)|\{(\w*):|\}")


def story(marked, types=None, id="a"):
    """``[words]Name`` is a mention of the entity Name, and ``{Name:words}`` is its speech."""
    text, done, spans, quotations, unclosed = "", 0, {}, [], []
    for mark in MARK.finditer(marked):
        text, done = text + marked[done : mark.start()], mark.end()
        if mark[2]:
            spans.setdefault(mark[2], []).append((len(text), len(text) + len(mark[1])))
            text += mark[1]
        elif mark[0] == "}":
            quotations.append((*unclosed.pop(), len(text)))
        else:
            unclosed.append((len(text), mark[3]))
    plain, names = Document(id, text + marked[done:]), list(spans)
    return replace(
        plain,
        entities=tuple(
            Entity(tuple(plain.mention(*span) for span in spans[name]), name, (types or {}).get(name)) for name in names
        ),
        quotations=tuple(
            Quotation(start, end, names.index(name) if name in names else None, name or None)
            for start, name, end in sorted(quotations)
        ),
    )


def spoken(document, *speakers):
    """The document with a turn for each line."""
    lines = re.finditer(".+", document.text)
    return replace(document, turns=tuple(Turn(*line.span(), who) for line, who in zip(lines, speakers, strict=True)))


FARM = story(
    "[The farm]farm was quiet. [It]farm slept, and [it]farm dreamt, as [it]farm always had.\n\n"
    "{Ruta:“[I]Ruta found the key,”} [Ruta]Ruta told [Emeka]Emeka.\n\n"
    "{Emeka:“Where?”}\n\n"
    "{Ruta:“Under the mat—it's {Gran:‘safe there’}.”}\n\n"
    "{:“Hush!”} someone called.",
    types={"farm": "place", "Ruta": "person", "Emeka": "person"},
)
