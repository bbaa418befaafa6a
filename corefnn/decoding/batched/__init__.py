"""The papers' algorithms on torch tensors, over many documents at once. The default model never imports them."""
