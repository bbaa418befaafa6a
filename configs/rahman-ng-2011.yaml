# The poster's nine members with all pairs, its instances and its decoders, trained by a few epochs of gradient descent.
# `corefnn reproduce` uses rahman-ng-2011-svm, which trains them to the minimum.
description: Rahman and Ng's ensemble of three models by three feature sets.
scheme: ACE's kinds of entity, with singletons
train: {path: $data/gum/train.conllu.gz, entity_types: [person, organization, place]}
dev: {path: $data/gum/dev.conllu.gz, entity_types: [person, organization, place]}
singletons: keep
detector: {name: candidates, threshold: 0.5}
window: null
consistent_names: false
model: {name: ensemble, combine: weighted-voting}
method:
  name: ensemble
  metric: bcub
  members:
    # SVM-light's default C is one over the mean squared length of an instance: about 40 features, or 2.5.
    MP conv: {model: {name: mention-pair, features: conventional}, method: &many {name: gradient, C: 0.025, epochs: 5, learning_rate: 0.02}}
    MP lex: {model: {name: mention-pair, features: lexical}, method: &few {name: gradient, C: 0.4, epochs: 8, learning_rate: 0.05}}
    MP comb: {model: {name: mention-pair, features: combined}, method: *many}
    MR conv: {model: {name: mention-ranking, features: conventional}, method: *many}
    MR lex: {model: {name: mention-ranking, features: lexical}, method: *few}
    MR comb: {model: {name: mention-ranking, features: combined}, method: *many}
    CR conv: {model: {name: cluster-ranking, features: conventional}, method: *many}
    CR lex: {model: {name: cluster-ranking, features: lexical}, method: *few}
    CR comb: {model: {name: cluster-ranking, features: combined}, method: *many}
