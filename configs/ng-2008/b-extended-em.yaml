extends: ng-2008/3-em
description: "Ours: extended EM"
model: {features: extended, pairs: closest, prior: 0.025}
method: {start_weight: 1}
