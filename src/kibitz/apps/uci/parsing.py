"""What a GUI's commands mean."""

import re
from dataclasses import dataclass

import chess

from kibitz.errors import FormatError, PositionError
from kibitz.formats.fen import parse_fen
from kibitz.players.protocol import Context, Limits

_NUMBERS = "wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime", "perft"
_CASTLING = {"e1g1": "e1h1", "e1c1": "e1a1", "e8g8": "e8h8", "e8c8": "e8a8"}
_SETOPTION = re.compile(r"name\s+(.+?)(?:\s+value(?:\s+(.*))?)?", re.IGNORECASE)


@dataclass(frozen=True)
class Go:
    limits: Limits
    context: Context
    ponder: bool
    infinite: bool
    perft: int | None
    complaints: list[str]


def parse_setoption(text: str) -> tuple[str, str]:
    if not (found := _SETOPTION.fullmatch(text)):
        raise FormatError("setoption needs: name NAME [value VALUE]")
    return found[1], found[2] or ""


def _move(board: chess.Board, word: str) -> chess.Move:
    """GUIs write castling in either way, whatever UCI_Chess960 says."""
    if (
        board.chess960
        and word in _CASTLING
        and board.is_castling(chess.Move.from_uci(word))
        and not board.rooks & chess.BB_SQUARES[chess.parse_square(word[2:])]
    ):
        word = _CASTLING[word]
    try:
        move = board.parse_uci(word.lower())
        if not move and board.is_check():
            raise ValueError
        return move
    except ValueError:
        raise PositionError(f"illegal move {word[:20]} in {board.fen()}") from None


class Positions:
    """Reads `position` commands. One that continues the last costs only its new moves."""

    def __init__(self) -> None:
        self._start: tuple[str, bool] | None = None
        self._words: list[str] = []
        self._board = chess.Board()

    def parse(self, text: str, chess960: bool) -> chess.Board:
        """Raises PositionError."""
        head, *tail = re.split(r"(?i)\bmoves\b", text, maxsplit=1)
        words, start = tail[0].split() if tail else [], (head.strip(), chess960)
        known = len(self._words)
        if (start, words[:known]) != (self._start, self._words):
            self._board, known = parse_fen(head, chess960=chess960), 0
        self._start = None
        for word in words[known:]:
            self._board.push(_move(self._board, word))
        self._start, self._words = start, words
        return self._board


def parse_go(text: str, board: chess.Board) -> Go:
    """What cannot be read is left out, with a complaint."""
    numbers: dict[str, int] = {}
    flags, moves, complaints = set(), [], []
    words = text.lower().split()[::-1]
    while words:
        word = words.pop()
        if word in _NUMBERS:
            if words and re.fullmatch(r"[-+]?\d{1,19}(\.\d*)?", words[-1]):
                numbers[word] = int(words.pop().partition(".")[0])
            else:
                complaints.append(f"{word} needs a number")
        elif word in ("ponder", "infinite", "searchmoves"):
            flags.add(word)
        elif "searchmoves" in flags:
            try:
                moves.append(_move(board, word))
            except PositionError as error:
                complaints.append(str(error))
        else:
            complaints.append(f"go does not know {word[:20]}")
    own, other = "wb" if board.turn == chess.WHITE else "bw"
    seconds = {name: min(max(number, 0), 10**9) / 1000 for name, number in numbers.items()}
    counts = {name: max(number, 1) for name, number in numbers.items()}
    is_timed = "infinite" not in flags
    limits = Limits(
        depth=counts.get("depth"),
        nodes=counts.get("nodes"),
        mate=counts.get("mate"),
        movetime=seconds.get("movetime") if is_timed else None,
        clock=seconds.get(f"{own}time", seconds.get(f"{other}time")) if is_timed else None,
        increment=seconds.get(f"{own}inc", 0.0),
        moves_to_go=max(numbers.get("movestogo", 0), 0) or None,
        searchmoves=tuple(filter(None, moves)),
    )
    if complaints and not numbers and is_timed:  # a mistyped limit must not turn into none
        limits = Limits(movetime=1.0, searchmoves=limits.searchmoves)
    context = Context(clock=seconds.get(f"{own}time"), opponent_clock=seconds.get(f"{other}time"))
    return Go(limits, context, "ponder" in flags, not is_timed, counts.get("perft"), complaints[:10])
