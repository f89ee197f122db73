"""Training the net of the Maia paper."""
