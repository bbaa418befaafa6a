# The data of the packaged OntoNotes-style checkpoints; their configs extend this one.
scheme: OntoNotes rules, without singletons
train:
  - path: $data/ontogum/train.conllu.gz
    skip_genres: [essay, fiction, letter, podcast, whow]  # their texts are non-commercial
    credit: OntoGUM train without its five non-commercial genres (Zhu, Pradhan and Zeldes; annotations CC BY 4.0, texts under the open licences that GUM lists by genre)
dev:
  - path: $data/ontogum/dev.conllu.gz
    credit: OntoGUM dev
detector: {name: candidates, threshold: 0.1}
half: true
