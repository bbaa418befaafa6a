extends: ontogum
encoder: {name: spacy}
detector: {name: spans, threshold: 0.15}
model: {name: mention-ranking, features: relations, scorer: {name: span, width: 192, hidden: 96}}
window: 32
method: {name: gradient, loss: likelihood, antecedent: any, C: null, epochs: 10, learning_rate: 0.002, weight_decay: 0.05, raw_text: true}
