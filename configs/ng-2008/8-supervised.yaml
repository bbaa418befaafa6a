extends: ng-2008/1-heuristic
description: "Supervised (substitute)"
model: {name: decision-tree}
method: {name: tree}
