extends: mention-ranking
description: A linear cluster ranker with the hinge loss, on the extended features.
model: {name: cluster-ranking, features: extended, scorer: linear, hash_bits: 17}
