# The poster's nine members as SVMs, with all pairs, its instances and its decoders. docs/rahman-ng-2011.md gives
# the reasons for the lexical members' settings.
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
    MP conv: {model: {name: mention-pair, features: conventional}, method: &many {name: svm, C: 0.025}}
    MP lex: {model: {name: mention-pair, features: lexical}, method: &few {name: svm, C: 0.4}}
    MP comb: {model: {name: mention-pair, features: combined}, method: *many}
    MR conv: {model: {name: mention-ranking, features: conventional, lexical_pronouns: form}, method: *many}
    MR lex: {model: {name: mention-ranking, features: lexical, lexical_pronouns: lemma, first_mention_rivals: 8}, method: *few}
    MR comb: {model: {name: mention-ranking, features: combined, lexical_pronouns: form}, method: *many}
    CR conv: {model: {name: cluster-ranking, features: conventional, lexical_pooling: sum}, method: *many}
    CR lex: {model: {name: cluster-ranking, features: lexical, lexical_pooling: mean}, method: *few}
    CR comb: {model: {name: cluster-ranking, features: combined, lexical_pooling: mean}, method: *many}
