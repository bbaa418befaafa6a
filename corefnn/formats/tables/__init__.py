"""Tables: CSV, TSV and Parquet, with one document in each row."""

TABLE_FORMATS = ("csv", "tsv", "parquet")
