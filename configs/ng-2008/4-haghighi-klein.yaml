extends: ng-2008/1-heuristic
description: Haghighi & Klein, Ng's α
model: {name: haghighi-klein, salience: all, sweeps: 20, annealing: 1.5, chains: 5}
method:
  name: gibbs
  alpha: singletons
  labelled: {path: $data/gum/train.conllu.gz, genres: [news], limit: 1, entity_types: [person, organization, place]}
  detector_data:
    - path: $data/gum/train.conllu.gz
      entity_types: [person, organization, place]
      skip_genres: [essay, fiction, letter, podcast, whow]
