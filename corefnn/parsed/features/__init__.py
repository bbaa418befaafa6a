"""Parsed documents to tensors: candidate antecedents, pair features, and the feature sets built on them."""
