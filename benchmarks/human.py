"""The human model beyond move matching, on games that it was not trained on."""

import time
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
import typer
from measuring import share

from kibitz.arena.move_matching import LEAST_SECONDS, ROW, SKIPPED_PLIES, by_band, figure, questions
from kibitz.arena.series import mean_text
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.time_control import time_control_of
from kibitz.models.human import cases, network
from kibitz.models.human.fitting import fit_profile, measure
from kibitz.models.human.model import HumanModel, Setting
from kibitz.models.human.person import person_in
from kibitz.models.human.rating import estimate_rating
from kibitz.parallel import Workers
from kibitz.players.registry import make_player

app = typer.Typer()


def outlooks(corpus, games, plies):
    asked = corpus.cases(games, plies)
    return np.concatenate([output.outlook for output in HumanModel().run_cases(asked, corpus, searches=True)])


@app.command()
def speed(file: Path):
    model = HumanModel()
    for style in ("Without the search", "With it", "Typical", "Realistic"):
        player, seconds = make_player("human" if " " in style else f"human,style={style}"), []
        player.prepare()
        for game in islice(read_games(file), 12):
            for board, context, _ in questions(game):
                started = time.perf_counter()
                if " " in style:
                    model.predict(board, [Setting(rating=context.rating)], searches=style == "With it")
                else:
                    player.play(board, None, context)
                seconds.append(time.perf_counter() - started)
        print(f"{style}: {1000 * np.mean(seconds[1:]):.1f} ms, over {len(seconds) - 1} positions")


def matched(task):
    weights, searches, corpus, games, plies = task
    asked, played, rows = corpus.cases(games, plies), corpus.played(games, plies), np.zeros(len(games), ROW)
    asked["seconds"] = np.nan  # a player is not told them
    rows["game"], rows["rating"], rows["positions"], done = games, asked["rating"], 1, 0
    for output in HumanModel(weights).run_cases(asked, corpus, searches=searches):
        own = rows[done : done + len(output.outlook)]
        logits = output.logits[output.batch.places(played[done : done + len(own)])]
        own["top1"], own["loss"] = logits == np.maximum.reduceat(output.logits, output.batch.starts[:-1]), -logits
        done += len(own)
    return rows


@app.command()
def matching(file: Path, weights: Path | None = None, search: bool = True, every: int = 1, concurrency: int = 2):
    """The figures of `kibitz move-match human,style=Typical`, in batches and so in half the time."""
    corpus = cases.gather(read_games(file))
    games, plies = corpus.all_cases()
    hurried = np.flatnonzero(corpus.cases(games, plies)["clock"] < LEAST_SECONDS)
    ends = corpus.games["plies"].copy()
    np.minimum.at(ends, games[hurried], plies[hurried])
    asked = np.flatnonzero((plies >= SKIPPED_PLIES) & (plies < ends[games]) & (games % every == 0))
    tasks = [(weights, search, corpus, games[each], plies[each]) for each in np.array_split(asked, 4 * concurrency)]
    with Workers(concurrency) as workers:
        rows = np.concatenate([found for _, found in workers.run(matched, tasks)])
    for name, band in (by_band(rows) | {"All": rows}).items():
        top, loss = figure(band, "top1"), figure(band, "loss")
        print(f"{name}, {len(band):,}: {top.value:.2%} +-{top.error:.2%}, log-loss {loss.value:.4f} +-{loss.error:.4f}")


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
def profiles(files: list[Path], accounts: int = 8, games: int = 1000, tested: int = 240):
    """The accounts with most games in the files, which are oldest first. Each is tested after its first 1,000."""
    counts = Counter(game.tags.get(side) for file in files for game in read_games(file) for side in ("White", "Black"))
    played = {name: [] for name, _ in counts.most_common(accounts + 1) if name != "?"}
    played = dict(islice(played.items(), accounts))
    for game in (game for file in files for game in read_games(file)):
        for name in played.keys() & {game.tags.get("White"), game.tags.get("Black")}:
            played[name] += [game.detached()] if len(played[name]) < 1000 + tested else []
    model, found = HumanModel(), []
    for name, own in played.items():
        later = person_in(own[1000:], name, tested)
        for size in (games, 20):
            started = time.perf_counter()
            profile = fit_profile(model, person_in(own[1000 - size : 1000], name, size))[0]
            seconds, gains = time.perf_counter() - started, measure(model, profile, later).values()
            found.append([100 * (gain.after - gain.before) for gain in gains])
            speed = time_control_of(own[999].tags)
            print(f"{profile.rating}, {speed}, {size} games in {seconds:.0f} s: {np.round(found[-1], 2)}", flush=True)
    for size, gains in zip((games, 20), (found[::2], found[1::2]), strict=True):
        every, late = np.array(gains).T
        print(f"From {size} games: all moves {mean_text(every)}, after the first five {mean_text(late)}")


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


if __name__ == "__main__":
    app()
