"""What is said to an outside engine, and what its answers mean."""

import re

import chess
from chess.engine import Cp, Mate, Score, Wdl

from kibitz.players.protocol import Decision, Line, Turn

_OPTION = re.compile(r"option\s+name\s+(.{1,200}?)\s+type\s+(\w+)(?:.*\smin\s+(-?\d{1,19})\s+max\s+(-?\d{1,19}))?")
_NUMBER = re.compile(r"\s(depth|seldepth|multipv|nodes|hashfull|tbhits|cp|mate)\s+([-+]?\d{1,19})\b")
_WDL = re.compile(r"\swdl\s+(\d{1,9})\s+(\d{1,9})\s+(\d{1,9})\b")
_RANK = re.compile(r"\smultipv\s+(\d{1,3})\b")
_START = chess.Board()


def declared_option(line: str) -> tuple[str, str, range | None] | None:
    """The name, type and range of an `option` line."""
    if not (found := _OPTION.match(line.strip())):
        return None
    return found[1], found[2], range(int(found[3]), int(found[4]) + 1) if found[3] else None


class PositionWriter:
    """Writes `position` commands, spelling only the moves that are new since the last."""

    def __init__(self) -> None:
        self._root: chess.Board | None = None
        self._moves: list[chess.Move] = []
        self._text = ""

    def command(self, board: chess.Board) -> str:
        root, moves = board.root(), board.move_stack
        known = len(self._moves)
        if self._root is None or (root, root.chess960, moves[:known]) != (self._root, self._root.chess960, self._moves):
            usual = root == _START and not root.chess960
            self._text = "position startpos" if usual else f"position fen {root.fen(shredder=root.chess960)}"
            known = 0
        if not all(moves[known:]):  # Engines take no null move, so the history starts after the last one.
            self._root = None
            return PositionWriter().command(board.copy(stack=moves[::-1].index(chess.Move.null())))
        if len(moves) > known:
            self._text += (" " if known else " moves ") + " ".join([move.uci() for move in moves[known:]])
        self._root, self._moves = root, moves.copy()
        return self._text


def go_command(turn: Turn, *, pondering: bool) -> str:
    limits = turn.limits
    numbers = {"depth": limits.depth, "nodes": limits.nodes, "mate": limits.mate}
    if limits.movetime is not None:
        numbers["movetime"] = round(1000 * limits.movetime)
    if limits.clock is not None:
        ours, theirs = "wb" if turn.board.turn == chess.WHITE else "bw"
        other = limits.clock if turn.context.opponent_clock is None else turn.context.opponent_clock
        numbers |= {f"{ours}time": round(1000 * limits.clock), f"{theirs}time": round(1000 * other)}
        numbers["winc"] = numbers["binc"] = round(1000 * limits.increment) or None
        numbers["movestogo"] = limits.moves_to_go or None
    # Engines read a zero as no limit.
    words = [f"{name} {max(number, 1)}" for name, number in numbers.items() if number is not None] or ["infinite"]
    if limits.searchmoves:  # Last, since engines read moves to the end of the line.
        words += ["searchmoves", *(move.uci() for move in turn.moves)]
    return ("go ponder " if pondering else "go ") + " ".join(words)


class Findings:
    """The latest `info` lines of one search, kept as text until somebody asks what they say."""

    def __init__(self, board: chess.Board) -> None:
        self._board = board
        self._texts: dict[int, str] = {}
        self._parsed: dict[int, Line] = {}
        self._counts = ""

    def add(self, info: str) -> bool:
        """Take in an `info` line. Return whether it holds a line of play."""
        info = info.partition(" string")[0]
        if " nodes " in info:
            self._counts = info
        rank = int(found[1]) if (found := _RANK.search(info)) else 1
        has_moves = " pv " in info
        if has_moves or (" score " in info and " pv " not in self._texts.get(rank, "")):
            self._texts[rank] = info
            self._parsed.pop(rank, None)
        return has_moves

    def so_far(self) -> Decision | None:
        lines = self._lines()
        return self.decision(lines[0].moves[0]) if lines and lines[0].moves else None

    def decision(self, move: chess.Move, ponder: str = "") -> Decision:
        """The decision for `move`, whose first line starts with it whatever the engine last showed."""
        lines = self._lines()
        best = next((line for line in lines if line.moves[:1] == (move,)), None)
        # An engine that shows one line may play another move at the last moment: its score is still the best guide.
        others = [line for line in lines[best is None :] if line.moves and line.moves[0] != move]
        shown = best or (lines[0] if lines else Line(moves=()))
        if best is None or (ponder and len(best.moves) == 1):
            moves = self._legal_start([move.uci(), ponder])
            shown = Line(moves=moves, score=shown.score, wdl=shown.wdl, depth=shown.depth, seldepth=shown.seldepth)
        counts = _numbers(self._counts)
        return Decision(
            move=move,
            lines=(shown, *others),
            nodes=counts.get("nodes"),
            hashfull=counts.get("hashfull"),
            tbhits=counts.get("tbhits"),
        )

    def _lines(self) -> list[Line]:
        for rank in self._texts.keys() - self._parsed.keys():
            self._parsed[rank] = self._parse(self._texts[rank])
        # Midway through a depth, a move may stand both at its old rank and at its new one.
        distinct: dict[tuple[chess.Move, ...], Line] = {}
        for _, line in sorted(self._parsed.items()):
            distinct.setdefault(line.moves[:1], line)
        return list(distinct.values())

    def _parse(self, info: str) -> Line:
        numbers, wdl = _numbers(info), _WDL.search(info)
        score: Score | None = Mate(numbers["mate"]) if "mate" in numbers else None
        return Line(
            moves=self._legal_start(info.partition(" pv ")[2].split()),
            score=Cp(numbers["cp"]) if "cp" in numbers else score,
            wdl=Wdl(*map(int, wdl.groups())) if wdl else None,
            depth=numbers.get("depth"),
            seldepth=numbers.get("seldepth"),
        )

    def _legal_start(self, words: list[str]) -> tuple[chess.Move, ...]:
        board = self._board.copy(stack=False)
        for word in words:
            if not (move := legal_move(board, word)):
                break
            board.push(move)
        return tuple(board.move_stack)


def legal_move(board: chess.Board, word: str) -> chess.Move | None:
    try:
        return board.parse_uci(word.lower()) or None
    except ValueError:
        return None


def _numbers(info: str) -> dict[str, int]:
    return {name: int(number) for name, number in _NUMBER.findall(info)}
