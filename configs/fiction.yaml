# First make its start: corefnn train transformer --output runs/transformer
description: Two of the three copies in `transformer`, fine-tuned to follow the people and places of novels.
notes: >
  It downloads FacebookAI/roberta-base (MIT licence) at first use.
  Resolve with `--singletons keep` to get the entities of one mention too. Its start, `transformer`, was trained on
  share-alike texts, and its settings were chosen on dev documents of which a third are non-commercial.
scheme: LitBank's people, places, facilities, organizations and vehicles, with singletons
init: runs/transformer
copies: 2
singletons: keep
train: {path: $data/litbank/train.conll.gz, credit: "LitBank train (Bamman, Lewke and Mansoor; CC BY 4.0)"}
dev: {path: $data/litbank/dev.conll.gz, credit: LitBank dev}
window: 56
detector: {threshold: 0.4}
method: {name: gradient, loss: likelihood, antecedent: any, missed_link_cost: 1.5, C: null, epochs: 10, learning_rate: 0.002, weight_decay: 0.2, batch_tokens: 500, clip: 1.0, raw_text: true}
half: true
