# The first stage of `large`.
extends: base
description: A tuned roberta-large that finds its own mentions, speakers and links.
notes: >
  It fetches FacebookAI/roberta-large (MIT licence, 1.4 GB) at first use. GUM's bio and voyage texts, GAP's and GICoref's
  are from Wikimedia projects, under CC BY-SA. `corefnn download` can't make three of the files: litbank-quotes
  (dbamman/litbank at 3e50db0, its coreference and quotations as JSON Lines, split as fold 0), tne (yanaiela/TNE at
  cf4a605, read from its viewer pages) and gicoref (TristaCao/into_inclusivecoref at 1121bef, the Wikipedia documents).
  The config `large-open` is this recipe without them.
encoder:
  pretrained: FacebookAI/roberta-large
  revision: 722cf37b1afa9454edce342e7895e588b6ff1d59
  layers: 20
  frozen_layers: 10
  lora_rank: 16
train:
  - &ontogum
    path: $data/ontogum/train.conllu.gz
    phrases: $data/gum/train.conllu.gz
    skip_genres: [essay, fiction, letter, podcast, whow]
    credit: OntoGUM and GUM train less their non-commercial genres (Georgetown University; annotations CC BY 4.0, texts CC BY, CC BY-SA or public domain)
  - {<<: *ontogum, path: $data/gum/train.conllu.gz, phrases: null, scheme: gum}
  - &litbank
    path: $data/litbank-quotes/train.jsonl.gz
    scheme: litbank
    share: 0.3
    credit: LitBank train with its quotations (Bamman, Lewke, Mansoor and Sims; CC BY 4.0)
  - {<<: *litbank, scheme: ontonotes, partial: true}
  - {path: $data/gap/gap-development.tsv, share: 0.11, credit: "GAP development (Google; Apache 2.0, texts CC BY-SA)"}
  - {path: $data/tne/train.jsonl.gz, partial: true, share: 0.016, credit: "TNE train (Elazar and others; MIT, texts from Wikinews, CC BY 2.5)"}
  - {path: $data/gicoref/wikipedia.jsonl.gz, partial: true, share: 0.1, credit: "GICoref's Wikipedia documents (Cao and Daumé; BSD 3-Clause, texts CC BY-SA)"}
method: {epochs: 5, int8: true, vary: {other_genders: 0.15}}
