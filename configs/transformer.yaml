extends: ontogum
encoder: {name: huggingface, pretrained: FacebookAI/roberta-base, layers: [4, 6, 8], width: 256, depth: 1, dropout: 0.25}
detector: {name: spans, threshold: 0.1}
model: {name: mention-ranking, features: relations, scorer: {name: span, width: 384, hidden: 128}}
window: 40
method: {name: gradient, loss: likelihood, antecedent: any, C: null, epochs: 6, learning_rate: 0.001, weight_decay: 0.05, batch_tokens: 500, raw_text: true}
