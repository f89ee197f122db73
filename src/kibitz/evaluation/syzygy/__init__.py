"""Ronald de Man's Syzygy tables of wins, draws and losses, probed by kernels."""
