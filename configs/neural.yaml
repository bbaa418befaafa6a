# First make its teacher: corefnn train transformer --output runs/transformer
extends: transformer
description: The average of two small neural detectors and mention rankers on the parser's own token vectors, distilled from `transformer`.
notes: >
  It needs no pretrained encoder, only spaCy's pipeline, which is fetched at first use unless it is installed.
  GUM teaches it which phrases refer and to what type of thing. LitBank and GAP follow other rules, so their
  annotation teaches it links only.
train:
  - path: $data/ontogum/train.conllu.gz
    phrases: $data/gum/train.conllu.gz
    skip_genres: [essay, fiction, letter, podcast, whow]
    credit: OntoGUM and GUM train less their non-commercial genres (Georgetown University; annotations CC BY 4.0, texts under GUM's open licences, the biographies and travel guides under CC BY-SA)
  - {path: $data/litbank/train.conll.gz, partial: true, share: 0.5, credit: "LitBank train (Bamman, Lewke and Mansoor; CC BY 4.0)"}
  - {path: $data/gap/gap-development.tsv, share: 0.6, credit: "GAP development (Google; Apache 2.0; texts from Wikipedia, CC BY-SA)"}
  - {path: $sketches, limit: 1000, share: 0.4, credit: "short texts that corefnn generates (model-written and model-labelled)"}
encoder: {name: spacy, width: 160, depth: 3, word_buckets: 16384, word_width: 48, dropout: 0.15}
detector: {threshold: 0.02, hidden: 64}
model: {scorer: {width: 192, hidden: 96, dropout: 0.1}, link_bias: 0.15}
window: 16
copies: 2
method: {teacher: runs/transformer, window: null, epochs: 7, learning_rate: 0.003, weight_decay: 0.1}
