# corefnn train finetune --train FILE [--init CHECKPOINT] [--dev FILE] --output FOLDER
# For a checkpoint of the parsed engine, finetune-parsed.yaml is read instead.
engine: tuned
description: A checkpoint fine-tuned on further documents.
init: default
replay: 1
compare: true
method: {epochs: 6, learning_rate: 0.0002, encoder_learning_rate: 0.0001, batch_words: 750, int8: true}
