extends: ng-2008/4-haghighi-klein
description: "+ relaxed heads"
model: {relaxed_heads: true}
