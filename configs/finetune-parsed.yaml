# What `corefnn train finetune` reads when --init is a checkpoint of the parsed engine.
description: A checkpoint fine-tuned on further documents.
init: neural
method: {name: gradient, loss: likelihood, antecedent: any, C: null, epochs: 10, learning_rate: 0.001, batch_tokens: 500, clip: 1.0}
