extends: ng-2008/7-pronoun-salience
description: "Ours: row 7, λ = 10⁻⁴, own vocabulary"
model: {concentration: 0.0001, vocabulary: document}
