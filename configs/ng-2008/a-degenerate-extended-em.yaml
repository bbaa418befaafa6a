extends: ng-2008/b-extended-em
description: "Ours: degenerate extended EM"
method: {iterations: 0}
