extends: transformer
description: A small neural detector and mention ranker on the parser's own token vectors, distilled from `transformer`.
notes: >
  It needs no encoder and no download. LitBank and GAP follow other rules, so their annotation teaches it links
  only, not which phrases are mentions.
encoder: {name: spacy, width: 160, depth: 3, word_buckets: 16384, word_width: 48, dropout: 0.1}
model: {scorer: {width: 192, hidden: 96, dropout: 0.1}}
window: 32
copies: 1
method: {teacher: transformer, epochs: 12, learning_rate: 0.003}
