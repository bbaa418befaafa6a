"""One module per paper, whose ``reproduce`` trains and scores every row of its tables.

Each has ``reproduce(corpora, *, data, output, device, seed) -> dict``, a report that is valid JSON, and
``render(report) -> str``, the same as Markdown. ``output`` is a folder for whatever else it keeps.
"""
