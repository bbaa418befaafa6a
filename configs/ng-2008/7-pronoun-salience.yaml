extends: ng-2008/6-agreement
description: "+ pronoun-only salience"
model: {salience: pronouns}
