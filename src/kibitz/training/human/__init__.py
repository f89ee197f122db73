"""Training the human model, and fitting a profile to one player, which needs no PyTorch."""
