"""Small invented files, and shorthands for reading and writing them."""

import io
from dataclasses import replace

from corefnn import formats
from corefnn.document import Entity

CONLL = """\
#begin document (bc/show/01); part 002
bc/show/01   2   0   Ingrid   NNP  *  -  -  -  Ann_Lee  *  (7)
bc/show/01   2   1   sold     VBD  *  -  -  -  Ann_Lee  *  -
bc/show/01   2   2   her      PRP$ *  -  -  -  Ann_Lee  *  (3|(7)
bc/show/01   2   3   van      NN   *  -  -  -  Ann_Lee  *  3)

bc/show/01   2   0   It       PRP  *  -  -  -  Bo       *  (3)
bc/show/01   2   1   leaked   VBD  *  -  -  -  Bo       *  -

#end document
#begin document (second); part 000
second\t0\t0\tZoë\t(7)

#end document
"""

CONLLU = """\
# newdoc id = GUM_vlog_van
# global.Entity = eid-etype-head-other
# speaker = Ann Lee
# text = Ingrid's van broke, the red one.
1-2 Ingrid's _ _ _ _ _ _ _ _
1 Ingrid _ PROPN _ _ 3 nmod _ Entity=(e2[1/2]-object-3(e1-person-1-infstat:new)
2 's _ PART _ _ 1 case _ _
3 van _ NOUN _ _ 4 nsubj _ Entity=e2[1/2])
4 broke _ VERB _ _ 0 root _ SpaceAfter=No
5 , _ PUNCT _ _ 4 punct _ CorrectSpaceAfter=No
6 the _ DET _ _ 8 det _ Entity=(e2[2/2]-object-3
7 red _ ADJ _ _ 8 amod _ _
8 one _ NOUN _ _ 3 appos _ Entity=e2[2/2])|SpaceAfter=No
9 . _ PUNCT _ _ 4 punct _ _

# speaker = Bo
0.1 she _ PRON _ _ _ _ 1:nsubj Entity=(e1-person-1)
1 Blames _ VERB _ _ 0 root _ _
2 the _ DET _ _ 3 det _ Bridge=e2<e3|Entity=(e3-object-3
2.1 old _ ADJ _ _ _ _ 3:amod _
3 clutch _ NOUN _ _ 1 obj _ Entity=e3)

"""
CONLLU = "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in CONLLU.splitlines(True))

JSONL = """\
{"id": 5, "text": "Lio waved. He left.", "clusters": [[[0, 3], [11, 13]]], "url": "u"}
{"sentences": [["I", "left"], ["You", "did"]], "speakers": ["A", "B"], "clusters": [[[0, 0], [2, 2]]]}
{"turns": [{"speaker": "A", "text": "Hi, Zoë."}, {"speaker": "B", "text": "Me?"}], "mentions": [[9, 11]]}
{"text": "Al", "entities": [{"mentions": [{"start": 0, "end": 2, "head": [0, 2], "confidence": 0.5}]}]}
"""

GAP = """\
ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL
t-1\tZoë met Ruta as she left.\tshe\t16\tZoë\t0\tFALSE\tRuta\t8\tTRUE\tu
"""

VTT = """\
WEBVTT - a call
Kind: captions

NOTE
She: is no speaker.

intro
00:01.000 --> 00:02.000 align:start
<v Ann Lee>Ingrid sold the van</v>

00:00:02.000 --> 00:00:04.000
<v.loud Ann Lee>after <i>she</i> moved.

00:04.000 --> 00:05.000
<v Bo>Did she tell R&amp;D? [laughs]

00:15.000 --> 00:16.000
I hope so.
"""

SRT = """\
1
00:00:01,000 --> 00:00:03,000
{\\an8}ANN: Ingrid sold
the van

2
00:00:03,000 --> 00:00:04,000
after <i>she</i> moved.

3
00:00:04,000 --> 00:00:06,000
- Who did?
- Not me --> her.
1984
"""

SAMPLES = {"conll": CONLL, "conllu": CONLLU, "jsonl": JSONL, "tsv": GAP}


def written(documents, format):
    stream = io.StringIO()
    formats.write(documents, stream, format)
    return stream.getvalue()


def texts(document):
    return [[mention.text for mention in entity.mentions] for entity in document.entities]


def token_groups(document):
    return sorted([(m.token_start, m.token_end) for m in entity.mentions] for entity in document.entities)


def resolved(document, *groups):
    """The document as a resolver returns it, with entities of [first, last] tokens."""
    tokens = document.tokens
    entities = [tuple(document.mention(tokens[a][0], tokens[b][1]) for a, b in group) for group in groups]
    return replace(document, entities=tuple(map(Entity, entities)))


def heard(document, start, end):
    """What an engine reads of these characters."""
    pieces = []
    for markup in document.markup:
        if start <= markup.start < end:
            pieces += document.text[start : markup.start], markup.reads_as
            start = markup.end
    return "".join(pieces) + document.text[start:end]


def said(document):
    return [(turn.speaker, heard(document, turn.start, turn.end)) for turn in document.turns]
