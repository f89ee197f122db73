"""The Maia paper's move matching: of its own nets and Stockfish, and of a self-taught net as it learns."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.arena.entrants import Entrant, Pace, enter
from kibitz.errors import FormatError

BANDS = range(1100, 2100, 200)
Matched = dict[str, NDArray[Any]]
"""By player, the rows of `move_matching`."""
Measure = Callable[[list[Entrant]], Matched]


def maia(nets: Path, stockfish: str, depths: Sequence[int], measure: Measure) -> Matched:
    """For `human`, each of Maia's nets, Stockfish, and the net nearest to each mover's rating. Raises FormatError."""
    named = ((re.fullmatch(r"maia-(\d+)\.pb(\.gz)?", each.name), each) for each in sorted(nets.iterdir()))
    files = {int(found[1]): each for found, each in named if found}
    if not files:
        raise FormatError(f"{nets} holds no maia-RATING.pb.gz")
    specs = [f"lc0:{each},name=Maia {rating}" for rating, each in files.items()]
    specs += [f"uci:{stockfish},depth={depth},name=Stockfish depth {depth}" for depth in depths]
    results = measure(enter(["human,style=Typical,name=human", *specs], Pace(nodes=1)))
    ratings, parts = sorted(files), []
    for index, rating in enumerate(ratings):
        rows = results[f"Maia {rating}"]
        parts.append(rows[np.searchsorted(ratings[1:], rows["rating"], side="right") == index])
    return results | {"Maia of the mover's rating": np.concatenate(parts)}


def leela(folder: Path, nodes: int, measure: Measure) -> Matched:
    """For snapshots from early, midway and late in a run of `zero`. Raises FormatError."""
    steps = {int(path.stem): path for path in folder.glob("snapshots/*.safetensors") if path.stem.isdecimal()}
    if not steps:
        raise FormatError(f"{folder} holds no snapshots: it is not the folder of `kibitz train zero`")
    nearest = dict.fromkeys(min(steps, key=lambda step: abs(step - share * max(steps))) for share in (0.05, 0.4, 1))
    return measure(enter([f"zero:{steps[step]},name=zero at step {step}" for step in nearest], Pace(nodes=nodes)))
