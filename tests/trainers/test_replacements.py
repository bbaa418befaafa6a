import random
from dataclasses import replace

import pytest

from corefnn import formats
from corefnn.document import Entity
from corefnn.text.rewriting.confidence import WEIGHTS, read_weights
from corefnn.trainers.replacements import fit_replacement_weights, judged_replacements, replacement_config
from tests.stand_in import StandIn
from tests.text.marked import marked

PERSON, THING = "[Ana]1 left. [She]1@.8 ran.", "[A boat]1 sank. [It]1@.8 was old."


def judged(source, is_right):
    """The result, with a key that agrees with it or else gives its pronoun to the verb before it."""
    result = marked(source)
    name, pronoun = result.entities[0].mentions
    other = result.document.mention(name.end + 1, name.end + 5)
    return replace(result.document, entities=(Entity((name if is_right else other, pronoun)),)), result


def test_the_fit_gives_each_kind_of_replacement_its_share_of_right_ones():
    rng, shares = random.Random(0), {PERSON: 0.9, THING: 0.4}
    pairs = {(source, verdict): judged(source, verdict) for source in shares for verdict in (True, False)}
    weights = fit_replacement_weights([[pairs[s, rng.random() < shares[s]] for s in shares for _ in range(400)]])
    assert read_weights({"replacement_weights": weights}, "config.json").keys() == WEIGHTS.keys()
    for source, share in shares.items():
        assert marked(source, weights=weights).edits(careful=False)[0].confidence == pytest.approx(share, abs=0.07)
    assert (len(marked(THING).edits()), len(marked(THING, weights=weights).edits())) == (1, 0)


def test_a_pronoun_that_the_key_leaves_out_is_wrong_only_where_things_are_annotated():
    key, result = judged(THING, True)
    left_out = (replace(key, entities=()), result)
    assert [is_right for _, is_right in judged_replacements([(key, result)] * 2 + [left_out])] == [True, True, False]
    assert [is_right for _, is_right in judged_replacements([judged(PERSON, True), left_out])] == [True]


def test_a_config_gains_weights_only_from_enough_documents():
    text = "Ana met Bea. She left."
    keys = [formats.from_record({"text": text, "clusters": [[name, [13, 16]]]}, "1") for name in ([0, 3], [8, 11])]
    assert replacement_config(StandIn(), [keys * 5]) == {}
    assert replacement_config(StandIn(), [keys * 40])["replacement_weights"]["bias"] < WEIGHTS["bias"]
