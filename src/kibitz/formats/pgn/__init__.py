"""PGN: a compiled reader that checks every move, and a writer."""
