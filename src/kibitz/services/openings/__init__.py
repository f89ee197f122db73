"""The explorer, the repertoire and preparation."""
