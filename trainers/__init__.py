"""Training with Lightning. Inference never imports this package."""
