# The data of the packaged checkpoints from Ng 2008; their configs extend this one.
scheme: GUM's people, organizations and places, with singletons
singletons: keep
train:
  - path: $data/gum/train.conllu.gz
    entity_types: [person, organization, place]
    skip_genres: [essay, fiction, letter, podcast, whow]  # their texts are non-commercial
    credit: GUM train less its non-commercial genres (Georgetown University; annotations CC BY 4.0, texts under GUM's open licences, the biographies and travel guides under CC BY-SA)
dev:
  - {path: $data/gum/dev.conllu.gz, entity_types: [person, organization, place], credit: "GUM dev (people, organizations and places; 10 of its 30 texts are non-commercial, CC BY-NC-SA)"}
detector: {name: candidates, threshold: 0.5}
half: true
