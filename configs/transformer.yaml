extends: ontogum
description: The most accurate checkpoint, a neural detector and mention ranker on frozen roberta-base.
notes: >
  It needs the `transformers` extra, and downloads FacebookAI/roberta-base (MIT licence) at first use.
  LitBank and GAP follow other rules, so they teach it links only, not which phrases are mentions.
train:
  - path: $data/ontogum/train.conllu.gz
    skip_genres: [essay, fiction, letter, podcast, whow]
    phrases: $data/gum/train.conllu.gz
    credit: OntoGUM and GUM train less their non-commercial genres (Georgetown University; annotations CC BY 4.0, texts under GUM's open licences)
  - {path: $data/litbank/train.conll.gz, partial: true, share: 0.25, credit: "LitBank train (Bamman, Lewke and Mansoor; CC BY 4.0)"}
  - {path: $data/gap/gap-development.tsv, share: 0.4, credit: GAP development (Google; Apache 2.0)}
  - {path: $sketches, limit: 1000, share: 0.4, credit: "short texts that corefnn generates (model-written and model-labelled)"}
encoder: {name: huggingface, pretrained: FacebookAI/roberta-base, layers: [4, 6, 8], width: 256, depth: 1, dropout: 0.25}
detector: {name: spans, threshold: 0.03}
model: {name: mention-ranking, features: relations, scorer: {name: span, width: 384, hidden: 128}}
method:
  name: gradient
  loss: likelihood
  antecedent: any
  C: null
  epochs: 10
  learning_rate: 0.0015
  weight_decay: 0.1
  batch_tokens: 500
  clip: 1.0
  raw_text: true
