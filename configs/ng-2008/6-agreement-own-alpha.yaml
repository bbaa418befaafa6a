extends: ng-2008/6-agreement
description: "+ agreement"
method: {alpha: mean-length}
