extends: ng-2008/7-pronoun-salience
description: "+ pronoun-only salience"
method: {alpha: mean-length}
