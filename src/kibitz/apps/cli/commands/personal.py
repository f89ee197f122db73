"""`kibitz personalise`, `rating` and `predict`."""

from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import out, print_json, print_table
from kibitz.apps.cli.parameters import Fen, GameFiles, Json
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.apps.cli.reading import games_in
from kibitz.errors import PositionError

app = typer.Typer()

Name = Annotated[str, typer.Option(help="The player, in any letter case.")]
Pool = Annotated[str | None, typer.Option(help="Whose ratings: lichess.org, chess.com or fide.")]


@app.command()
def personalise(
    files: GameFiles,
    name: Name,
    file: Annotated[Path, typer.Option("--out", dir_okay=False, help="Where the profile goes.")],
    as_json: Json = False,
) -> None:
    """Fit a profile to one player's games, for `human` to play like them."""
    if any(file.resolve() == each.resolve() for each in files):
        raise typer.BadParameter("would overwrite the games", param_hint="--out")
    with compile_progress():
        from kibitz.models.human.fitting import LEAST_GAMES, MOST_GAMES, fit_profile
        from kibitz.models.human.model import HumanModel
        from kibitz.models.human.person import person_in

        person = person_in(games_in(files), name, MOST_GAMES)
        with progress_bar("Fitting") as show:
            profile, gains = fit_profile(HumanModel(), person, show)
    profile.save(file)
    if as_json:
        return print_json(
            {
                "name": profile.name,
                "rating": profile.rating,
                "games": profile.games,
                "held_out": {key: vars(gain) for key, gain in gains.items()},
            }
        )
    out.print(f"Wrote {file}: {profile.name}, {profile.rating} ({profile.pool}), from {profile.games} games.")
    for moves, gain in gains.items():
        change = f"{100 * (gain.after - gain.before):+.1f} +-{100 * gain.error:.1f} points" + (
            "" if gain.is_clear else ": no clear gain"
        )
        out.print(
            f"Latest {gain.games} games, held out, {moves}: "
            f"{gain.before:.1%} matched without it, {gain.after:.1%} with it ({change})"
        )
    if not gains:
        out.print(f"Its gain was not measured: that takes {LEAST_GAMES} games.")
    return out.print(f"It plays as human,profile={file}")


@app.command()
def rating(files: GameFiles, name: Name, pool: Pool = None, as_json: Json = False) -> None:
    """Estimate a player's rating from the moves of their latest games, by default on the scale of their site."""
    with compile_progress():
        from kibitz.models.human.model import HumanModel
        from kibitz.models.human.person import person_in
        from kibitz.models.human.rating import MOST_GAMES, estimate_rating
        from kibitz.players.human import POOL

        person = person_in(games_in(files), name, MOST_GAMES)
        pool = str(POOL.parse(pool)) if pool else person.latest()[1]
        with progress_bar("Estimating") as show:
            found = estimate_rating(HumanModel(), person, pool, show)
    if as_json:
        print_json({"name": person.name, "pool": pool, **vars(found)})
    else:
        out.print(
            f"{person.name} plays like {found.rating} ({pool}), from {found.games} games; "
            f"95%: {found.low} to {found.high}"
        )


@app.command()
def predict(
    fen: Fen = None,
    ratings: Annotated[list[int] | None, typer.Option("--rating", min=600, max=2600, help="May be repeated.")] = None,
    pool: Pool = None,
    tc: Annotated[str, typer.Option(help="The time control.")] = "300",
    as_json: Json = False,
) -> None:
    """Show what players of each rating would do in a position, and how likely they are to blunder."""
    with compile_progress():
        from kibitz.formats.fen import parse_fen
        from kibitz.formats.time_control import parse_time_control
        from kibitz.models.human.model import HumanModel, Setting
        from kibitz.players.human import POOL

        board, ratings = parse_fen(" ".join(fen or ["start"])), ratings or [800, 1200, 1600, 2000, 2400]
        if not any(board.legal_moves):
            raise PositionError("there is no move to play")
        settings = [
            Setting(rating=each, pool=str(POOL.parse(pool or POOL.default)), time_control=parse_time_control(tc))
            for each in ratings
        ]
        predictions = HumanModel().predict(board, settings)
    rows = []
    for level, each in zip(ratings, predictions, strict=True):
        moves = {board.san(move): share for move, share in each.moves.items()}
        if as_json:
            print_json(
                {"rating": level, "moves": moves, "wdl": each.wdl, "blunder": each.blunder, "seconds": each.seconds}
            )
        likeliest = "  ".join(f"{san} {share:.0%}" for san, share in list(moves.items())[:4])
        rows.append(
            [level, likeliest, f"{each.wdl[0] + each.wdl[1] / 2:.0%}", f"{each.blunder:.0%}", f"{each.seconds:.1f}"]
        )
    if not as_json:
        print_table(["Rating", "Moves", "Scores", "Blunders", "Seconds"], rows, left=2)
