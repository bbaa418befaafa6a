"""What can be known and done about a text without a model."""
