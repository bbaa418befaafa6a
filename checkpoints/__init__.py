"""The packaged models, a folder each."""
