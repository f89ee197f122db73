"""`kibitz experiment`: one module for each paper."""
