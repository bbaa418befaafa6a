"""One module per paper, whose ``reproduce`` trains and scores every row of its tables.

Each has ``CORPORA``, the open corpora that it runs on by default, and ``reproduce(corpus, *, data, output, device,
seed)``, which gives a result that is valid JSON; ``output`` is a folder for whatever else it keeps. From those results
by corpus name, ``sections`` makes the named parts of a report, ``render`` all of it as Markdown, and ``draw`` the plot
that the report links to as ``PLOT``.
"""
