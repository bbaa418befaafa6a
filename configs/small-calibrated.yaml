# The last stage of the checkpoint `small`. First make the one before: corefnn train small-taught --output runs/small-taught
extends: small-taught
init: runs/small-taught
notes: >
  Its stages are the configs small-first, small, small-taught and small-calibrated, and their teachers the stages base, large
  and large-everyday. Those also learnt from TNE (Elazar and others; MIT) and WinoGrande (Sakaguchi and others; CC BY). Its
  first two stages also read GICoref's Wikipedia documents (Cao and Daumé; BSD 3-Clause) and 2.8 million unlabelled words
  (public domain, CC0, CC BY, CC BY-SA, MIT or Apache 2.0), whose publishers docs/tuned-engine.md gives. The encoder is under
  the Apache 2.0 licence. GUM's bio and voyage texts, GAP's, GICoref's, CANARD's, and some of the everyday corpus's and of the
  unlabelled ones, are under CC BY-SA.
method: {epochs: 0}
# A scheme's links are calibrated on its last source, and replacements on them all.
dev:
  - {path: $data/ontogum/dev.conllu.gz, skip_genres: &non-commercial [essay, fiction, letter, podcast, whow], credit: OntoGUM dev less its non-commercial genres}
  - {path: $data/gum/dev.conllu.gz, skip_genres: *non-commercial, scheme: gum, singletons: keep, credit: GUM dev less its non-commercial genres}
  - {path: $data/litbank/dev.conll.gz, scheme: litbank, singletons: keep, credit: LitBank dev}
  - {path: $written/dev, skip_genres: [mixed], credit: "the everyday corpus's written dev texts (model-labelled)"}
  - {path: $data/everyday/dev.jsonl.gz, credit: "the everyday corpus's real dev texts (model-labelled)"}
# LitBank also teaches the default scheme, which is how users read novels. `gum` keeps the fixed weights: learnt ones misname more there.
ranker:
  train:
    - {path: $data/ontogum/dev.conllu.gz, skip_genres: *non-commercial, credit: OntoGUM dev less its non-commercial genres}
    - {path: $data/litbank/dev.conll.gz, scheme: litbank, credit: LitBank dev}
    - {path: $data/litbank/dev.conll.gz, partial: true, credit: "LitBank dev, under the default scheme"}
    - {path: $written/dev, skip_genres: [mixed], credit: "the everyday corpus's written dev texts (model-labelled)"}
    - {path: $data/everyday/dev.jsonl.gz, credit: "the everyday corpus's real dev texts (model-labelled)"}
