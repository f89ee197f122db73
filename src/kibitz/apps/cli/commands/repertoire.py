"""`kibitz repertoire`."""

from pathlib import Path
from typing import Annotated

import chess
import typer

from kibitz.apps.cli.console import err, out, print_json, print_table, warn
from kibitz.apps.cli.opening_terms import Name, Peer, Side, Since, Speed, Until, filter_for, flat
from kibitz.apps.cli.parameters import Encoding, Force, Json
from kibitz.apps.cli.reading import decoding
from kibitz.apps.cli.working import shown_progress, workshop
from kibitz.coach.openings.building import DEEPEST
from kibitz.coach.openings.places import one_in, typed_moves
from kibitz.files import check_output, write_text
from kibitz.formats.counts import counted
from kibitz.formats.fen import parse_fen
from kibitz.services.games import parse_colour
from kibitz.services.openings import checking, editing, studying
from kibitz.services.openings.basis import require_repertoire
from kibitz.services.workshop import Workshop

app, group = typer.Typer(), typer.Typer(no_args_is_help=True)
app.add_typer(group, name="repertoire", help="Keep the openings that you mean to play, and find their gaps.")

Moves = Annotated[str, typer.Option(help='From the start, or from --fen: "e4 c5 Nf3".')]
Start = Annotated[str, typer.Option("--fen", help="Where the moves begin.")]


def _board(fen: str, moves: str) -> chess.Board:
    return typed_moves(parse_fen(fen), moves)


def _report(shop: Workshop, colour: str, change: editing.RepertoireChange, as_json: bool) -> None:
    for warning in change.warnings:
        warn(warning)
    if as_json:
        return print_json(flat(change))
    done = f"{'Removed' if change.added < 0 else 'Added'} {counted(abs(change.added), 'move')}. "
    out.print(f"{done if change.added else ''}Your {parse_colour(colour).title()} repertoire has {change.moves:,}.")
    if change.choices:
        out.print(
            f"There is a choice to make in {change.choices:,} of its positions. Until then the first move counts:"
        )
        for choice in studying.open_choices(shop, parse_colour(colour)):
            out.print(f"  {choice.place.line or choice.place.start or 'The start'}: {' or '.join(choice.moves)}")
        out.print(f'Make one with: kibitz repertoire choose --colour {colour} --moves "..."')
    return None


@group.command()
def add(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="PGN, with variations and comments.")],
    colour: Side,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Add the chapters of a study or a repertoire file. What is there already stays."""
    with workshop() as shop:
        change = editing.add_files(
            shop, parse_colour(colour), [(str(file), file) for file in files], decoding(encoding)
        )
        _report(shop, colour, change, as_json)


@group.command()
def build(
    colour: Side,
    name: Name = None,
    least: Annotated[int | None, typer.Option(min=1, help="Games that a move needs. By default 2 to 5.")] = None,
    depth: Annotated[int, typer.Option(min=1, max=15, help="The last move's number.")] = DEEPEST,
    speed: Speed = None,
    since: Since = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Fill it with what you already play, wherever it has no move yet."""
    with workshop() as shop:
        wanted = filter_for(shop, name, colour, speed, since, until)
        with shown_progress("Building") as progress:
            change = editing.build(shop, parse_colour(colour), wanted, progress, least, depth)
        _report(shop, colour, change, as_json)


@group.command()
def choose(colour: Side, moves: Moves, fen: Start = "start", as_json: Json = False) -> None:
    """Make the last of these moves the one that you play there, adding them if need be."""
    with workshop() as shop:
        _report(shop, colour, editing.choose_move(shop, parse_colour(colour), _board(fen, moves)), as_json)


@group.command()
def remove(colour: Side, moves: Moves, fen: Start = "start", as_json: Json = False) -> None:
    """Remove the last of these moves, and the lines that only it leads to."""
    with workshop() as shop:
        _report(shop, colour, editing.remove_move(shop, parse_colour(colour), _board(fen, moves)), as_json)


