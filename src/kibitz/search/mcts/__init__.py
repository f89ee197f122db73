"""Monte Carlo tree search, guided by any function from positions to move priors and values."""
