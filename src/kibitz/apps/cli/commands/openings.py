"""`kibitz openings` and `kibitz prepare`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import out, print_json, print_table
from kibitz.apps.cli.opening_terms import AnySide, Name, Peer, Side, Since, Speed, Until, filter_for, flat
from kibitz.apps.cli.parameters import Encoding, Json
from kibitz.apps.cli.working import shown_progress, workshop
from kibitz.coach.openings.briefing import COVERED_MOVE, Habit
from kibitz.coach.openings.leaks import Leak, WeakLine
from kibitz.coach.openings.places import typed_moves
from kibitz.errors import SpecError
from kibitz.formats.counts import counted
from kibitz.formats.fen import parse_fen
from kibitz.formats.ratings import STRONGEST, WEAKEST
from kibitz.services.openings.explorer import Explored, ExploredMove, explore, find_leaks, scores_of
from kibitz.services.openings.preparing import Preparation, fetch_opponent, import_opponent
from kibitz.services.openings.preparing import prepare as prepare_for

app = typer.Typer()


def _score(move: ExploredMove) -> str:
    finished = move.wins + move.draws + move.losses
    return f"{(move.wins + move.draws / 2) / finished:.0%}" if finished else ""


def _show_explored(found: Explored, scores: dict[str, str]) -> None:
    whose = f"{found.name}'s results" if found.name else "White's results"
    out.print(f"{found.opening + ': ' if found.opening else ''}{counted(found.games, 'game')}, with {whose}")
    print_table(
        ["Move", "Games", "Won", "Drawn", "Lost", "Score", f"Peers ({found.rating})", "Engine"],
        (
            [
                move.san,
                *((move.games, move.wins, move.draws, move.losses) if move.games else [""] * 4),
                _score(move),
                f"{move.peers:.1%}",
                scores.get(move.uci, ""),
            ]
            for move in (*found.moves, *found.unplayed)
        ),
    )


def _section(title: str, lines: list[str]) -> None:
    if lines:
        out.print(f"\n{title}", style="bold")
        out.print("\n".join(f"  {line}" for line in lines))


def _leak_text(leak: Leak) -> str:
    return (
        f"{leak.place.line or 'The start'}: {leak.move}? ({leak.score}) in {leak.games} of "
        f"{counted(leak.reached, 'game')}, {leak.points:.1f} points lost. "
        f"Better is {leak.better} ({leak.better_score})."
    )


def _weak_text(line: WeakLine) -> str:
    games = counted(line.games, "game")
    return f"{line.place.line}: {line.score:.0%} from {games}, where {line.expected:.0%} was to be expected."


@app.command()
def openings(
    name: Name = None,
    colour: AnySide = None,
    moves: Annotated[str, typer.Option(help='From the start, or from --fen: "e4 c5".')] = "",
    fen: Annotated[str, typer.Option(help="The position.")] = "start",
    everyone: Annotated[bool, typer.Option("--everyone", help="The whole library, with White's results.")] = False,
    leaks: Annotated[bool, typer.Option("--leaks", help="List where the player keeps going wrong instead.")] = False,
    speed: Speed = None,
    since: Since = None,
    until: Until = None,
    rating: Peer = None,
    as_json: Json = False,
) -> None:
    """Show what a player has played in a position, how it went, and what their peers play."""
    if everyone and (name or leaks):
        raise SpecError("--everyone goes with neither --name nor --leaks")
    if leaks and not colour:
        raise SpecError("--leaks needs --colour")
    with workshop() as shop:
        wanted = filter_for(shop, name, colour, speed, since, until, everyone=everyone)
        if not leaks:
            board = typed_moves(parse_fen(fen), moves)
            found = explore(shop, board, wanted, rating)
            if as_json:
                return print_json(asdict(found))
            listed = [board.parse_uci(move.uci) for move in (*found.moves, *found.unplayed)]
            return _show_explored(found, scores_of(shop, board, listed))
        with shown_progress("Looking for leaks") as progress:
            leaky = find_leaks(shop, wanted, progress)
    if as_json:
        return print_json(flat(leaky))
    nothing = "" if leaky.leaks or leaky.weak_lines else ": no leak found"
    out.print(f"{leaky.name}, {counted(leaky.games, 'game')} with {str(wanted.colour).title()}{nothing}")
    _section("Repeated mistakes", [_leak_text(leak) for leak in leaky.leaks])
    return _section("Lines that score badly", [_weak_text(line) for line in leaky.weak_lines])


def _habit_text(habit: Habit) -> str:
    facts = [counted(habit.games, "game") if habit.games else "by rating"]
    facts += [f"scoring {habit.score:.0%}"] if habit.score is not None else []
    facts += [f"{habit.lately:.0%} lately"] if habit.lately is not None else []
    return f"{habit.move} {habit.expected:.0%} ({', '.join(facts)})"


def _show_preparation(found: Preparation) -> None:
    briefing, rating = found.briefing, found.rating if found.is_rated else f"unrated, taken as {found.rating}"
    record = counted(briefing.games, "game")
    record += f", scoring {briefing.score:.0%}" if briefing.score is not None else ""
    record += f", the last of {found.latest}" if found.latest else ""
    out.print(f"{found.name} ({rating}) with {found.colour.title()}: {record}", style="bold")
    if found.caution:
        out.print(found.caution)
    if briefing.coverage is not None:
        out.print(f"Your repertoire covers {briefing.coverage:.0%} of games against them to move {COVERED_MOVE}.")
    _section("Look at these tonight", [f"{each.place.line}\n      {each.why}" for each in briefing.tonight])
    _section(
        "What to expect",
        [f"{each.place.line or 'First move'}: {'; '.join(map(_habit_text, each.moves))}" for each in briefing.plays],
    )
    _section("Mistakes that they repeat", [_leak_text(leak) for leak in briefing.mistakes])
    _section("Where they score badly", [_weak_text(line) for line in briefing.weak_lines])


@app.command()
def prepare(
    player: Annotated[str, typer.Argument(help="A name in the library, or an account with --lichess or --chesscom.")],
    colour: Side,
    files: Annotated[list[Path] | None, typer.Option("--games", help="Import their games from this PGN first.")] = None,
    lichess: Annotated[bool, typer.Option("--lichess", help="Fetch their latest games from Lichess first.")] = False,
    chesscom: Annotated[bool, typer.Option("--chesscom", help="Fetch them from Chess.com first.")] = False,
    contact: Annotated[str, typer.Option(help="Your email address, which Chess.com asks of every program.")] = "",
    speed: Speed = None,
    since: Since = None,
    until: Until = None,
    rating: Annotated[
        int | None, typer.Option(min=WEAKEST, max=STRONGEST, help="Theirs. By default their latest.")
    ] = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Brief yourself on an opponent who has that colour."""
    with workshop() as shop, shown_progress("Preparing") as progress:
        if files:
            import_opponent(shop, player, files, progress, encoding)
        if lichess:
            player = fetch_opponent(shop, "lichess", player, progress).name
        if chesscom:
            player = fetch_opponent(shop, "chess.com", player, progress, contact).name
        found = prepare_for(shop, filter_for(shop, player, colour, speed, since, until), progress, rating)
    if as_json:
        print_json(flat(found))
    else:
        _show_preparation(found)
