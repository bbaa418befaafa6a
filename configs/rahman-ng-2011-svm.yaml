# The poster's nine members as SVMs, with three changes to the lexical ones: see docs/rahman-ng-2011.md.
# `corefnn reproduce` uses this one.
extends: rahman-ng-2011
method:
  members:
    MP conv: {method: &many {name: svm, C: 0.025}}
    MP lex: {method: &few {name: svm, C: 0.4}}
    MP comb: {method: *many}
    MR conv: {method: *many}
    MR lex: {model: {lexical_pronouns: lemma, first_mention_rivals: 8}, method: *few}
    MR comb: {method: *many}
    CR conv: {method: *many}
    CR lex: {model: {lexical_pooling: mean}, method: *few}
    CR comb: {model: {lexical_pooling: mean}, method: *many}
