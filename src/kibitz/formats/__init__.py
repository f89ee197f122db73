"""Chess files as people save them, and weight files."""
