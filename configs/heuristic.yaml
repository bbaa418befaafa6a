extends: ace-like
description: Ng's heuristic baseline, which links by string match, alias and apposition, and so leaves pronouns alone.
notes: >
  Its linking learns nothing and has no settings. Its mentions come from a supervised detector of people,
  organizations and places, which learnt from the annotated spans of the training data.
model: {name: heuristic}
method: {name: detector}
