extends: mention-ranking
description: A linear classifier of mention pairs with the hinge loss, on the extended features, linking best-first.
model: {name: mention-pair, features: extended, scorer: linear, hash_bits: 17, decoder: best-first, link_bias: 0.5}
