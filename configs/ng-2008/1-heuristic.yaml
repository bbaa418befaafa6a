# The other rows extend this one. `corefnn reproduce ng-2008` runs their settings on its own corpora.
extends: ace-like
description: Heuristic baseline
window: null
consistent_names: false
model: {name: heuristic}
method: {name: detector}
