extends: ng-2008/5-relaxed-heads
description: "+ agreement"
model: {agreement: true}
