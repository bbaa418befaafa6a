# First make the stage that it starts from: corefnn train multilingual-second --output runs/multilingual-second
extends: multilingual-second
init: runs/multilingual-second
seed: 2
# Chosen on dev: outside English it misses far more links than it gets wrong. Training ignores both.
least_mention: 0.12
link_bias: 0.75
train:
  - &ontogum
    path: $data/ontogum/train.conllu.gz
    phrases: $data/gum/train.conllu.gz
    skip_genres: &non-commercial [essay, fiction, letter, podcast, whow]
    share: 0.27
    credit: "English: OntoGUM and GUM train less their non-commercial genres (Georgetown University; annotations CC BY 4.0, texts CC BY, CC BY-SA or public domain)"
  - {<<: *ontogum, path: $data/gum/train.conllu.gz, phrases: null, scheme: gum}
  - &litbank
    path: $data/litbank-quotes/train.jsonl.gz
    scheme: litbank
    share: 0.07
    credit: "English: LitBank train with its quotations (Bamman, Lewke, Mansoor and Sims; dbamman/litbank at 3e50db0; CC BY 4.0)"
  - {<<: *litbank, scheme: ontonotes, partial: true}
  - {path: $data/gap/gap-development.tsv, share: 0.04, credit: "English: GAP development (Google; Apache 2.0, texts CC BY-SA)"}
  - path: $data/es-ancora/train.jsonl.gz
    scheme: es-ancora
    share: 0.25
    credit: "Spanish: AnCora-ES 2.0, from a third party's copy (germanferrero/PLN-2015 at 2680452), split as UD 2.9. That copy states GPL 3, a copy of version 3.0.1 states ODbL, and the UD release of the same layer states CC BY 4.0"
  - path: $data/de-gerdracor/train.jsonl.gz
    scheme: de-gerdracor
    share: 0.1
    credit: "German: GerDraCor-Coref, one document an act (quadrama/gerdracor-coref at 3e6f6bb; CC0)"
  - path: $data/fr-litbank/train.jsonl.gz
    scheme: fr-litbank
    share: 0.09
    credit: "French: fr-litbank (lattice-8094/fr-litbank at 4b19789; CC BY-SA)"
  - path: $data/fr-democrat/train.jsonl.gz
    scheme: fr-democrat
    share: 0.36
    credit: "French: Democrat's legal texts, as Bruno Oberle redistributes them (boberle/coreference_databases at e396e6f; CC BY-SA 4.0)"
  - path: $data/nl-openboek/train.jsonl.gz
    scheme: nl-openboek
    share: 0.29
    credit: "Dutch: OpenBoek (andreasvc/openboek at 23f7969; CC BY 4.0)"
  - path: $data/id-coin/train.jsonl.gz
    scheme: id-coin
    share: 1.0
    credit: "Indonesian: COIN, nine tenths of its official dev set (aimakerspace/seacorenlp-data at 39d94cb; CC BY-SA 4.0)"
  - path: $data/ko-koconovel/train.jsonl.gz
    scheme: ko-koconovel
    share: 0.05
    credit: "Korean: KoCoNovel (storidient/KoCoNovel at 211e57d; CC BY-SA 4.0)"
  - &japanese
    path: $data/ja-wac/train.jsonl.gz
    scheme: ja-wac
    share: 0.03
    credit: "Japanese: the Wikipedia Annotated Corpus, with spans derived by rule (ku-nlp/WikipediaAnnotatedCorpus at 7d87af5; CC BY-SA 4.0)"
  - {<<: *japanese, raw_text: true, share: 0.03}
method: {epochs: 4, learning_rate: 5.0e-4, encoder_learning_rate: 3.5e-4}
