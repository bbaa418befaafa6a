# First make its teacher, and the stage that it starts from: corefnn train large --output runs/large, and likewise small-first
extends: small-first
init: runs/small-first
seed: 1
notes: >
  Its teachers are the tuned roberta-base of `configs/base.yaml` and then `large`. Both also learnt from TNE (Elazar and
  others; MIT), and their labels are the only ones on the unlabelled texts. The encoder is under the Apache 2.0 licence.
  GUM's bio and voyage texts, GAP's, GICoref's and some unlabelled ones are under CC BY-SA. `corefnn download` can't make
  litbank-quotes, gicoref or the unlabelled files: docs/tuned-engine.md gives their publishers and commits. The config
  `small-open` runs without them.
train:
  - &ontogum
    path: $data/ontogum/train.conllu.gz
    phrases: $data/gum/train.conllu.gz
    skip_genres: &non-commercial [essay, fiction, letter, podcast, whow]
    share: 0.5
    credit: OntoGUM and GUM train less their non-commercial genres (Georgetown University; annotations CC BY 4.0, texts CC BY, CC BY-SA or public domain)
  - {<<: *ontogum, path: $data/gum/train.conllu.gz, phrases: null, scheme: gum}
  - &litbank
    path: $data/litbank-quotes/train.jsonl.gz
    scheme: litbank
    share: 0.25
    credit: LitBank train with its quotations (Bamman, Lewke, Mansoor and Sims; CC BY 4.0)
  - {<<: *litbank, scheme: ontonotes, partial: true}
  - &gap {path: $data/gap/gap-development.tsv, share: 0.375, credit: "GAP development (Google; Apache 2.0, texts CC BY-SA)"}
  - {<<: *gap, teacher: runs/large}
  - {path: $data/gicoref/wikipedia.jsonl.gz, partial: true, share: 0.125, credit: "GICoref's Wikipedia documents (Cao and Daumé; BSD 3-Clause, texts CC BY-SA)"}
  - &taught
    path: $data/unlabelled/novels.jsonl.gz
    offset: 84
    limit: 56
    teacher: runs/large
    share: 0.25
    credit: 2.8 million unlabelled words, over both stages, of fiction, biography, news, Wikipedia, blogs, podcasts, speeches, meetings, science, manuals and law (public domain, CC0, CC BY, CC BY-SA, MIT or Apache 2.0)
  - {<<: *taught, scheme: litbank}
  - &stories {<<: *taught, path: $data/unlabelled/stories.jsonl.gz, offset: 16, limit: 8}
  - {<<: *stories, scheme: litbank}
  - &tales {<<: *taught, path: $data/unlabelled/tales.jsonl.gz, offset: 48, limit: 28}
  - {<<: *tales, scheme: litbank}
  - {<<: *taught, path: $data/unlabelled/lives.jsonl.gz, offset: 20, limit: 20}
  - &wikinews {<<: *taught, path: $data/unlabelled/wikinews.jsonl.gz, offset: 1400, limit: 1200}
  - {<<: *wikinews, scheme: gum}
  - {<<: *taught, path: $data/unlabelled/onestop.jsonl.gz, offset: 141, limit: 48}
  - &wikipedia {<<: *taught, path: $data/unlabelled/wikipedia.jsonl.gz, offset: 28, limit: 32}
  - {<<: *wikipedia, scheme: gum}
  - &blog {<<: *taught, path: $data/unlabelled/blog.jsonl.gz, offset: 100, limit: 72}
  - {<<: *blog, scheme: gum}
  - &podcasts {<<: *taught, path: $data/unlabelled/podcasts.jsonl.gz, offset: 8, limit: 4}
  - {<<: *podcasts, scheme: gum}
  - {<<: *taught, path: $data/unlabelled/sotu.jsonl.gz, offset: 8, limit: 8}
  - {<<: *taught, path: $data/unlabelled/committee.jsonl.gz, offset: 4, limit: 4}
  - {<<: *taught, path: $data/unlabelled/meetings.jsonl.gz, offset: 4, limit: 4}
  - &science {<<: *taught, path: $data/unlabelled/science.jsonl.gz, offset: 8, limit: 4}
  - {<<: *science, scheme: gum}
  - {<<: *taught, path: $data/unlabelled/peps.jsonl.gz, offset: 8, limit: 8}
  - {<<: *taught, path: $data/unlabelled/rustbook.jsonl.gz, offset: 12, limit: 12}
  - {<<: *taught, path: $data/unlabelled/policies.jsonl.gz, offset: 12, limit: 12}
  - {<<: *taught, path: $data/unlabelled/decisions.jsonl.gz, offset: 4, limit: 4}
method: {epochs: 6, learning_rate: 6.0e-4, encoder_learning_rate: 2.0e-4}
