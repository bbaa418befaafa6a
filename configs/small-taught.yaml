# The third stage of the checkpoint `small`. First make the one before, and its teacher:
# corefnn train small --output runs/small, and likewise large-everyday
extends: small
init: runs/small
seed: 2
encoder: {embedding_bits: 5}
train:
  - &ontogum
    path: $data/ontogum/train.conllu.gz
    phrases: $data/gum/train.conllu.gz
    skip_genres: [essay, fiction, letter, podcast, whow]
    share: 0.6
    credit: OntoGUM and GUM train less their non-commercial genres (Georgetown University; annotations CC BY 4.0, texts CC BY, CC BY-SA or public domain)
  - {<<: *ontogum, path: $data/gum/train.conllu.gz, phrases: null, scheme: gum}
  - &litbank
    path: $data/litbank-quotes/train.jsonl.gz
    scheme: litbank
    share: 0.4
    credit: LitBank train with its quotations (Bamman, Lewke, Mansoor and Sims; CC BY 4.0)
  - {<<: *litbank, scheme: ontonotes, partial: true}
  - &gap {path: $data/gap/gap-development.tsv, share: 0.5, credit: "GAP development (Google; Apache 2.0, texts CC BY-SA)"}
  - {<<: *gap, teacher: runs/large-everyday}
  - {path: $written/train, repeated_only: true, share: 0.6, credit: "the everyday corpus's written texts (model-written and model-labelled; MIT)"}
  - {path: $data/everyday/train.jsonl.gz, repeated_only: true, share: 0.5, credit: "the everyday corpus's real texts (model-labelled; texts CC0, CC BY, CC BY-SA, MIT or Apache 2.0, as docs/download.md lists)"}
  - {path: $data/canard/train-linked.jsonl.gz, partial: true, share: 0.03, credit: "CANARD train, with links from word alignment (Elgohary, Peskov and Boyd-Graber; CC BY-SA 4.0)"}
  - {path: $data/distillation/train.jsonl.gz, teacher: runs/large-everyday, share: 0.4, credit: "unlabelled passages with the scores of `large` (texts public domain, CC BY-SA, MIT or Apache 2.0, as docs/download.md lists)"}
dev: []
method: {epochs: 4, learning_rate: 5.0e-4, encoder_learning_rate: 1.7e-4, piece_words: 1200, batch_words: 900}
