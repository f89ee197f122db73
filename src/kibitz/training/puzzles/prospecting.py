"""Games of the human model against itself, searched just enough to find the candidates for puzzles."""

import random
from collections.abc import Iterator

import chess

from kibitz.coach.lines import spoils
from kibitz.formats.time_control import TimeControl
from kibitz.models.human.model import HumanModel, Setting
from kibitz.practice import mining
from kibitz.practice.mining import Find
from kibitz.practice.oracle import Opinion, Oracle, after

GLANCE = 5
"""The depth to which the moves that people might play are searched."""
LOOK = 2_500
"""Nodes for each step of a candidate."""
SWING = 17
"""The points of win chance that a move must give away."""
_BOOK_PLIES, _LONGEST_GAME, _FEWEST_MEN = 8, 150, 5
_SAFE, _SHARP = 0.05, 0.12
"""By the model's chance of a blunder: below one a move is hardly searched, and above the other more are tried."""
_TRIES, _RAREST = 7, 0.01
_DECIDED = 95
_TAKEN_BACK = 0.8
"""How many blunders are taken back, so that most games stay level and reach an ending."""
_PLAIN = 0.04
"""How many of the very many blunders that just leave a piece to be taken, or allow mate in one, are followed up."""
BEGINNERS = 2 * 10**9
"""From this seed on the players are beginners, who need plain puzzles: every mate and more of the rest is kept."""
_PLAIN_FOR_BEGINNERS = 0.3
_COMMON = 0.06
"""A blunder that this share of players makes is also looked at from their side."""


def _sample(dice: random.Random, shares: dict[chess.Move, float], count: int) -> list[chess.Move]:
    """Without replacement."""
    likely = [move for move, share in shares.items() if share >= _RAREST] or list(shares)[:1]
    return sorted(likely, key=lambda move: dice.expovariate(shares[move]))[:count]


def _defence(oracle: Oracle, board: chess.Board, blunder: chess.Move, shares: dict[chess.Move, float]) -> Find | None:
    if blunder == mining.tempting_among(board, shares):
        return mining.temptation(oracle, board, LOOK, blunder)
    return mining.threat(oracle, board, LOOK) if shares[blunder] > _COMMON else None


def _is_blunder(tried: Opinion, standing: float) -> bool:
    if len(tried.moves) < 2 or 100 - tried.chance < mining.WINNING - 3:
        return False
    return standing - tried.chance >= SWING or tried.score.is_mate()


def _is_plain(position: chess.Board, tried: Opinion) -> bool:
    if tried.score.is_mate():
        return tried.score.mate() == -1
    return position.is_capture(tried.moves[1]) and spoils(position, tried.moves[1].to_square) >= mining.CLEAR_GAIN


def prospect(oracle: Oracle, model: HumanModel, seed: int) -> Iterator[tuple[chess.Board, Find]]:
    """The candidates of one game, between players of a random rating."""
    dice, board, seen = random.Random(seed), chess.Board(), set[chess.Move]()
    is_easy = seed >= BEGINNERS
    rating = dice.uniform(600, 1200) if is_easy else dice.triangular(900, 2500, 1900)
    setting = Setting(rating=round(rating), time_control=TimeControl(300))
    oracle.forget()
    while board.ply() < _LONGEST_GAME and board.occupied.bit_count() >= _FEWEST_MEN and any(board.legal_moves):
        people = model.predict(board, [setting])[0]
        moves = _sample(dice, people.moves, _TRIES if people.blunder > _SHARP else 3)
        if board.ply() < _BOOK_PLIES or (people.blunder < _SAFE and board.ply() % 5):
            board.push(moves[0])
            continue
        recent = board.copy(stack=4)
        opinions = oracle.survey(recent, moves, GLANCE)
        standing = opinions[0].chance
        for tried in opinions:
            if not _is_blunder(tried, standing) or tried.moves[1] in seen:
                continue
            position, finds = after(recent, tried.moves[:1]), []
            followed = _PLAIN if not is_easy else 1 if tried.score.is_mate() else _PLAIN_FOR_BEGINNERS
            if not _is_plain(position, tried) or dice.random() < followed:
                seen.add(tried.moves[1])
                finds.append((position, mining.attack(oracle, position, LOOK)))
            if standing >= mining.HOLDING:
                finds.append((recent, _defence(oracle, recent, tried.moves[0], people.moves)))
            yield from ((place, find) for place, find in finds if find)
        played = next(each for each in opinions if each.moves[0] == moves[0])
        if standing - played.chance >= SWING and dice.random() < _TAKEN_BACK:
            played = opinions[0]
        board.push(played.moves[0])
        if max(played.chance, 100 - played.chance) > _DECIDED or board.halfmove_clock > 24:
            return
