# The last stage of the checkpoint `base`. First make the one before: corefnn train base-taught --output runs/base-taught
extends: base-taught
init: runs/base-taught
description: Ten layers of roberta-base, tuned on everyday text and held in about four bits a weight. It fetches nothing.
notes: >
  Its stages are the configs base, base-rounded, base-written, base-found, base-taught and base-calibrated. The first also
  learnt from TNE (Elazar and others; MIT, texts from Wikinews, CC BY 2.5) and GICoref's Wikipedia documents (Cao and Daumé;
  BSD 3-Clause, texts CC BY-SA). Its teacher is the stage large-everyday. The encoder is under the MIT licence. GUM's bio and
  voyage texts, GAP's, GICoref's, CANARD's, and some of the everyday corpus's and of the unlabelled ones, are under CC BY-SA.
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
