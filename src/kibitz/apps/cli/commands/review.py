"""`kibitz review`."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Annotated, TextIO

import typer

from kibitz.apps.cli.console import out, print_json, warn
from kibitz.apps.cli.parameters import Encoding, Force, Json
from kibitz.apps.cli.reading import decoding
from kibitz.apps.cli.working import shown_progress, workshop
from kibitz.coach.annotating import advice, annotated
from kibitz.coach.batch import review_many
from kibitz.coach.judging import INACCURACY
from kibitz.coach.review import NODES
from kibitz.coach.reviewed import MoveReview, Review
from kibitz.errors import FormatError, KibitzError
from kibitz.files import check_output, streaming, write_text
from kibitz.formats.pgn.game import Game
from kibitz.formats.pgn.reading import BadGame, read_games
from kibitz.formats.pgn.writing import tag_text
from kibitz.formats.text import decode
from kibitz.services.games import Query
from kibitz.services.progress import Progress
from kibitz.services.reports import scope_of
from kibitz.services.review_pages import page_of
from kibitz.services.reviews import BATCH, review_latest

app = typer.Typer()


def _print_move(move: MoveReview, is_key: bool, in_full: bool) -> None:
    motif = f" ({move.motif})" if move.motif else ""
    out.print(f"{'*' if is_key else ' '} {move.label:<12}{move.quality.title()}{motif}. {advice(move)}")
    for sentence in move.more[:-1] if in_full else []:
        out.print(f"{'':<14}{sentence}", style="dim")


def _print(game: Game, review: Review, in_full: bool) -> None:
    players = [
        tag_text(game.tags.get(side.title(), "?")) + (f" ({value:.0f}% accurate)" if value is not None else "")
        for side, value in review.accuracy.items()
    ]
    out.print(f"{' - '.join(players)}  {game.result}", style="bold")
    brief: dict[str, list[str]] = {}
    for index, move in enumerate(review.moves):
        is_key, is_minor = index in review.key_moments, move.judgement == INACCURACY and not move.is_lesson
        if move.explanation and (in_full or is_key or not (is_minor or move.repeats is not None)):
            _print_move(move, is_key, in_full)
        elif move.repeats is not None:
            brief.setdefault(f"The same lesson as {review.moves[move.repeats].label}", []).append(move.label)
        elif move.judgement:
            brief.setdefault("Inaccuracies", []).append(move.label)
    for title, labels in brief.items():
        out.print(f"  {title}: {', '.join(labels)}.")
    if not any(move.judgement for move in review.moves):
        out.print("  No inaccuracies.")
    out.print("  * a key moment\n" if review.key_moments else "")


def _review_files(
    files: list[Path], encoding: str | None, nodes: int, concurrency: int | None, progress: Progress
) -> Iterator[tuple[Game, Review] | BadGame]:
    """In the order of the files. A fault that ends the reading is raised once all before it has been given."""
    unread: list[BadGame] = []
    fatal: list[KibitzError | OSError] = []

    def keep(bad: BadGame) -> None:
        warn(bad)
        unread.append(bad)

    def games() -> Iterator[tuple[tuple[Game, list[BadGame]], Game, None]]:
        try:
            for file in files:
                for game in read_games(file, keep, decoding=decoding(encoding)):
                    earlier, unread[:] = unread[:], []
                    yield (game, earlier), game, None
        except (KibitzError, OSError) as error:
            fatal.append(error)

    count = 0

    def show(share: float) -> None:
        progress.show(share, f"game {count + 1}")

    for (game, earlier), found in review_many(games(), nodes, concurrency, progress=show):
        yield from earlier
        yield game, found
        count += 1
        progress.show(None, f"{count} done")
    if count:
        yield from unread
    if fatal or not count:
        raise fatal[0] if fatal else FormatError("there is no good game to review")


def _writer(path: Path | None, held: ExitStack) -> Callable[[str], None]:
    """The file is not touched until there is something to put in it, and then gets each game at once."""

    @cache
    def opened(path: Path) -> TextIO:
        return held.enter_context(streaming(path))

    def write(text: str) -> None:
        if path:
            opened(path).write(text)

    return write


@app.command()
def review(
    files: Annotated[list[Path] | None, typer.Argument(help="PGN, plain or compressed; - is standard input.")] = None,
    library: Annotated[bool, typer.Option("--library", help="Review stored games instead, newest first.")] = False,
    name: Annotated[str | None, typer.Option(help="With --library: whose games; by default yours.")] = None,
    latest: Annotated[
        int | None, typer.Option("--games", min=1, max=10**9, help=f"With --library: how many; by default {BATCH}.")
    ] = None,
    pgn: Annotated[Path | None, typer.Option(dir_okay=False, help="Write the annotated games here.")] = None,
    html: Annotated[Path | None, typer.Option(dir_okay=False, help="Write one page that needs nothing else.")] = None,
    in_full: Annotated[bool, typer.Option("--all", help="Explain inaccuracies too, and give every reason.")] = False,
    nodes: Annotated[int, typer.Option(min=1, help="To judge the moves of a whole game.")] = NODES,
    concurrency: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Processes to work in; by default one a core.")
    ] = None,
    encoding: Encoding = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Review games: accuracy, each mistake with its reason, and the best moves."""
    if library == bool(files):
        raise typer.BadParameter("give either files of games or --library")
    if not library and (name or latest):
        raise typer.BadParameter("--name and --games choose stored games, so they need --library")
    check_output(pgn, force, files or [])
    check_output(html, force, files or [])
    if pgn and html and pgn.resolve() == html.resolve():
        raise typer.BadParameter("--pgn and --html name the same file")
    with workshop() as shop, shown_progress("Reviewing") as progress, ExitStack() as held:
        results: Iterator[tuple[Game, Review] | BadGame]
        if files:
            results = _review_files(files, encoding, nodes, concurrency, progress)
        else:
            wanted = scope_of(shop, Query(name=name))
            results = review_latest(shop, wanted, latest or BATCH, progress, nodes=nodes, concurrency=concurrency)
        write, for_page = _writer(pgn, held), []
        for result in results:
            if isinstance(result, BadGame):
                write(f"{decode(result.raw).strip()}\n\n")
                continue
            game, found = result
            if pgn:
                write(annotated(game, found))
            if html:
                for_page.append(result)
            if as_json:
                print_json({"tags": game.tags, **found.to_json()})
            else:
                _print(game, found, in_full)
        if html:
            write_text(html, [page_of(shop, for_page)])
