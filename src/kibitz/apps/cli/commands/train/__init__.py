"""One module a `kibitz train` command."""
