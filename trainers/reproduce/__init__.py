"""One module per paper, whose ``reproduce`` trains and scores every row of its tables.

Each has ``CORPORA``, the open corpora that it runs on by default; ``reproduce(corpus, *, data, output, device, seed)``,
which gives a result that is valid JSON; and ``render(results)``, which makes Markdown of those by corpus name.
``output`` is a folder for whatever else it keeps.
"""
