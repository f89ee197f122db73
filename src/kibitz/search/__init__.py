"""The alpha-beta search, its hash table and its clock."""
