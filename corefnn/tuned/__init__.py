"""The tuned engine: a transformer that finds its own words' tags, mentions and links, with no parser.

Only `network` and `torch_runtime` import torch. The rest is numpy, and serves ONNX Runtime and training alike:
`scoring.forward` is the whole flow.
Shapes: ``S`` subwords, ``T`` words, ``M`` mentions, ``A`` anaphors with ``K`` options each, ``Q`` quotations.
"""
