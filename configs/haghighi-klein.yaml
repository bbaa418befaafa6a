extends: ace-like
description: Haghighi & Klein's Bayesian model with Ng's three changes and speakers, sampled afresh for each text.
notes: >
  Its α comes from the annotation of one document, the first news text of GUM train, and its pronoun table from
  the training data as unlabelled text. The concentration, the per-document vocabulary and the handling of
  speakers are not the paper's, and were chosen on GUM dev. Its mentions come from a supervised detector of
  people, organizations and places, which learnt from the annotated spans of all the training data.
model:
  name: haghighi-klein
  relaxed_heads: true
  agreement: true
  salience: pronouns
  concentration: 0.0001
  vocabulary: document
  speakers: true
method:
  name: gibbs
  labelled: {path: $data/gum/train.conllu.gz, genres: [news], limit: 1, entity_types: [person, organization, place]}
  detector_data:
    - path: $data/gum/train.conllu.gz
      entity_types: [person, organization, place]
      skip_genres: [essay, fiction, letter, podcast, whow]
