# The run of without.yaml, with the everyday corpus in place of its second and third epochs.
extends: everyday-control/without
train:
  - &ontogum
    path: $data/ontogum/train.conllu.gz
    phrases: $data/gum/train.conllu.gz
    skip_genres: [essay, fiction, letter, podcast, whow]
  - {<<: *ontogum, path: $data/gum/train.conllu.gz, phrases: null, scheme: gum}
  - &litbank {path: $data/litbank-quotes/train.jsonl.gz, scheme: litbank, share: 0.5}
  - {<<: *litbank, scheme: ontonotes, partial: true}
  - {path: $data/gap/gap-development.tsv, share: 0.15}
  - {path: $written/train, repeated_only: true}
  - {path: $data/everyday/train.jsonl.gz, repeated_only: true}
method: {epochs: 1}
