"""Whether `UCI_Elo` means what it says: by games, and by how often it blunders where real players had the move."""

import json
from collections import defaultdict
from itertools import islice, pairwise
from pathlib import Path

import chess
import numpy as np
import typer
from measuring import KIBITZ, run

from kibitz.arena.endings import by_rules
from kibitz.arena.move_matching import BANDS, questions
from kibitz.arena.series import mean_text
from kibitz.coach.judging import chance
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.time_control import time_control_of
from kibitz.models.human.cases import BLUNDER
from kibitz.models.human.tactics import material
from kibitz.native import U16, Array, as_array, kernel, popcount
from kibitz.players.protocol import Context, Limits
from kibitz.players.registry import make_player
from kibitz.rules.conversion import position_of
from kibitz.rules.making import advance
from kibitz.rules.pieces import ROOK
from kibitz.rules.position import Position, occupancy

app = typer.Typer()


@app.command()
def ladder(maia_1500: Path, games: int = 200, tc: int = 300, concurrency: int = 2):
    """The players take it for a game of `tc` seconds, but no clock runs, so the machine need not be idle."""
    steps = [
        (f"human:{high},TimeControl={tc}", f"human:{low},TimeControl={tc}")
        for low, high in pairwise(range(800, 2401, 400))
    ]
    anchor = f"human:1500,TimeControl={tc}", f"lc0:{maia_1500}"
    for pair in [*steps, anchor]:
        count = games // 4 if pair is anchor else games  # an even match tells more
        options = "--nodes", 1, "--games", count, "--concurrency", concurrency, "--json"
        found = json.loads(run(*KIBITZ, "match", *pair, *options).output)
        print(*pair, "+{wins} ={draws} -{losses}: {elo:+.0f} ({low:+.0f} to {high:+.0f})".format(**found), flush=True)


@app.command()
def blunders(file: Path, judge: str = "uci:stockfish", depth: int = 8, positions: int = 4000):
    """One judge scores the person's move and the dial's, at their rating, in every third position."""
    human, counts = make_player("human,seed=1"), defaultdict(list)
    with make_player(judge) as engine:

        def worth(board, *moves):
            return chance(engine.play(board, Limits(depth=depth, searchmoves=moves)).score)

        for game in read_games(file):
            for board, context, played in islice(questions(game), 0, None, 3):
                if len(band := counts[int(np.searchsorted(BANDS, context.rating, "right"))]) < positions:
                    moves, best = (
                        (played, human.play(board, None, context).move),
                        engine.play(board, Limits(depth=depth)),
                    )
                    lost = {move: move != best.move and chance(best.score) - worth(board, move) for move in set(moves)}
                    band.append([game.number, *(lost[move] >= BLUNDER for move in moves)])
    for band, rows in sorted(counts.items()):
        games, people, dial = np.array(rows).T
        ratio = dial.sum() / people.sum()
        error = 1.96 * np.linalg.norm(np.bincount(games, dial - ratio * people)) / people.sum()
        print(
            f"From {(0, *BANDS)[band]}: people {people.mean():.1%}, the dial {dial.mean():.1%},",
            f"ratio {ratio:.2f} +-{error:.2f}, of {len(rows)}",
        )


@kernel
def first_win(position: Position, moves: Array[U16], count: int, is_bare: bool) -> int:
    """The first ply at which the mover has a rook alone against a bare king or, else, is a queen up for good."""
    since = 0
    for ply in range(count):
        own = position.colours[position.side]
        if is_bare and popcount(occupancy(position)) == 3 and popcount(own & position.kinds[ROOK]) == 1:
            return ply
        since = since + 1 if abs(material(position)) >= 800 else 0
        if not is_bare and since > 2 and material(position) > 0:
            return ply
        advance(position, moves[ply])
    return -1


@app.command()
def conversion(files: list[Path], games: int = 40):
    """Won positions that people played out on the board, beside the dial at their ratings against itself."""
    found = defaultdict(list)
    for game in (game for file in files for game in read_games(file)):
        control = time_control_of(game.tags)
        if "FEN" in game.tags or not control or control.speed not in ("blitz", "rapid") or not game.codes.all():
            continue
        for is_bare in (False, True):
            ply = first_win(position_of(chess.Board()), as_array(game.codes), len(game.codes), is_bare)
            rating = game.rating(ply % 2 == 0)
            if ply >= 0 and rating and len(band := found[is_bare, int(np.searchsorted((1200, 1800), rating))]) < games:
                end = game.end()
                if end.is_game_over(claim_draw=True):  # resignations and flags say nothing of technique
                    band.append((game.detached(), ply, end))
    with make_player("human,seed=1") as human:
        for (is_bare, band), cases in sorted(found.items()):
            lengths = {"people": [], "the dial": []}
            for game, ply, end in cases:
                board = end.copy()
                while board.ply() > ply:
                    board.pop()
                while not by_rules(board):
                    context = Context(rating=game.rating(board.turn), time_control=str(time_control_of(game.tags)))
                    board.push(human.play(board, None, context).move)
                for last, own in zip((end, board), lengths.values(), strict=True):
                    own += [(last.ply() - ply + 1) / 2] * (last.is_checkmate() and (last.ply() - ply) % 2)
            told = (f"{who} mate in {len(own)}, after {mean_text(own)} moves" for who, own in lengths.items())
            print(
                f"{('A queen up', 'A rook alone')[is_bare]}, from {(0, 1200, 1800)[band]}, of {len(cases)}:",
                "; ".join(told),
            )


app()
