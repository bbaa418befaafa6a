extends: ontogum
description: Weighted cluster voting among two linear models and three small networks, with no encoder.
notes: >
  Every member adds to the time of resolving, so it has few, no cluster ranker and a narrow window. Its vote
  weights were fitted on the dev documents. The poster's nine members are in the config `rahman-ng-2011`.
window: 16
detector: {threshold: 0.05}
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
    mention-ranking MLP:
      model: {name: mention-ranking, features: indicators, scorer: {name: mlp, hidden: 96}, link_bias: 0.5}
      method: &network {loss: likelihood, antecedent: any, missed_link_cost: 2, C: null, weight_decay: 0.1, epochs: 8, learning_rate: 0.005, raw_text: true}
    mention-ranking hinge MLP:
      model: {name: mention-ranking, features: indicators, scorer: {name: mlp, hidden: 96}}
      method: {<<: *network, loss: hinge}
    mention-pair MLP:
      model: {name: mention-pair, features: indicators, scorer: mlp, decoder: best-first, link_bias: 0.7}
      method: *network
