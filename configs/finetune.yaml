# corefnn train finetune --init CHECKPOINT --train FILE [--dev FILE] --output FOLDER
description: A checkpoint fine-tuned on further documents.
init: neural
method: {name: gradient, loss: likelihood, antecedent: any, C: null, epochs: 10, learning_rate: 0.001, batch_tokens: 500, clip: 1.0}
for_engine:
  tuned:
    method: {epochs: 6, learning_rate: 0.0002, encoder_learning_rate: 0.0001}
