plugins: [gated.py]
train: {path: $sketches, limit: 300}
dev: {path: $sketches, limit: 50}
detector: {name: candidates, threshold: 0.2}
model: {name: mention-ranking, features: indicators, scorer: {name: gated, hidden: 8}}
method: {name: gradient, loss: likelihood, antecedent: any, C: null, epochs: 8}
