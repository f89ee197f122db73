"""Residual nets in the format of Lc0, such as those of Maia."""
