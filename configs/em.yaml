extends: ace-like
description: Ng's generative model with the extended features, trained by EM from one labelled document.
notes: >
  Its linking learnt from the annotation of one document, the first news text of GUM train, and from the
  training data as unlabelled text. The feature groups, the pairs counted and the prior are not the paper's,
  and were chosen on GUM dev. Its mentions come from a supervised detector of people, organizations and
  places, which learnt from the annotated spans of all the training data.
model: {name: em, features: extended, pairs: closest, prior: 0.025}
method:
  name: em
  start_weight: 1
  labelled: {path: $data/gum/train.conllu.gz, genres: [news], limit: 1, entity_types: [person, organization, place]}
  detector_data:
    - path: $data/gum/train.conllu.gz
      entity_types: [person, organization, place]
      skip_genres: [essay, fiction, letter, podcast, whow]
