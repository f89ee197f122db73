"""Games that are studied for their length rather than their result."""

import random
import statistics
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

import chess

from kibitz.arena.entrants import Entrant
from kibitz.arena.game import Outcome, Pairing, Rules, play_game
from kibitz.arena.starts import Start
from kibitz.parallel import Workers, scratch_journal


def play_series(one: Entrant, other: Entrant, starts: Sequence[Start], workers: Workers) -> Iterator[Outcome]:
    """One game from each start, with colours in turn, and no adjudication. An interrupted run resumes."""
    settings = {"kind": "series", "players": repr((one, other)), "starts": repr(starts)}
    with scratch_journal(settings, one.files() + other.files()) as journal:
        yield from (Outcome(**kept) for _, kept in journal.items())
        pairings = (
            Pairing(number, *((other, one) if number % 2 else (one, other)), start, Rules(), 1)
            for number, start in enumerate(starts)
            if number not in journal
        )
        for pairing, outcome in workers.run(play_game, pairings):
            journal.add(pairing.number, asdict(outcome))
            yield outcome


def distinct(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """Without repeats, which would narrow an interval and add nothing to what is known."""
    return list({outcome.identity: outcome for outcome in outcomes}.values())


def random_starts(count: int, plies: int, seed: int) -> list[Start]:
    dice, starts = random.Random(seed), []
    for _ in range(count):
        board = chess.Board()
        for _ in range(plies):
            board.push(dice.choice(list(board.legal_moves)))
        starts.append(Start(moves=" ".join(map(str, board.move_stack))))
    return starts


def scattered(fen: str, count: int, seed: int) -> list[Start]:
    """Legal positions with the men of `fen` on random squares, and White to move."""
    dice, men, starts = random.Random(seed), list(chess.Board(fen).piece_map().values()), list[Start]()
    while len(starts) < count:
        board = chess.Board(None)
        board.set_piece_map(dict(zip(dice.sample(chess.SQUARES, len(men)), men, strict=True)))
        if board.is_valid() and not board.is_game_over():
            starts.append(Start(board.fen()))
    return starts


def mean_text(values: Sequence[float], digits: int = 1) -> str:
    """With a 95% interval by the normal approximation."""
    if len(values) < 2:
        return f"{values[0]:.{digits}f}" if values else "-"
    return f"{statistics.mean(values):.{digits}f} +-{1.96 * statistics.stdev(values) / len(values) ** 0.5:.{digits}f}"
