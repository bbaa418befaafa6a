"""Cases worked out on paper. A row is one member's antecedent for each of four mentions."""

import torch

from corefnn.decoding.batched import voting
from corefnn.decoding.batched.links import Links
from corefnn.parsed.models.ensemble import NP_TYPES, np_types
from tests.helpers import given_batch, marked_example, untrained

CANDIDATES = torch.tensor([[-1, -1, -1], [0, -1, -1], [1, 0, -1], [2, 1, 0]])
# The first two put mention 3 with {0, 1}, by different antecedents; the third puts it with 2.
SPLIT = torch.tensor([[0, 0, 2, 0], [0, 0, 2, 1], [0, 0, 2, 2]])


def elected(ballot, choices, weights):
    return voting.elect(ballot(choices, CANDIDATES), torch.tensor(weights, dtype=torch.float32))[0].tolist()


def test_antecedent_voting_gives_a_three_way_tie_to_the_closest():
    assert elected(voting.antecedent_ballot, SPLIT, [1, 1, 1]) == [0, 0, 2, 2]


def test_cluster_voting_pools_the_votes_for_one_cluster():
    assert elected(voting.cluster_ballot, SPLIT, [1, 1, 1]) == [0, 0, 2, 1]


def test_a_weight_outvotes_two_members():
    assert elected(voting.cluster_ballot, SPLIT, [1, 1, 3]) == [0, 0, 2, 2]


def test_new_entity_collects_votes_like_a_candidate():
    choices = torch.tensor([[0, 1, 2, 3], [0, 1, 0, 3], [0, 0, 0, 2]])
    assert elected(voting.antecedent_ballot, choices, [1, 1, 1]) == [0, 1, 0, 3]


def test_the_best_member_for_a_type_and_for_a_type_never_seen():
    right = torch.tensor([[1, 1, 0, 0, 0], [0, 1, 1, 1, 1]], dtype=torch.bool)
    assert voting.best_members(right, torch.tensor([0, 0, 1, 1, 1]), 3).tolist() == [0, 1, 1]


def test_each_mention_follows_the_member_of_its_type(parser):
    example = marked_example(
        parser, "[Ann Lee] told [me] that [Lee] liked [the car], and [she] took [the car] and [it]."
    )
    system = untrained(model={"name": "ensemble", "members": [{"label": name, "model": "heuristic"} for name in "ab"]})
    batch, _ = given_batch(system, [example])
    assert [NP_TYPES[type] for type in np_types(batch)] == [
        "name, no match",
        "first or second person",
        "name, partial match",
        "common noun, no match",
        "gendered third person",
        "common noun, exact match",
        "ungendered third person",
    ]
    system.model.best_per_type[NP_TYPES.index("gendered third person")] = 1
    polled = Links(torch.stack([batch.index, torch.zeros_like(batch.index)]), torch.zeros(2, 7))
    assert system.model.decide(batch, polled, "best-per-type").antecedents.tolist() == [0, 1, 2, 3, 0, 5, 6]


def test_hill_climbing_takes_strict_gains_until_a_pass_changes_nothing():
    # Raising the first weight pays only once the second has risen; the third makes no difference.
    quality = {(1, 1): 0, (1, 2): 1, (2, 2): 2}
    assert voting.hill_climb(lambda weights: quality.get(tuple(weights[:2]), -1), 3, (0, 1, 2)) == [2, 2, 1]
