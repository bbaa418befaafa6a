extends: base
notes: >
  It fetches FacebookAI/roberta-base (MIT licence, 500 MB) at first use. GUM's bio and voyage texts, GAP's and GICoref's
  are from Wikimedia projects, under CC BY-SA. `corefnn download` can't make three of the files: litbank-quotes
  (dbamman/litbank at 3e50db0, its coreference and quotations as JSON Lines, split as fold 0), tne (yanaiela/TNE at
  cf4a605, read from its viewer pages) and gicoref (TristaCao/into_inclusivecoref at 1121bef, the Wikipedia documents).
  The config `large-open` is this recipe without them.
