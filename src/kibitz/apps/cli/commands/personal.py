"""`kibitz personalise`, `rating` and `predict`."""

from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import err, out, print_json, print_table
from kibitz.apps.cli.parameters import Encoding, Fen, Force, GameFiles, Json
from kibitz.apps.cli.reading import games_in
from kibitz.apps.cli.working import shown_progress, workshop
from kibitz.files import check_output, is_stream
from kibitz.formats.counts import counted
from kibitz.formats.fen import parse_fen
from kibitz.formats.ratings import STRONGEST, WEAKEST
from kibitz.formats.time_control import parse_time_control
from kibitz.models.human.fitting import LEAST_GAMES
from kibitz.players.human import POOL
from kibitz.services import personalising, prediction

app = typer.Typer()

Name = Annotated[str, typer.Option(help="The player, in any letter case.")]
Pool = Annotated[str | None, typer.Option(help="Whose ratings: lichess.org, chess.com or fide.")]


@app.command()
def personalise(
    files: GameFiles,
    name: Name,
    file: Annotated[Path, typer.Option("--out", dir_okay=False, help="Where the profile goes.")],
    force: Force = False,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Fit a profile to one player's games, for `human` to play like them."""
    check_output(file, force, inputs=files)
    with workshop() as shop, shown_progress("Fitting") as progress:
        fitted = personalising.personalise(shop, games_in(files, encoding), name, file, progress)
    profile, gains, told = fitted.profile, fitted.gains, err if is_stream(file) else out
    if as_json:
        return print_json(
            {
                "name": profile.name,
                "rating": profile.rating,
                "games": profile.games,
                "held_out": {key: vars(gain) for key, gain in gains.items()},
            }
        )
    told.print(
        f"Wrote {file}: {profile.name}, {profile.rating} ({profile.pool}), from {counted(profile.games, 'game')}."
    )
    for moves, gain in gains.items():
        change = f"{100 * (gain.after - gain.before):+.1f} +-{100 * gain.error:.1f} points" + (
            "" if gain.is_clear else ": no clear gain"
        )
        told.print(
            f"Latest {counted(gain.games, 'game')}, held out, {moves}: "
            f"{gain.before:.1%} matched without it, {gain.after:.1%} with it ({change})"
        )
    if not gains:
        told.print(f"Its gain was not measured: that takes {LEAST_GAMES} games.")
    return told.print(f"It plays as human,profile={file}")


@app.command()
def rating(files: GameFiles, name: Name, pool: Pool = None, encoding: Encoding = None, as_json: Json = False) -> None:
    """Estimate a player's rating from the moves of their latest games, by default on the scale of their site."""
    pool = str(POOL.parse(pool)) if pool else None
    with workshop() as shop, shown_progress("Estimating") as progress:
        person = personalising.estimate_rating(shop, games_in(files, encoding), name, progress, pool)
    found = person.estimate
    if as_json:
        print_json({"name": person.name, "pool": person.pool, **vars(found)})
    else:
        out.print(
            f"{person.name} plays like {found.rating} ({person.pool}), from {counted(found.games, 'game')}; "
            f"95%: {found.low} to {found.high}"
        )


@app.command()
def predict(
    fen: Fen = None,
    ratings: Annotated[
        list[int] | None, typer.Option("--rating", min=WEAKEST, max=STRONGEST, help="May be repeated.")
    ] = None,
    pool: Pool = None,
    tc: Annotated[str, typer.Option(help="The time control.")] = str(prediction.TIME_CONTROL),
    as_json: Json = False,
) -> None:
    """Show what players of each rating would do in a position, and how likely they are to blunder."""
    board, ratings = parse_fen(" ".join(fen or ["start"])), ratings or list(prediction.RATINGS)
    pool, control = str(POOL.parse(pool or POOL.default)), parse_time_control(tc)
    with workshop() as shop:
        predictions = prediction.predict(shop, board, ratings, pool, control)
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
