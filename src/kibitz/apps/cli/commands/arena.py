"""`kibitz match` and `kibitz tournament`."""

import time
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

import typer

from kibitz.apps.cli.console import out, print_json, warn
from kibitz.apps.cli.parameters import (
    Cluster,
    Concurrency,
    Depth,
    Encoding,
    Force,
    Json,
    Movetime,
    Nodes,
    Openings,
    Plot,
    Spec,
)
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.apps.cli.reading import decoding, games_in
from kibitz.apps.cli.standings import print_standings
from kibitz.arena.adjudication import Adjudication
from kibitz.arena.entrants import Entrant, Pace, enter
from kibitz.arena.event import Event, began_without_openings, check_record, play_event
from kibitz.arena.game import Outcome, Rules
from kibitz.arena.match import Tally
from kibitz.arena.ratings import Results
from kibitz.arena.starts import INITIAL, read_starts
from kibitz.arena.statistics import Sprt
from kibitz.errors import SpecError
from kibitz.files import check_output
from kibitz.formats.time_control import parse_time_control
from kibitz.parallel import Workers

app = typer.Typer()

Tc = Annotated[str | None, typer.Option(help="[MOVES/]SECONDS[+INCREMENT]; 10+0.1 if no limit is given.")]
Plies = Annotated[int | None, typer.Option(min=0, help="Cut PGN openings to this many plies.")]
Chess960 = Annotated[bool, typer.Option("--chess960", help="Play Chess960; with no openings, from random starts.")]
Pgn = Annotated[Path | None, typer.Option(dir_okay=False, help="Write the games here, and a journal beside them.")]
WinScore = Annotated[int | None, typer.Option(min=1, metavar="CP", help="Adjudicate a win once both players agree.")]
DrawScore = Annotated[int | None, typer.Option(min=0, metavar="CP", help="Adjudicate a draw, from move 35.")]
MaxMoves = Annotated[int | None, typer.Option(min=1, help="Adjudicate a draw after this many moves.")]
Syzygy = Annotated[str, typer.Option(metavar="FOLDER", help="Adjudicate by these tablebases.")]
Margin = Annotated[int, typer.Option(min=0, metavar="MS", help="By which a clock may be overrun.")]
Concessions = Annotated[bool, typer.Option("--concessions", help="Let players resign and agree draws.")]


def _check_outputs(given: dict[str, Any]) -> None:
    inputs = [given["openings"], *(given.get("rate") or [])]
    check_record(given["pgn"], given["force"], inputs)
    check_output(given.get("plot"), given["force"], [*inputs, given["pgn"]])


def _warn_of_repeats(repeats: int) -> None:
    if repeats:
        warn(f"{repeats:,} games only repeat others, and do not narrow the intervals")


def _entrants(specs: list[str], given: dict[str, Any]) -> list[Entrant]:
    limits = given["movetime"], given["depth"], given["nodes"]
    control = given["tc"] or (None if any(limits) else "10+0.1")
    return enter(specs, Pace(parse_time_control(control) if control else None, *limits))


def _play(
    meetings: list[tuple[Entrant, Entrant]],
    games: int,
    given: dict[str, Any],
    note: Callable[[int, Outcome], bool],
    status: Callable[[], str],
) -> None:
    """`given` holds the options that the two commands share."""
    openings, chess960, text = given["openings"], given["chess960"], decoding(given["encoding"])
    if not (openings or chess960 or given["force"]) and began_without_openings(given["pgn"]):
        warn(f"{given['pgn']} was begun with every game from the initial position, and goes on so")
        openings = Path(INITIAL)
    starts = read_starts(openings, given["seed"], chess960=chess960, plies=given["plies"], on_fault=warn, decoding=text)
    adjudication = Adjudication(
        given["win_score"], given["draw_score"], most_moves=given["max_moves"], tablebases=given["syzygy"]
    )
    event = Event(meetings, starts, Rules(adjudication, given["margin"] / 1000, given["concessions"]), given["seed"])
    played, shown = 0, 0.0

    def noted(number: int, outcome: Outcome) -> bool:
        nonlocal played, shown
        is_over, played = note(number, outcome), played + 1
        if outcome.is_forfeit:
            warn(f"game {number + 1}, {outcome.white} - {outcome.black}: {outcome.reason}")
        if time.monotonic() - shown > 0.5:
            shown = time.monotonic()
            show(played / games, f"{played}/{games} games  {status()}")
        return is_over

    with Workers(given["concurrency"], given["cluster"]) as workers, progress_bar("Playing") as show:
        play_event(event, games, workers, given["pgn"], noted, force=given["force"])


def _sprt(text: str) -> Sprt:
    try:
        test = Sprt(*map(float, text.strip("[]() ").split(",")))
    except (TypeError, ValueError):
        test = None
    if not (test and -500 <= test.elo0 < test.elo1 <= 500 and 0 < test.alpha < 0.5 and 0 < test.beta < 0.5):
        raise SpecError(f"--sprt takes ELO0,ELO1[,ALPHA,BETA], rising and within 500 of zero, not {text!r}")
    return test


def _score_text(summary: dict[str, Any]) -> str:
    low, high = (f"{summary[end]:+.0f}" if summary[end] is not None else "no bound" for end in ("low", "high"))
    text = f"+{summary['wins']} ={summary['draws']} -{summary['losses']} ({summary['score']:.1%})"
    text += f"  Elo {summary['elo']:+.0f} ({low} to {high})"
    if test := summary.get("sprt"):
        text += f"  LLR {test['llr']:.2f} ({test['bounds'][0]:.2f}, {test['bounds'][1]:.2f})"
    return text


