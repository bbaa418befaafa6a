# The control for the everyday corpus: `small` before it saw the corpus, trained further on its old corpora alone.
# First make the stage that it starts from: corefnn train small --output runs/small
extends: small
init: runs/small
seed: 2
train:
  - &ontogum
    path: $data/ontogum/train.conllu.gz
    phrases: $data/gum/train.conllu.gz
    skip_genres: [essay, fiction, letter, podcast, whow]
  - {<<: *ontogum, path: $data/gum/train.conllu.gz, phrases: null, scheme: gum}
  - &litbank {path: $data/litbank-quotes/train.jsonl.gz, scheme: litbank, share: 0.5}
  - {<<: *litbank, scheme: ontonotes, partial: true}
  - {path: $data/gap/gap-development.tsv, share: 0.15}
dev: []
# Three epochs have about as many words as the one of with.yaml.
method: {epochs: 3, learning_rate: 4.0e-4, encoder_learning_rate: 1.3e-4}
