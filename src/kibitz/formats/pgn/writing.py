"""Writing PGN in which names and comments stay text."""

import chess.pgn


def tag_text(value: object) -> str:
    """On one line, as a tag must be."""
    return " ".join(str(value).split())


def comment_text(text: str) -> str:
    """A comment can hold no brace, and a line of it must not pass for a tag."""
    return tag_text(text).replace("{", "(").replace("}", ")")


def pgn_text(game: chess.pgn.Game) -> str:
    """A game with the blank line that ends it."""
    return game.accept(chess.pgn.StringExporter(columns=None)) + "\n\n"
