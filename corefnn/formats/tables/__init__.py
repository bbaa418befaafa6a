"""Tables: CSV, TSV and Parquet, with one document in each row."""

TABLE_FORMATS = ("csv", "tsv", "parquet")
ENTITIES, REWRITTEN = "coref_entities", "coref_rewritten"
"""The columns that we add."""
