extends: rahman-ng-2011
description: Rahman and Ng's ensemble of nine linear SVMs, with weighted cluster voting.
scheme: GUM's people, organizations and places, with singletons
notes: >
  The members are the poster's three models by three feature sets. Weighted cluster voting is the poster's best
  method, and was narrowly the best of the four when cross-validated on GUM dev. An anaphor sees the 256 nearest
  mentions and a few farther matches, where the poster's sees all, so that a long text takes linear time.
train:
  - path: $data/gum/train.conllu.gz
    entity_types: [person, organization, place]
    skip_genres: [essay, fiction, letter, podcast, whow]  # their texts are non-commercial
    credit: GUM train less its non-commercial genres (Georgetown University; annotations CC BY 4.0, texts under GUM's open licences, the biographies and travel guides under CC BY-SA)
dev:
  - path: $data/gum/dev.conllu.gz
    entity_types: [person, organization, place]
    skip_genres: [essay, fiction, letter, podcast, whow]
    credit: GUM dev's people, organizations and places, less its non-commercial genres
window: 256
half: true
