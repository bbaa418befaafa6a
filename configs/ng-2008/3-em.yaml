extends: ng-2008/1-heuristic
description: EM
model: {name: em, partitions: 50, start_penalty: 0.8}
method:
  name: em
  labelled: {path: $data/gum/train.conllu.gz, genres: [news], limit: 1, entity_types: [person, organization, place]}
  detector_data:
    - path: $data/gum/train.conllu.gz
      entity_types: [person, organization, place]
      skip_genres: [essay, fiction, letter, podcast, whow]
