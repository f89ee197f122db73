"""Teaching Flounder."""
