"""What the command line and the pages both do: one typed function for each thing, with its defaults.

A service takes the `Workshop` first, and borrows from it what it needs. One that is slow also takes a `Progress`.
"""