@app.command()
def match(
    first: Spec,
    second: Spec,
    games: Annotated[int | None, typer.Option(min=1, help="100, or with --sprt as many as it takes.")] = None,
    tc: Tc = None,
    movetime: Movetime = None,
    depth: Depth = None,
    nodes: Nodes = None,
    openings: Openings = None,
    plies: Plies = None,
    chess960: Chess960 = False,
    pgn: Pgn = None,
    sprt: Annotated[str | None, typer.Option(metavar="ELO0,ELO1", help="Stop once this test is decided.")] = None,
    win_score: WinScore = None,
    draw_score: DrawScore = None,
    max_moves: MaxMoves = None,
    syzygy: Syzygy = "",
    margin: Margin = 0,
    concessions: Concessions = False,
    seed: int = 1,
    force: Force = False,
    encoding: Encoding = None,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Play pairs of games with colours swapped. A spec may set its own tc, movetime, depth or nodes."""
    given = dict(locals())
    _check_outputs(given)
    with compile_progress():
        one, other = _entrants([first, second], given)
        tally = Tally(one.name, other.name, _sprt(sprt) if sprt else None)

        def note(number: int, outcome: Outcome) -> bool:
            tally.add(number, outcome)
            return tally.is_over()

        _play([(one, other)], games or (1_000_000 if sprt else 100), given, note, lambda: _score_text(tally.summary()))
    summary = tally.summary()
    _warn_of_repeats(summary["repeats"])
    if as_json:
        return print_json(summary)
    out.print(f"{one.name} against {other.name}, {tally.games} games\n{_score_text(summary)}")
    out.print(f"Pairs by score, from 0 to 2: {summary['pentanomial']}. Likelihood of superiority: {summary['los']:.1%}")
    out.print("Endings: " + ", ".join(f"{cause} {count}" for cause, count in summary["endings"].items()))
    return (
        out.print(f"The test {f'accepts {tally.verdict()}' if tally.verdict() else 'is undecided'}.") if sprt else None
    )


def _anchor(text: str) -> tuple[str, float]:
    name, _, rating = text.rpartition("=")
    if not name or not rating.strip().lstrip("-").isdecimal():
        raise SpecError(f"--anchor takes NAME=RATING, not {text!r}")
    return name.strip(), float(rating)


@app.command()
def tournament(
    specs: Annotated[list[str] | None, typer.Argument(help="Two players or more.")] = None,
    games: Annotated[int, typer.Option(min=1, help="For each two that meet, rounded up to pairs.")] = 20,
    gauntlet: Annotated[bool, typer.Option("--gauntlet", help="Only the first meets the others.")] = False,
    rate: Annotated[list[Path] | None, typer.Option(help="Rate the games in this PGN file; may be repeated.")] = None,
    anchor: Annotated[str | None, typer.Option(metavar="NAME=RATING", help="Otherwise the average is 0.")] = None,
    plot: Plot = None,
    tc: Tc = None,
    movetime: Movetime = None,
    depth: Depth = None,
    nodes: Nodes = None,
    openings: Openings = None,
    plies: Plies = None,
    chess960: Chess960 = False,
    pgn: Pgn = None,
    win_score: WinScore = None,
    draw_score: DrawScore = None,
    max_moves: MaxMoves = None,
    syzygy: Syzygy = "",
    margin: Margin = 0,
    concessions: Concessions = False,
    seed: int = 1,
    force: Force = False,
    encoding: Encoding = None,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Play a round robin or a gauntlet, or read games, and rate the players."""
    given = dict(locals())
    _check_outputs(given)
    if len(specs or []) < 2 and (specs or not rate):
        raise SpecError("a tournament needs two players or more, or --rate FILE")
    with compile_progress():
        results, fixed, entrants = Results(), _anchor(anchor) if anchor else None, _entrants(specs or [], given)
        for game in games_in(rate or [], encoding):
            names = [game.tags.get(side, "").strip() for side in ("White", "Black")]
            if game.result != "*" and all(name.strip("?") for name in names):
                moves = (game.tags.get("FEN"), game.codes.tobytes()) if len(game.codes) else None
                results.add(names[0], names[1], {"1-0": 1, "0-1": 0}.get(game.result, 0.5), moves)
        if fixed and fixed[0].casefold() not in (each.name.casefold() for each in entrants):
            if entrants and not rate:
                raise SpecError(f"the anchor must be one of {', '.join(each.name for each in entrants)}")
            results.find(fixed[0])

        def note(_: int, outcome: Outcome) -> bool:
            results.add(outcome.white, outcome.black, outcome.points, outcome.identity)
            return False

        if meetings := [pair for pair in combinations(entrants, 2) if not gauntlet or pair[0] == entrants[0]]:
            _play(
                meetings,
                (games + games % 2) * len(meetings),
                given,
                note,
                lambda: f"{results.standings()[0].name} leads",
            )
    standings = results.standings(fixed)
    _warn_of_repeats(results.repeats)
    if apart := len(results.table) - len(standings):
        warn(f"{apart} players are left out: no games link them with these")
    if as_json:
        for each in standings:
            print_json({**vars(each), "losses_draws_wins": results.table[each.name]})
    else:
        print_standings(standings, results)
    if plot:
        from kibitz.arena.plots import plot_ratings

        plot_ratings(standings, plot)
