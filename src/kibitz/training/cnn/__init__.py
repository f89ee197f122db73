"""The essay's network, taught by grandmasters."""
