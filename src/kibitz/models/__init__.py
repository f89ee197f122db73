"""From a position to move probabilities. Inference only."""
