extends: ng-2008/3-em
description: "Degenerate EM"
method: {iterations: 0}
