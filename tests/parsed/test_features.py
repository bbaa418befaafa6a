from collections import Counter
from dataclasses import replace

import pytest
import torch

from corefnn.parsed.features import pairs
from corefnn.parsed.features.featurizer import ALL, MOST_FALSE, MOST_TRUE
from corefnn.parsed.features.sets import FEATURE_SETS
from corefnn.parsed.features.templates import Templates, mention_columns
from corefnn.text.grammar import Kind
from tests.helpers import given_batch, marked_example, untrained

# The feature, two mentions, and its value for the second and the first.
CASES = """
same_head | yes | [The red car] hit [a blue car].
same_string | yes | [A red car] came. [This red car] left.
same_string | no | [The red car] hit [a blue car].
substring | yes | [Ada Byron] wrote. [Byron] slept.
substring | no | [The cart] hit [the car].
same_pronoun_string | yes | [She] ran and [she] fell.
same_pronoun_string | no | [She] hurt [her] leg.
same_name_string | yes | [Oslo] is cold. [Oslo] is far.
same_nonpronoun_string | no | [She] ran and [she] fell.
same_modifiers | yes | [The red car] hit [a red bus].
same_modifiers | unknown | [The red car] hit [a bus].
same_pronoun | yes | [She] hurt [her] leg.
same_pronoun | unknown | [Mary] hurt [her] leg.
number | no | [The dogs] saw [it].
gender | no | [The queen] saw [him].
gender | unknown | [The doctor] saw [him].
number_and_gender | yes | [The king] hurt [his] leg.
number_and_gender | unknown | [The queen] saw [him].
animacy | no | [The table] hit [him].
both_pronouns | one | [The table] hit [him].
both_names | both | [Mary Smith] visited [France].
different_maximal | no | [The roof of [the house]] fell.
neither_spans | no | [[Her] dog] barked.
indefinite | yes | [Mary] saw [a doctor].
indefinite | no | [Mary Smith], [a doctor], left.
appositive | yes | [Mary Smith], [a doctor], left.
copular | yes | [Mary] is [a doctor].
semantic_class | no | [Mary Smith] visited [France].
alias | yes | [Mary Smith] wrote. [Ms. Smith] slept.
alias | yes | [International Business Machines Corp.] grew. Then [I.B.M.] shrank.
alias | yes | It opened on [March 3, 1999]. We left on [3 March 1999].
alias | no | It opened on [March 3, 1999]. We left on [4 March 1999].
sentence_distance | 2 | [Mary] left. The night was long. [She] came back.
attribution | antecedent-speaks | [Mary] said, "[I] am tired."
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_a_pair_feature(case, parser):
    name, value, text = case.split(" | ")
    batch, _ = given_batch(untrained(), [marked_example(parser, text)])
    assert pairs.VALUES[name][batch.codes[1, 0, pairs.AXIS[name]]] == value


def test_the_conventional_set_has_the_39():
    features = FEATURE_SETS["conventional"]
    assert [len(part) for part in (features.of_antecedent, features.of_anaphor, features.of_pair)] == [3, 7, 29]


def test_template_indices_against_a_plain_loop(examples):
    batch, _ = given_batch(untrained(window=None), examples[:2])
    templates, columns = Templates(("j.role k.gender number", "same_head", "k.kind")), mention_columns(batch)
    of_k, of_j = templates.mention_parts(columns)
    indices, meanings = templates.indices(of_k[:, None], of_j[batch.candidates], batch.codes), set()
    for k, column in (batch.candidates >= 0).nonzero().tolist():
        j, codes = batch.candidates[k, column], batch.codes[k, column]
        values = [
            (columns["role"][j], columns["gender"][k], codes[pairs.AXIS["number"]]),
            (codes[pairs.AXIS["same_head"]],),
            (columns["kind"][k],),
        ]
        meanings |= {(int(indices[k, column, t]), (t, *map(int, own))) for t, own in enumerate(values)}
    assert len(meanings) == len(dict(meanings)) == len({meaning for _, meaning in meanings}) > 20
    assert max(dict(meanings)) < templates.size


def test_cluster_predicates_against_counting(examples):
    system = untrained(model={"name": "cluster-ranking"}, window=None)
    batch, labels = given_batch(system, examples[:1])
    featurizer, size = system.model.featurizer, system.model.featurizer.relational.size
    ((_, of_pairs),), ((_, of_clusters),) = system.model.rows(batch), system.model.rows(batch, labels)
    vectors, seen = of_clusters.sum_features(torch.eye(featurizer.size))[..., : 3 * size], set()
    for k in range(len(batch)):
        for label in set(labels[:k].tolist()):
            members = [column for column in range(k) if labels[k - 1 - column] == label]
            holding = Counter(of_pairs.features[k, members, : len(featurizer.relational)].flatten().tolist())
            expected = torch.zeros(3, size)
            for indicator, t in holding.items():
                predicate = ALL if t == len(members) else MOST_FALSE if t < len(members) / 2 else MOST_TRUE
                expected[predicate - 1, indicator] = 1
                seen.add(predicate)
            torch.testing.assert_close(vectors[k, members[0]], expected.flatten())
    assert seen == {MOST_FALSE, MOST_TRUE, ALL}


def test_cluster_ranking_decodes_as_one_mention_at_a_time_does(examples):
    system = untrained(model={"name": "cluster-ranking", "features": "extended", "hash_bits": 10}, window=None)
    expected = []
    for example in examples[:3]:
        batch, _ = given_batch(system, [example])
        labels = batch.index
        for k in range(1, len(batch)):
            scores, earlier = system.model.scores(batch, labels)[k].tolist(), labels[:k].flip(0).tolist()
            options = {k: scores[0]} | {label: scores[1 + earlier.index(label)] for label in earlier}
            labels[k] = max(options, key=options.get)
        expected += (labels + len(expected)).tolist()
    assert 3 < len(set(expected)) < len(expected)
    assert system.model.partition(given_batch(system, examples[:3])[0]).tolist() == expected


def test_lexical_features_of_unseen_phrases(parser):
    system = untrained(model={"name": "mention-pair", "features": "lexical"})
    lexical = system.model.featurizer.lexical
    lexical.learn([given_batch(system, [marked_example(parser, "[She] hurt [him].")])[0].mentions])

    def features(text):
        ((_, links),) = system.model.rows(given_batch(system, [marked_example(parser, text)])[0])
        return links.features[1, 0, -2:][links.values[1, 0, -2:] > 0].tolist()

    assert (
        features("[A yak] met [the yak].") == features("[A gnu] met [the gnu].") != features("[A gnu] met [the yak].")
    )
    assert features("[She] met [the yak].") == []
    assert [] != features("[She] met [him].") != features("I gave [him] what [she] had.")


def test_a_window_keeps_far_matches_and_stays_within_the_document(parser):
    far = marked_example(parser, "[Ada Byron] came. " + "[We] saw [a tree]. " * 20 + "[Byron] left.")
    batch, _ = given_batch(untrained(window=4), [far, far])
    assert batch.mentions.kind[-1] == Kind.NAME
    assert batch.candidates[-1].tolist()[:5] == [82, 81, 80, 79, 42]
    assert ((batch.candidates[42:] == -1) | (batch.candidates[42:] >= 42)).all()


def test_no_feature_depends_on_the_entities(examples, parser):
    annotated = examples[0].document
    parses = parser([annotated, replace(annotated, entities=None)])
    seeing, blind = (given_batch(untrained(), [replace(examples[0], parse=parse)])[0] for parse in parses)
    assert annotated.entities and seeing.codes.equal(blind.codes)
    assert all(map(torch.equal, seeing.mentions, blind.mentions))