@group.command()
def gaps(
    colour: Side,
    rating: Peer = None,
    limit: Annotated[int, typer.Option(min=1, max=10**6, help="Gaps to list.")] = 20,
    depth: Annotated[int | None, typer.Option(min=1, max=100, help="Only gaps up to your move of this number.")] = None,
    as_json: Json = False,
) -> None:
    """List the replies that it has no answer to, likeliest first."""
    with workshop() as shop:
        require_repertoire(shop, parse_colour(colour))
        found, coverage, rating = studying.find_gaps(shop, parse_colour(colour), limit, rating, depth)
    if as_json:
        for gap in found:
            print_json(flat(gap))
        return
    print_table([f"At {rating}", "Unanswered"], ([one_in(gap.share), gap.place.line] for gap in found), left=2)
    covered = (f"{coverage[move - 1]:.0%} to move {move}" for move in ([depth] if depth else (3, 5, 8, 12)))
    out.print(f"Games covered: {', '.join(covered)}")


@group.command()
def suggest(colour: Side, moves: Moves = "", fen: Start = "start", rating: Peer = None, as_json: Json = False) -> None:
    """Rank the sound moves in a position by what they score against people."""
    with workshop() as shop:
        found = studying.suggestions_for(shop, parse_colour(colour), _board(fen, moves), rating)
    if as_json:
        for each in found:
            print_json(flat(each))
        return
    print_table(
        ["Move", "Expect", "Engine", "Peers play it", "Replies known"],
        ([each.san, f"{each.expected:.0%}", each.score, f"{each.peers:.0%}", f"{each.known:.0%}"] for each in found),
    )
    for each in found:
        if trap := each.trap:
            out.print(f"{each.san} sets a trap: {trap.share:.0%} answer {trap.reply}? {trap.punishment} ({trap.score})")


@group.command()
def traps(colour: Side, rating: Peer = None, as_json: Json = False) -> None:
    """List its positions in which people's likeliest reply loses."""
    with workshop() as shop, shown_progress("Looking for traps") as progress:
        require_repertoire(shop, parse_colour(colour))
        found = studying.find_traps(shop, parse_colour(colour), progress, rating)
    for each in found:
        if as_json:
            print_json(flat(each.trap) | {"games": each.share})
        else:
            trap = each.trap
            out.print(f"{one_in(each.share)}: {trap.place.line}? ({trap.share:.0%}) {trap.punishment} ({trap.score})")
    if not found:
        err.print("No trap found.")


@group.command()
def check(
    colour: Side,
    name: Name = None,
    games: Annotated[int, typer.Option(min=1, max=10**6, help="The latest so many.")] = 20,
    speed: Speed = None,
    since: Since = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Show where your games left it, and who left it. Moves that you forgot come due."""
    with workshop() as shop:
        require_repertoire(shop, parse_colour(colour))
        found = checking.check_games(
            shop, parse_colour(colour), filter_for(shop, name, colour, speed, since, until), games
        )
    for each in found:
        game = each.game
        if as_json:
            print_json(flat(each) | {"game": game.id, "white": game.white, "black": game.black, "date": game.moment})
        else:
            out.print(f"Game {game.id}, {game.white} - {game.black} {game.moment[:10]}: {each.departure.place.line}")
            out.print(f"  {each.text}", style="yellow" if each.departure.left_by == "you" else None)
    if not as_json:
        out.print(f"Of these games {checking.summary_of(found)}." if found else "There is no game to check.")


@group.command()
def export(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="Where the PGN goes.")],
    colour: Side,
    force: Force = False,
) -> None:
    """Write it as PGN, with its chapters and comments."""
    check_output(file, force)
    with workshop() as shop:
        chapters = editing.export(shop, parse_colour(colour))
    write_text(file, chapters)
    err.print(f"Wrote {counted(len(chapters), 'chapter')} to {file}")
