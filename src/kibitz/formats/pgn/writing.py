"""Writing PGN in which names and comments stay text."""

import chess.pgn


class _Exporter(chess.pgn.StringExporter):
    def visit_header(self, tagname: str, tagvalue: str) -> None:
        super().visit_header(tagname, tagvalue.replace("\\", "\\\\").replace('"', '\\"'))


def tag_text(value: object) -> str:
    """On one line, as a tag must be."""
    return " ".join(str(value).split())


def pgn_text(game: chess.pgn.Game) -> str:
    """A game with the blank line that ends it."""
    return game.accept(_Exporter(columns=None)) + "\n\n"
