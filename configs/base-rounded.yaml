# The second stage of the checkpoint `base`. First make the one before: corefnn train base --output runs/base
extends: base
init: runs/base
description: A tuned roberta-base, held in about four bits a weight. It fetches nothing.
seed: 1
encoder: {rounded: true}
train:
  - &ontogum
    path: $data/ontogum/train.conllu.gz
    phrases: $data/gum/train.conllu.gz
    skip_genres: &non-commercial [essay, fiction, letter, podcast, whow]
    credit: OntoGUM and GUM train less their non-commercial genres (Georgetown University; annotations CC BY 4.0, texts CC BY, CC BY-SA or public domain)
  - {<<: *ontogum, path: $data/gum/train.conllu.gz, phrases: null, scheme: gum}
  - &litbank
    path: $data/litbank-quotes/train.jsonl.gz
    scheme: litbank
    share: 0.3
    credit: LitBank train with its quotations (Bamman, Lewke, Mansoor and Sims; CC BY 4.0)
  - {<<: *litbank, scheme: ontonotes, partial: true}
  - {path: $data/gap/gap-development.tsv, share: 0.2, credit: "GAP development (Google; Apache 2.0, texts CC BY-SA)"}
dev:
  - {path: $data/ontogum/dev.conllu.gz, skip_genres: *non-commercial, credit: OntoGUM dev less its non-commercial genres}
method: {epochs: 1, learning_rate: 3.0e-4, encoder_learning_rate: 3.0e-4, piece_words: 900, batch_words: 600, int8: true, vary: {other_genders: 0.15}}
export: true
