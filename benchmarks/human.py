"""The human model beyond move matching, on games that it was not trained on."""

import time
from itertools import islice
from pathlib import Path

import numpy as np
import typer
from measuring import share

from kibitz.arena.move_matching import LEAST_SECONDS, SKIPPED_PLIES, questions
from kibitz.formats.pgn.reading import read_games
from kibitz.models.human import cases, network
from kibitz.models.human.fitting import fit_profile, measure
from kibitz.models.human.model import HumanModel
from kibitz.models.human.person import person_in
from kibitz.models.human.rating import estimate_rating
from kibitz.players.registry import make_player

app = typer.Typer()


def outlooks(corpus, games, plies):
    return np.concatenate([output.outlook for output in HumanModel().run_cases(corpus.cases(games, plies), corpus)])


@app.command()
def speed(file: Path):
    for style in ("Typical", "Realistic"):
        player, seconds = make_player(f"human,style={style}"), []
        player.prepare()
        for game in islice(read_games(file), 30):
            for board, context, _ in questions(game):
                started = time.perf_counter()
                player.play(board, None, context)
                seconds.append(time.perf_counter() - started)
        print(
            f"{style}: {1000 * np.mean(seconds):.1f} ms a move, {1000 * max(seconds):.1f} at most, over {len(seconds)}"
        )


@app.command()
def blunders(file: Path):
    """All moves that lost ten points by the games' evaluations, and as many others. Half sets the threshold."""
    corpus = cases.gather(read_games(file))
    games, plies = corpus.all_cases()
    lost = corpus.chances_lost(games, plies)
    is_asked = (plies >= SKIPPED_PLIES) & ~(corpus.cases(games, plies)["clock"] < LEAST_SECONDS)
    bad, good = (np.flatnonzero(is_asked & each) for each in (lost >= cases.BLUNDER, lost < cases.BLUNDER))
    chosen = np.concatenate([bad, np.random.default_rng(0).choice(good, len(bad), replace=False)])
    risks, truth = outlooks(corpus, games[chosen], plies[chosen])[:, network.BLUNDER], lost[chosen] >= cases.BLUNDER
    is_tested = games[chosen] % 2 == 1
    right = (risks > np.median(risks[~is_tested])) == truth
    print("Right:", share(int(right[is_tested].sum()), int(is_tested.sum())))


@app.command()
def times(file: Path):
    corpus = cases.gather(read_games(file))
    games, plies = corpus.all_cases()
    spent = corpus.seconds_spent(games, plies)
    kept = ~np.isnan(spent) & (plies >= SKIPPED_PLIES) & (corpus.cases(games, plies)["clock"] >= LEAST_SECONDS)
    games, real = games[kept], np.log1p(spent[kept])
    expected, dice = outlooks(corpus, games, plies[kept])[:, network.TIME], np.random.default_rng(0)
    for name, pair in (("seconds", np.expm1([real, expected])), ("log(1 + seconds)", np.array([real, expected]))):
        weights = (dice.poisson(size=games.max() + 1)[games] for _ in range(200))  # a bootstrap over games
        again = [
            (moments := np.cov(pair, fweights=each))[0, 1] / np.sqrt(moments[0, 0] * moments[1, 1]) for each in weights
        ]
        print(
            f"Correlation in {name}: {np.corrcoef(pair)[0, 1]:.3f} +-{1.96 * np.std(again):.3f}",
            f"over {len(real):,} moves",
        )


@app.command()
def profiles(files: list[Path]):
    """Each file holds one player's games, oldest first, and is named after them."""
    model, fitted, later = HumanModel(), {}, {}
    for file in files:
        name, games = file.name.partition(".")[0], [game.detached() for game in islice(read_games(file), 1400)]
        started = time.perf_counter()
        fitted[name], later[name] = (
            fit_profile(model, person_in(games[:1000], name, 1000))[0],
            person_in(games[1000:], name, 400),
        )
        print(f"{name}: fitted in {time.perf_counter() - started:.0f} s")
    names = list(fitted)
    for name, other in zip(names, names[1:] + names[:1], strict=True):
        for owner in (name, other):
            gains = measure(model, fitted[owner], later[name]).items()
            figures = (
                f"{moves} {gain.before:.1%} {100 * (gain.after - gain.before):+.2f} +-{100 * gain.error:.2f}"
                for moves, gain in gains
            )
            print(f"{name} with the profile of {owner}: {'; '.join(figures)}")


@app.command()
def ratings(file: Path, games: int = 10, people: int = 150):
    """The estimate from some games each, against the ratings in their tags."""
    played, model, rows = {}, HumanModel(), []
    for game in read_games(file):
        for side in ("White", "Black"):
            played.setdefault(game.tags.get(side, "?"), []).append(game.detached())
    for name in [name for name, own in played.items() if len(own) >= games and name != "?"][:people]:
        person = person_in(played[name], name, games)
        rating, pool = person.latest()
        found = estimate_rating(model, person, pool)
        rows.append((found.rating, rating, found.low <= rating <= found.high))
    found, truth, covered = np.array(rows).T
    print(
        f"Mean error {np.abs(found - truth).mean():.0f}, bias {(found - truth).mean():+.0f};",
        f"guessing the median errs by {np.abs(truth - np.median(truth)).mean():.0f}",
    )
    print("The interval covers", share(int(covered.sum()), len(rows)))


app()
