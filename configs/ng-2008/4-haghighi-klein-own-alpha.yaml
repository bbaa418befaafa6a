extends: ng-2008/4-haghighi-klein
description: "Haghighi & Klein, their α"
method: {alpha: mean-length}
