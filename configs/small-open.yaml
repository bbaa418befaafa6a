extends: small-first
description: The first stage of `small`, on only the corpora that `corefnn download` fetches, with `large` as its teacher.
notes: Add texts of your own as further sources with a teacher, since it learns most from those.
train:
  - &ontogum
    path: $data/ontogum/train.conllu.gz
    phrases: $data/gum/train.conllu.gz
    skip_genres: [essay, fiction, letter, podcast, whow]
    credit: OntoGUM and GUM train less their non-commercial genres (Georgetown University; annotations CC BY 4.0, texts CC BY, CC BY-SA or public domain)
  - {<<: *ontogum, path: $data/gum/train.conllu.gz, phrases: null, scheme: gum}
  - &litbank {path: $data/litbank/train.conll.gz, scheme: litbank, credit: "LitBank train (Bamman, Lewke and Mansoor; CC BY 4.0)"}
  - {<<: *litbank, scheme: ontonotes, teacher: large}
  - &gap {path: $data/gap/gap-development.tsv, credit: "GAP development (Google; Apache 2.0, texts CC BY-SA)"}
  - {<<: *gap, teacher: large}
