# The first stage of `multilingual`. It leaves Indonesian out, to show how the model does on a language that it never saw.
engine: tuned
description: A tuned xlm-roberta-base, trained on seven languages.
scheme: OntoNotes rules, or with --scheme those of any corpus that it learnt from
multilingual: true
schemes: [ontonotes, gum, litbank, es-ancora, de-gerdracor, fr-litbank, fr-democrat, nl-openboek, id-coin, ko-koconovel, ja-wac]
zeros: [es-ancora]
encoder:
  pretrained: FacebookAI/xlm-roberta-base
  revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
  frozen_layers: 3
  dropout: 0.0
width: 512
scorer: {name: product, hidden: 256}
train:
  - &ontogum
    path: $data/ontogum/train.conllu.gz
    phrases: $data/gum/train.conllu.gz
    skip_genres: &non-commercial [essay, fiction, letter, podcast, whow]
    share: 0.5
    credit: "English: OntoGUM and GUM train less their non-commercial genres (Georgetown University; annotations CC BY 4.0, texts CC BY, CC BY-SA or public domain)"
  - {<<: *ontogum, path: $data/gum/train.conllu.gz, phrases: null, scheme: gum}
  - &litbank
    path: $data/litbank-quotes/train.jsonl.gz
    scheme: litbank
    share: 0.1
    credit: "English: LitBank train with its quotations (Bamman, Lewke, Mansoor and Sims; dbamman/litbank at 3e50db0; CC BY 4.0)"
  - {<<: *litbank, scheme: ontonotes, partial: true}
  - {path: $data/gap/gap-development.tsv, share: 0.05, credit: "English: GAP development (Google; Apache 2.0, texts CC BY-SA)"}
  - path: $data/es-ancora/train.jsonl.gz
    scheme: es-ancora
    share: 0.24
    credit: "Spanish: AnCora-ES 2.0, from a third party's copy (germanferrero/PLN-2015 at 2680452), split as UD 2.9. That copy states GPL 3, a copy of version 3.0.1 states ODbL, and the UD release of the same layer states CC BY 4.0"
  - path: $data/de-gerdracor/train.jsonl.gz
    scheme: de-gerdracor
    share: 0.13
    credit: "German: GerDraCor-Coref, one document an act (quadrama/gerdracor-coref at 3e6f6bb; CC0)"
  - path: $data/fr-litbank/train.jsonl.gz
    scheme: fr-litbank
    share: 0.125
    credit: "French: fr-litbank (lattice-8094/fr-litbank at 4b19789; CC BY-SA)"
  - path: $data/fr-democrat/train.jsonl.gz
    scheme: fr-democrat
    share: 0.43
    credit: "French: Democrat's legal texts, as Bruno Oberle redistributes them (boberle/coreference_databases at e396e6f; CC BY-SA 4.0)"
  - path: $data/nl-openboek/train.jsonl.gz
    scheme: nl-openboek
    share: 0.29
    credit: "Dutch: OpenBoek (andreasvc/openboek at 23f7969; CC BY 4.0)"
  - path: $data/ko-koconovel/train.jsonl.gz
    scheme: ko-koconovel
    share: 0.07
    credit: "Korean: KoCoNovel (storidient/KoCoNovel at 211e57d; CC BY-SA 4.0)"
  - path: $data/ja-wac/train.jsonl.gz
    scheme: ja-wac
    share: 0.07
    credit: "Japanese: the Wikipedia Annotated Corpus, with spans derived by rule (ku-nlp/WikipediaAnnotatedCorpus at 7d87af5; CC BY-SA 4.0)"
dev:
  - {path: $data/es-ancora/dev.jsonl.gz, scheme: es-ancora, limit: 40, credit: 40 documents of AnCora dev}
  - {path: $data/ontogum/dev.conllu.gz, skip_genres: *non-commercial, credit: OntoGUM dev less its non-commercial genres}
method: {epochs: 5, int8: true}
export: true
