"""The documents to train on, for any engine."""
