# The data of the packaged OntoNotes-style checkpoints; their configs extend this one.
scheme: OntoNotes rules, without singletons
train:
  - path: $data/ontogum/train.conllu.gz
    skip_genres: [essay, fiction, letter, podcast, whow]  # their texts are non-commercial
    credit: OntoGUM train less its non-commercial genres (Georgetown University; annotations CC BY 4.0, texts under GUM's open licences, the biographies and travel guides under CC BY-SA)
  - {path: $sketches, limit: 1000, share: 0.4, credit: "short texts that corefnn generates (model-written and model-labelled)"}
dev:
  - path: $data/ontogum/dev.conllu.gz
    credit: OntoGUM dev (10 of its 30 texts are non-commercial, CC BY-NC-SA)
detector: {name: candidates, threshold: 0.1}
half: true
