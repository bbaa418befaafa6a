# The fifth stage of the checkpoint `base`. First make the one before, and its teacher:
# corefnn train base-found --output runs/base-found, and likewise large-everyday
extends: base-found
init: runs/base-found
seed: 4
train:
  - &ontogum
    path: $data/ontogum/train.conllu.gz
    phrases: $data/gum/train.conllu.gz
    skip_genres: [essay, fiction, letter, podcast, whow]
    credit: OntoGUM and GUM train less their non-commercial genres (Georgetown University; annotations CC BY 4.0, texts CC BY, CC BY-SA or public domain)
  - {<<: *ontogum, path: $data/gum/train.conllu.gz, phrases: null, scheme: gum}
  - &litbank
    path: $data/litbank-quotes/train.jsonl.gz
    scheme: litbank
    share: 0.5
    credit: LitBank train with its quotations (Bamman, Lewke, Mansoor and Sims; CC BY 4.0)
  - {<<: *litbank, scheme: ontonotes, partial: true}
  - &gap {path: $data/gap/gap-development.tsv, share: 0.5, credit: "GAP development (Google; Apache 2.0, texts CC BY-SA)"}
  - {<<: *gap, teacher: runs/large-everyday}
  - {path: $written/train, repeated_only: true, share: 0.5, credit: "the everyday corpus's written texts (model-written and model-labelled; MIT)"}
  - {path: $data/everyday/train.jsonl.gz, repeated_only: true, share: 0.5, credit: "the everyday corpus's real texts (model-labelled; texts CC0, CC BY, CC BY-SA, MIT or Apache 2.0, as docs/download.md lists)"}
  - {path: $data/winogrande/train-linked.jsonl.gz, partial: true, share: 0.4, credit: "WinoGrande train, with pronouns put in by rule (Sakaguchi and others; CC BY)"}
  - {path: $data/canard/train-linked.jsonl.gz, partial: true, share: 0.03, credit: "CANARD train, with links from word alignment (Elgohary, Peskov and Boyd-Graber; CC BY-SA 4.0)"}
  - {path: $data/distillation/train.jsonl.gz, teacher: runs/large-everyday, share: 0.5, credit: "unlabelled passages with the scores of `large` (texts public domain, CC BY-SA, MIT or Apache 2.0, as docs/download.md lists)"}
method: {epochs: 2, learning_rate: 4.0e-4, encoder_learning_rate: 4.0e-4, piece_words: 1200, batch_words: 900}
