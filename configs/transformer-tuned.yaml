# For a GPU: tunes all of roberta-base, in bfloat16. The checkpoint then holds the encoder, about 250 MB.
extends: transformer
description: A neural detector and mention ranker on roberta-base, tuned in full.
notes: It was tuned from FacebookAI/roberta-base (MIT licence).
encoder: {tuning: full, layers: [8, 10, 12], window: 512, overlap: 128}
method: {epochs: 20, learning_rate: 0.0005, encoder_learning_rate: 0.00002}
copies: 1
