"""Fit `UCI_ShowWDL` to the engine's own games, and set it beside the results of games left out of the fit."""

from dataclasses import astuple
from itertools import pairwise
from pathlib import Path

import numpy as np
import typer

from kibitz.evaluation import nnue
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.weights import SHIPPED, load_weights, save_weights
from kibitz.training.nnue.calibration import fit_scale
from kibitz.training.nnue.replay import HALF_POINTS

BANDS = (0, 50, 100, 150, 200, 300, 400, 600)
"""Of the leader's score, in centipawns."""


def positions(file):
    """The game's number, the leader's centipawns and the leader's half points, for each of the engine's scores."""
    for game in read_games(file):
        is_ours = [game.tags[colour].startswith("engine") for colour in ("White", "Black")]
        scores = game.centipawns[np.resize(is_ours, len(game.centipawns))]
        for score in scores[np.abs(scores) < BANDS[-1]].tolist():
            result = HALF_POINTS[game.result]
            yield game.number, abs(score), result if score >= 0 else 2 - result


def main(file: Path, net: Path = SHIPPED / "nnue.safetensors", out: Path | None = None):
    """FILE is from `kibitz match`, from the initial position, against an equal. `--out` gets the fitted net."""
    numbers, centipawns, results = np.array(list(positions(file))).T
    scores, is_fitted = centipawns * nnue.load_net(net).scale.pawn / 100, numbers % 8 < 4
    scale = fit_scale(scores[is_fitted], results[is_fitted])
    print(f"Half of the games are won from {100 * scale.even_odds / scale.pawn:.0f} centipawns")
    for low, high in pairwise(BANDS):
        band = ~is_fitted & (low <= centipawns) & (centipawns < high)
        shown = np.mean([[wdl.wins, wdl.draws, wdl.losses] for wdl in map(scale.wdl, scores[band])], 0) / 10
        real = np.array([100 * np.mean(results[band] == result) for result in (2, 1, 0)])
        print(f"{low} to {high}, {len(set(numbers[band]))} games: shown {shown.round()}, real {real.round()}")
    if out:
        tensors, notes = load_weights(net, nnue.KIND, nnue.VERSION)
        save_weights(out, nnue.KIND, nnue.VERSION, tensors | {"scale": np.array(astuple(scale))}, notes)


typer.run(main)
