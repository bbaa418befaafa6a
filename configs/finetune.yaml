# corefnn train finetune --init CHECKPOINT --train FILE [--dev FILE] --output FOLDER
description: A checkpoint fine-tuned on further documents.
init: default
method: {name: gradient, loss: likelihood, antecedent: any, C: null, epochs: 10, learning_rate: 0.001, batch_tokens: 500, clip: 1.0}
