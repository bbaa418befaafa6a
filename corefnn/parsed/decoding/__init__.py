"""From scores to partitions: tensors in, tensors out, with no notion of text."""
