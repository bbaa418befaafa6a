extends: ng-2008/5-relaxed-heads
description: "+ relaxed heads"
method: {alpha: mean-length}
