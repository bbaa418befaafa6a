extends: ontogum
description: Weighted cluster voting among the three linear models and two small networks, with no encoder.
notes: >
  The poster's nine members are in the config `rahman-ng-2011`. They are left out here because on dev the
  members below are far stronger, and every member adds to the time of resolving.
model: {name: ensemble, combine: weighted-voting}
method:
  name: ensemble
  metric: conll
  drop_twinless_singletons: false
  raw_text: true
  grid: [0.5, 1, 2, 3]
  members:
    mention-pair: {checkpoint: mention-pair}
    mention-ranking: {checkpoint: mention-ranking}
    cluster-ranking: {checkpoint: cluster-ranking}
    mention-ranking MLP:
      model: {name: mention-ranking, features: indicators, scorer: {name: mlp, hidden: 96}}
      method: &network {loss: likelihood, antecedent: any, missed_link_cost: 2, C: null, weight_decay: 0.1, epochs: 8, learning_rate: 0.005, raw_text: true}
    mention-pair MLP:
      model: {name: mention-pair, features: indicators, scorer: mlp, decoder: best-first, link_bias: 0.7}
      method: *network
