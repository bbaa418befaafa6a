extends: ontogum
description: A linear mention ranker with the hinge loss, on the extended features.
model: {name: mention-ranking, features: extended, scorer: linear, hash_bits: 17}
method: {name: gradient, loss: hinge, antecedent: any, missed_link_cost: 2, C: 0.02, epochs: 5, learning_rate: 0.01, raw_text: true}
