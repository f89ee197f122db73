"""Test suites: positions with a best move, a move to avoid, a mate, or points for several moves."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import chess

from kibitz.arena.entrants import Entrant
from kibitz.errors import FormatError, PlayerError
from kibitz.formats.epd import Record, parse_move
from kibitz.parallel import Workers, scratch_journal

_POINTS = re.compile(r"([^\s,=]+(?:=[QRBN][+#]?)?)\s*=\s*(\d{1,6})\b")


@dataclass(frozen=True)
class Answer:
    name: str
    theme: str
    move: str
    """In SAN, or what kept the player from moving."""
    solved: bool
    points: int
    most: int


def is_question(record: Record) -> bool:
    return bool(record.best or record.avoid or record.mate or points_of(record)) and any(record.board.legal_moves)


def points_of(record: Record) -> dict[chess.Move, int]:
    """As the Strategic Test Suite gives them, in `c0`."""
    try:
        return {
            parse_move(record.board, san): int(points)
            for san, points in _POINTS.findall(record.operations.get("c0", ""))
        }
    except FormatError:  # an ordinary comment
        return {}


def theme_of(record: Record) -> str:
    """The `id` without its number."""
    return re.sub(r"[\s._#-]*\d+$", "", record.operations.get("id", ""))


def answer(task: tuple[int, Entrant, Record]) -> Answer:
    number, entrant, record = task
    name, points = record.operations.get("id", f"{number + 1}"), points_of(record)
    most = max(points.values(), default=1)
    with entrant.player() as player:
        try:
            player.new_game()
            decision = player.play(record.board, entrant.pace.limits())
        except PlayerError as error:
            return Answer(name, theme_of(record), str(error), False, 0, most)
    move, mate = decision.move, decision.score.mate() if decision.score is not None else None
    solved = move not in record.avoid and (
        move in record.best if record.best else not points or points.get(move) == most
    )
    if record.mate and not record.best:
        solved = solved and mate is not None and 0 < mate / record.mate <= 1
    return Answer(
        name, theme_of(record), record.board.san(move), solved, points.get(move, 0) if points else int(solved), most
    )


def run_suite(entrant: Entrant, records: Sequence[Record], workers: Workers) -> Iterator[Answer]:
    """In the order in which they are finished. An interrupted run resumes."""
    digest = hashlib.sha256(repr(records).encode()).hexdigest()
    with scratch_journal({"kind": "suite", "player": repr(entrant), "positions": digest}, entrant.files()) as journal:
        yield from (Answer(**kept) for _, kept in journal.items())
        tasks = ((number, entrant, record) for number, record in enumerate(records) if number not in journal)
        for (number, _, _), found in workers.run(answer, tasks):
            journal.add(number, vars(found))
            yield found
