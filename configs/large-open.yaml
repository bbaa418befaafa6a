extends: large-first
description: The first stage of `large`, on only the corpora that `corefnn download` fetches.
notes: It learns who says a quotation only from those that hold an "I".
train:
  - &ontogum
    path: $data/ontogum/train.conllu.gz
    phrases: $data/gum/train.conllu.gz
    skip_genres: [essay, fiction, letter, podcast, whow]
    credit: OntoGUM and GUM train less their non-commercial genres (Georgetown University; annotations CC BY 4.0, texts CC BY, CC BY-SA or public domain)
  - {<<: *ontogum, path: $data/gum/train.conllu.gz, phrases: null, scheme: gum}
  - &litbank {path: $data/litbank/train.conll.gz, scheme: litbank, share: 0.3, credit: "LitBank train (Bamman, Lewke and Mansoor; CC BY 4.0)"}
  - {<<: *litbank, scheme: ontonotes, partial: true}
  - {path: $data/gap/gap-development.tsv, share: 0.11, credit: "GAP development (Google; Apache 2.0, texts CC BY-SA)"}
