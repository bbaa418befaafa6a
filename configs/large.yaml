# First make the stage that it starts from: corefnn train large-first --output runs/large-first
extends: large-first
init: runs/large-first
seed: 1
method: {epochs: 3, learning_rate: 4.0e-4, encoder_learning_rate: 3.0e-4, piece_words: 900}
