extends: ng-2008/c-sharp-heads
description: "Ours: + speakers"
model: {speakers: true}
