# Makes stages/large, which is to replace the packaged checkpoint of that name. It is not in the wheel.
# First make the stage that it starts from: corefnn train stages/large-first.yaml --output runs/large-first
extends: large-first.yaml
init: runs/large-first
seed: 1
method: {epochs: 3, learning_rate: 4.0e-4, encoder_learning_rate: 3.0e-4, piece_words: 900}
