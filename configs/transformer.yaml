extends: ontogum
description: The average of three neural detectors and mention rankers on one frozen roberta-base.
notes: >
  It downloads FacebookAI/roberta-base (MIT licence) at first use.
  GUM teaches it which phrases refer and to what type of thing, and GAP teaches it links only.
train:
  - path: $data/ontogum/train.conllu.gz
    phrases: $data/gum/train.conllu.gz
    skip_genres: [essay, fiction, letter, podcast, whow]
    credit: OntoGUM and GUM train less their non-commercial genres (Georgetown University; annotations CC BY 4.0, texts under GUM's open licences, the biographies and travel guides under CC BY-SA)
  - {path: $data/gap/gap-development.tsv, share: 0.25, credit: "GAP development (Google; Apache 2.0; texts from Wikipedia, CC BY-SA)"}
  - {path: $sketches, limit: 1000, share: 0.4, credit: "short texts that corefnn generates (model-written and model-labelled)"}
encoder: {name: huggingface, pretrained: FacebookAI/roberta-base, layers: [4, 6, 8], width: 256, depth: 2, dropout: 0.35}
detector: {name: spans, threshold: 0.02, hidden: 96}
model: {name: mention-ranking, features: relations, scorer: {name: span, width: 384, hidden: 128, dropout: 0.3}}
window: 140
copies: 3
method:
  name: gradient
  loss: likelihood
  antecedent: any
  missed_link_cost: 1.5
  C: null
  window: 40
  epochs: 8
  learning_rate: 0.002
  weight_decay: 0.2
  batch_tokens: 500
  clip: 1.0
  raw_text: true
