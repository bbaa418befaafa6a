# corefnn train new-language --train FILE --output FOLDER
# At the rates of `finetune`, a few documents barely move the model.
engine: tuned
description: A multilingual checkpoint, adapted to a further language.
init: multilingual
method: {epochs: 10, learning_rate: 6.0e-4, encoder_learning_rate: 4.0e-4}
