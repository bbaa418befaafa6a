# The first stage of `small`. First make its teacher: corefnn train base --output runs/base
engine: tuned
description: A small, fast encoder, taught by a larger one. It fetches nothing.
scheme: OntoNotes rules, or with --scheme those of GUM or LitBank
notes: >
  Its teacher is the tuned roberta-base of `configs/base.yaml`, which also learnt from TNE (Elazar and others; MIT), and
  whose labels are the only ones on the unlabelled texts. The encoder is under the Apache 2.0 licence. GUM's bio and voyage
  texts, GAP's, GICoref's and some unlabelled ones are under CC BY-SA. `corefnn download` can't make litbank-quotes,
  gicoref or the unlabelled files: docs/tuned-engine.md gives their publishers and commits. The config `small-open` runs
  without them.
schemes: [ontonotes, gum, litbank]
encoder:
  pretrained: sentence-transformers/all-MiniLM-L6-v2
  revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  tuning: full
  window: 256
  dropout: 0.0
dropout: 0.1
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
  - {<<: *gap, teacher: runs/base}
  - {path: $data/gicoref/wikipedia.jsonl.gz, partial: true, share: 0.125, credit: "GICoref's Wikipedia documents (Cao and Daumé; BSD 3-Clause, texts CC BY-SA)"}
  - &taught
    path: $data/unlabelled/novels.jsonl.gz
    limit: 84
    teacher: runs/base
    share: 0.25
    credit: 1.6 million unlabelled words of fiction, biography, news, Wikipedia, blogs, podcasts, speeches, meetings, science, manuals and law (public domain, CC0, CC BY, CC BY-SA, MIT or Apache 2.0)
  - {<<: *taught, path: $data/unlabelled/novels.jsonl.gz, limit: 84, scheme: litbank}
  - {<<: *taught, path: $data/unlabelled/stories.jsonl.gz, limit: 16}
  - {<<: *taught, path: $data/unlabelled/stories.jsonl.gz, limit: 16, scheme: litbank}
  - {<<: *taught, path: $data/unlabelled/tales.jsonl.gz, limit: 48}
  - {<<: *taught, path: $data/unlabelled/tales.jsonl.gz, limit: 48, scheme: litbank}
  - {<<: *taught, path: $data/unlabelled/lives.jsonl.gz, limit: 20}
  - {<<: *taught, path: $data/unlabelled/wikinews.jsonl.gz, limit: 1400}
  - {<<: *taught, path: $data/unlabelled/wikinews.jsonl.gz, limit: 1400, scheme: gum}
  - {<<: *taught, path: $data/unlabelled/onestop.jsonl.gz, limit: 160}
  - {<<: *taught, path: $data/unlabelled/wikipedia.jsonl.gz, limit: 44}
  - {<<: *taught, path: $data/unlabelled/wikipedia.jsonl.gz, limit: 44, scheme: gum}
  - {<<: *taught, path: $data/unlabelled/blog.jsonl.gz, limit: 100}
  - {<<: *taught, path: $data/unlabelled/blog.jsonl.gz, limit: 100, scheme: gum}
  - {<<: *taught, path: $data/unlabelled/podcasts.jsonl.gz, limit: 8}
  - {<<: *taught, path: $data/unlabelled/podcasts.jsonl.gz, limit: 8, scheme: gum}
  - {<<: *taught, path: $data/unlabelled/sotu.jsonl.gz, limit: 8}
  - {<<: *taught, path: $data/unlabelled/committee.jsonl.gz, limit: 4}
  - {<<: *taught, path: $data/unlabelled/meetings.jsonl.gz, limit: 4}
  - {<<: *taught, path: $data/unlabelled/science.jsonl.gz, limit: 8}
  - {<<: *taught, path: $data/unlabelled/science.jsonl.gz, limit: 8, scheme: gum}
  - {<<: *taught, path: $data/unlabelled/peps.jsonl.gz, limit: 8}
  - {<<: *taught, path: $data/unlabelled/rustbook.jsonl.gz, limit: 12}
  - {<<: *taught, path: $data/unlabelled/guides.jsonl.gz, limit: 12}
  - {<<: *taught, path: $data/unlabelled/guides.jsonl.gz, limit: 12, scheme: gum}
  - {<<: *taught, path: $data/unlabelled/policies.jsonl.gz, limit: 12}
  - {<<: *taught, path: $data/unlabelled/decisions.jsonl.gz, limit: 4}
dev:
  - {path: $data/ontogum/dev.conllu.gz, skip_genres: *non-commercial, credit: OntoGUM dev less its non-commercial genres}
  - {path: $data/gum/dev.conllu.gz, skip_genres: *non-commercial, scheme: gum, singletons: keep, credit: GUM dev less its non-commercial genres}
  - {path: $data/litbank/dev.conll.gz, scheme: litbank, singletons: keep, credit: LitBank dev}
method: {epochs: 6, learning_rate: 1.0e-3, encoder_learning_rate: 2.5e-4, batch_words: 600}
export: true
