# The first stage of the checkpoint `base`, and the first teacher of `small`.
engine: tuned
description: A tuned roberta-base that finds its own mentions, speakers and links.
scheme: OntoNotes rules, or with --scheme those of GUM or LitBank
schemes: [ontonotes, gum, litbank]
encoder:
  pretrained: FacebookAI/roberta-base
  revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
  layers: 10
  frozen_layers: 3
  lora_rank: 24
  dropout: 0.0
width: 512
scorer: {name: product, hidden: 256}
train:
  - &ontogum
    path: $data/ontogum/train.conllu.gz
    phrases: $data/gum/train.conllu.gz
    skip_genres: &non-commercial [essay, fiction, letter, podcast, whow]
    credit: OntoGUM and GUM train less their non-commercial genres (Georgetown University; annotations CC BY 4.0, texts CC BY, CC BY-SA or public domain)
  - {<<: *ontogum, path: $data/gum/train.conllu.gz, phrases: null, scheme: gum}
  - &litbank
    path: $data/litbank-quotes/train.jsonl.gz
    scheme: litbank
    share: 0.4
    credit: LitBank train with its quotations (Bamman, Lewke, Mansoor and Sims; CC BY 4.0)
  - {<<: *litbank, scheme: ontonotes, partial: true}
  - {path: $data/gap/gap-development.tsv, share: 0.2, credit: "GAP development (Google; Apache 2.0, texts CC BY-SA)"}
  - {path: $data/tne/train.jsonl.gz, partial: true, share: 0.035, credit: "TNE train (Elazar and others; MIT, texts from Wikinews, CC BY 2.5)"}
  - {path: $data/gicoref/wikipedia.jsonl.gz, partial: true, share: 0.13, credit: "GICoref's Wikipedia documents (Cao and Daumé; BSD 3-Clause, texts CC BY-SA)"}
dev:
  - {path: $data/ontogum/dev.conllu.gz, skip_genres: *non-commercial, credit: OntoGUM dev less its non-commercial genres}
  - {path: $data/gum/dev.conllu.gz, skip_genres: *non-commercial, scheme: gum, singletons: keep, credit: GUM dev less its non-commercial genres}
  - {path: $data/litbank/dev.conll.gz, scheme: litbank, singletons: keep, credit: LitBank dev}
method: {epochs: 5, vary: {other_genders: 0}}
export: true
