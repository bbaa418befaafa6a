"""The losses of one piece at a time, in plain loops: the reference for the batched ones."""

from collections import defaultdict

import numpy as np
import torch
from torch import as_tensor as tensor
from torch.nn import functional

from corefnn.text import english
from corefnn.trainers.tuned.matching import UNKNOWN, _is_definite, _match
from corefnn.tuned import features
from corefnn.tuned.network.mentions import MASKED
from corefnn.tuned.spans import Spans, anchors, possible_spans, propose, select
from corefnn.tuned.subwords import SHAPES


def piecewise_losses(network, pieces, teachers):
    totals = defaultdict(float)
    for piece in pieces:
        own = Piece(network, piece.passage)
        terms = [*own.annotated_words(piece)] if piece.annotations else []
        terms += [term for annotation in piece.annotations for term in own.annotated(annotation)]
        for teacher, (_, scheme) in zip(teachers.scores_of(piece), piece.taught, strict=True):
            terms += own.taught(teacher, scheme)
        for name, loss in terms:
            totals[name] += loss
    return totals


class Piece:
    def __init__(self, network, passage):
        self.network, self.passage, self.text = network, passage, features.PackedText([passage])
        self.widest, encoder = network.design.widest_mention, network.design.encoder
        self.possible, subwords = possible_spans(self.text, self.widest), network.vocabulary.encode(passage)
        windows = network.vocabulary.windows(subwords, encoder.window, encoder.overlap)
        states = torch.cat([network.encoder(tensor(w.ids)[None], tensor(w.shapes)[None])[0, w.kept] for w in windows])
        kinds = subwords.shapes[subwords.first] + SHAPES * (self.text.quotation > 0)
        self.words = network.words(torch.cat([states[subwords.first], states[subwords.last]], 1), tensor(kinds))

    def candidates(self, scheme, wanted):
        scheme = tensor([self.network.design.schemes.index(scheme)])
        self.span_scores = self.network.spans(self.words.vectors, scheme)
        proposed = np.transpose(propose(array(self.span_scores), self.possible, self.text.offsets)).tolist()
        self.proposed, self.edges = len(proposed), list(dict.fromkeys([*map(tuple, proposed), *wanted]))
        start, end = np.array(self.edges, np.int64).reshape(-1, 2).T
        self.described = self.network.mentions(self.words.vectors, tensor(start), tensor(end), scheme)
        first_look = self.span_scores[start, np.minimum(end - start, self.widest) - 1]
        self.logits = first_look.detach() + self.described.corrections
        return Spans(start, end, start + array(self.described.heads.argmax(1)), array(self.logits))

    def detection(self, wanted):
        band = np.zeros(self.possible.shape, np.float32)
        for (start, end), probability in wanted.items():
            band[start, end - start - 1 : end - start] = probability
        yield "spans", binary(self.span_scores[tensor(self.possible)], band[self.possible])
        proposed = self.edges[: self.proposed]
        yield "mentions", binary(self.logits[: len(proposed)], [wanted.get(span, 0.0) for span in proposed])

    def coarse(self, mentions, vectors, anaphors):
        codes = features.coarse_codes(mentions[anaphors[:, None]], mentions)
        scores = self.network.coarse(vectors, tensor(anaphors), tensor(codes))
        return scores.masked_fill(tensor(mentions.number >= anaphors[:, None]), MASKED)

    def fine(self, mentions, vectors, spans, anaphors, coarse, needed):
        options = (coarse.double() - MASKED * needed).topk(min(self.network.design.options, len(vectors))).indices
        codes = tensor(features.pair_codes(mentions[anaphors[:, None]], mentions[array(options)]))
        added = self.network.fine(vectors, tensor(spans.logit), tensor(anaphors), options, codes)
        return options, coarse.gather(1, options) + added

    def speakers(self, mentions, vectors, sentences, types):
        options, codes = features.speaker_options(self.text, mentions, sentences, types)
        marks = self.words.vectors[tensor(self.text.quotations - (0, 1))].flatten(1)
        speech, scores = self.network.speakers(marks, vectors, tensor(options.clip(0)), tensor(codes))
        return speech, options, scores.masked_fill(tensor(options < 0), MASKED)

    def annotated_words(self, piece):
        if self.passage.sentence_starts:
            yield "sentences", binary(self.words.sentence_starts, self.passage.sentence_starts)
        if piece.syntax:
            yield "tags", choice(self.words.tags, [tag for tag, _ in piece.syntax])
            yield "relations", choice(self.words.relations, [relation for _, relation in piece.syntax])

    def annotated(self, annotation):
        spans = self.candidates(annotation.scheme, annotation.entities)
        if annotation.zeros is not None:
            yield "zeros", binary(self.words.zeros, [word in annotation.zeros for word in range(len(self.passage))])
        anchor = anchors(spans, self.text.is_capitalized)
        found = select(spans[: self.proposed], anchor[: self.proposed], -2).tolist()
        known = {i: annotation.entities[span] for i, span in enumerate(self.edges) if span in annotation.entities}
        labels = _match(annotation, known, found, [{*own} for own in zip(spans.head, anchor, strict=True)], self.edges)
        chosen = spans.in_text_order(np.array(list(labels), np.int64))
        if not annotation.partial:
            likely = [self.edges[own] for own in chosen if spans.logit[own] > 0 and annotation.repeated_only]
            yield from self.detection(dict.fromkeys([*annotation.entities, *likely], 1.0))
        for index, span in enumerate(self.edges):
            if span in annotation.heads and (head := annotation.heads[span] - span[0]) < self.widest:
                yield "heads", choice(self.described.heads[index], head)
            if span in annotation.types:
                yield "types", choice(self.described.types[index], annotation.types[span])
        if len(chosen) > 1:
            starts = self.passage.sentence_starts or array(self.words.sentence_starts > 0)
            sentences, entities = (np.array(starts) | self.passage.breaks).cumsum(), [labels[own] for own in chosen]
            mentions = features.mention_features(self.text, sentences, spans[chosen])
            vectors, types = self.described.vectors[chosen], array(self.described.types[chosen].softmax(1))
            yield from self.annotated_links(annotation, entities, mentions, vectors, spans[chosen])
            if self.passage.quotations:
                yield from self.annotated_speakers(
                    annotation, entities, *self.speakers(mentions, vectors, sentences, types)
                )

    def annotated_links(self, annotation, entities, mentions, vectors, spans):
        phrases = [self.passage.words[start:end] for start, end in zip(spans.start, spans.end, strict=True)]
        is_pronoun = [len(phrase) == 1 and phrase[0].lower() in english.PRONOUNS for phrase in phrases]
        for k in range(1, len(entities)):
            if entities[k] == UNKNOWN or (annotation.partial and not (is_pronoun[k] or _is_definite(phrases[k]))):
                continue
            known = {j for j in range(k) if entities[j] != UNKNOWN}
            if annotation.partial and not is_pronoun[k]:
                known = {j for j in known if is_pronoun[j] or mentions.sentence[j] < mentions.sentence[k]}
            same = {j for j in known if entities[j] == entities[k]}
            right = same or {None, *(set(range(k)) - known)}
            wrong = known - same | ({None} if same else set())

            coarse = self.coarse(mentions, vectors, np.array([k]))
            best = max(right - {None}, key=lambda j: coarse[0, j].item(), default=-1)
            needed = tensor(mentions.number == best)
            (options,), (scores,) = self.fine(mentions, vectors, spans, np.array([k]), coarse, needed)
            scores = dict(zip(options.tolist(), scores, strict=True))
            weight = 3 if annotation.partial and len(annotation.entities) < 6 else 1
            yield "coarse", marginal(dict(enumerate(coarse[0])), right, wrong)
            yield "links", weight * marginal(scores, right, wrong)
            yield from (("pairs", binary(score, j in same)) for j, score in scores.items() if j in known)

    def annotated_speakers(self, annotation, entities, speech, options, scores):
        for row, span in enumerate(self.passage.quotations):
            if span in annotation.speakers:
                yield "speech", binary(speech[row], annotation.speakers[span] is not None)
            if annotation.speakers.get(span) is not None:
                people = {j: score for j, score in zip(options[row].tolist(), scores[row], strict=True) if j >= 0}
                right = {j for j in people if entities[j] == annotation.speakers[span]} or {None}
                yield "speakers", marginal(people, right, {None, *people} - right)

    def taught(self, teacher, scheme):
        logits = self.candidates(scheme, teacher.spans).logit
        yield "tags", choice(self.words.tags, teacher.tags) / 2
        yield "relations", choice(self.words.relations, teacher.relations) / 2
        yield "sentences", binary(self.words.sentence_starts, np.diff(teacher.sentences, prepend=-1) > 0) / 2
        yield from self.detection(dict(zip(teacher.spans, tensor(teacher.logit).sigmoid().tolist(), strict=True)))
        if len(own := [self.edges.index(span) for span in teacher.spans]) < 2:
            return
        vectors, heads, _, types = (column[own] for column in self.described)
        yield "heads", choice(heads, np.minimum(teacher.head - teacher.start, self.widest - 1))
        yield "types", choice(types, teacher.types)

        spans = Spans(teacher.start, teacher.end, teacher.head, logits[own])
        mentions = features.mention_features(self.text, teacher.sentences, spans)
        anaphors, wanted = mentions.number[1:], dense(teacher.antecedents, teacher.antecedent_scores, len(own))[1:]
        coarse = self.coarse(mentions, vectors, anaphors)
        options, scores = self.fine(
            mentions, vectors, spans, anaphors, coarse, or_none(wanted).softmax(1)[:, 1:] > 0.02
        )
        yield "coarse", imitation(coarse, wanted)
        yield "links", imitation(scores, wanted.gather(1, options))
        yield "pairs", binary(scores, wanted.gather(1, options).sigmoid())
        if self.passage.quotations:
            speech, options, scores = self.speakers(mentions, vectors, teacher.sentences, teacher.types)
            wanted = dense(teacher.speakers, teacher.speaker_scores, len(own)).gather(1, tensor(options.clip(0)))
            wanted, is_speech = wanted.masked_fill(tensor(options < 0), MASKED), tensor(teacher.is_speech)
            yield "speech", binary(speech, is_speech.sigmoid())
            yield "speakers", imitation(scores[is_speech > 0], wanted[is_speech > 0])


def array(values):
    return values.detach().numpy()


def binary(logits, wanted):
    return functional.binary_cross_entropy_with_logits(logits, tensor(wanted).float(), reduction="sum")


def choice(scores, wanted):
    return functional.cross_entropy(scores, tensor(wanted), reduction="sum")


def marginal(scores, right, wrong):
    scores = scores | {None: torch.zeros(())}
    known, correct = (torch.stack([scores[j] for j in scores if j in own]) for own in (right | wrong, right))
    return known.logsumexp(0) - correct.logsumexp(0)


def or_none(scores):
    return functional.pad(scores, (1, 0))


def imitation(scores, teacher):
    return choice(or_none(scores), or_none(teacher).softmax(1))


def dense(options, scores, mentions):
    table = torch.full((len(options), mentions), MASKED)
    for row, column in np.argwhere(np.isfinite(scores)):
        table[row, options[row, column]] = float(scores[row, column])
    return table
