"""`kibitz analyse`, `uci`, `perft`, `players` and `warmup`."""

import time
from typing import Annotated

import typer

from kibitz.apps.cli.console import out, print_json, warn
from kibitz.apps.cli.parameters import Depth, Fen, Json, Movetime, Nodes, Spec
from kibitz.apps.cli.progress import compile_progress, progress_bar

app = typer.Typer()

Chess960 = Annotated[bool, typer.Option("--chess960", help="Read the castling rights as Chess960's.")]


@app.command()
def analyse(
    fen: Fen = None,
    depth: Depth = None,
    movetime: Movetime = None,
    nodes: Nodes = None,
    lines: Annotated[int, typer.Option(min=1, max=256, help="Lines to show.")] = 3,
    player: Annotated[str, typer.Option(help="Who analyses, such as engine,threads=2.")] = "engine",
    chess960: Chess960 = False,
    as_json: Json = False,
) -> None:
    """Show the best lines in a position, scored for White. With no limit, think for a second."""
    from chess.engine import PovScore

    from kibitz.apps.cli.boards import diagram, score_text
    from kibitz.apps.cli.interrupts import play_interruptibly
    from kibitz.arena.endings import by_rules
    from kibitz.formats.fen import parse_fen
    from kibitz.players.protocol import Limits, Line
    from kibitz.players.registry import make_player

    board = parse_fen(" ".join(fen or ["start"]), chess960=chess960)
    if not as_json:
        out.print(diagram(board))
    if not any(board.legal_moves) and (ending := by_rules(board)):
        return None if as_json else out.print(ending.reason)
    seconds = movetime / 1000 if movetime else None if depth or nodes else 1.0
    with make_player(player) as analyst, compile_progress():
        if "MultiPV" in analyst.settings:
            analyst.set_option("MultiPV", lines)
        analyst.prepare()
        decision = play_interruptibly(analyst, board, Limits(depth=depth, nodes=nodes, movetime=seconds))
    for warning in decision.warnings:
        warn(warning)
    for line in decision.lines or [Line(moves=(decision.move,))]:
        score = line.score and PovScore(line.score, board.turn).white()
        if as_json:
            worth = {"cp": score and score.score(), "mate": score and score.mate(), "depth": line.depth}
            print_json({"moves": [move.uci() for move in line.moves], "san": board.variation_san(line.moves), **worth})
        else:
            out.print(f"{score_text(score):>7}  depth {line.depth or 1:<3} {board.variation_san(line.moves)}")
    return None


@app.command()
def uci(spec: Spec = "engine") -> None:
    """Speak UCI, for a GUI or a bot."""
    from kibitz.apps.uci.main import serve

    serve(spec)


@app.command()
def perft(
    depth: Annotated[int, typer.Argument(min=1, max=15)] = 6,
    fen: Fen = None,
    chess960: Chess960 = False,
    as_json: Json = False,
) -> None:
    """Count the paths of legal moves, by first move."""
    from kibitz.formats.fen import parse_fen

    board = parse_fen(" ".join(fen or ["start"]), chess960=chess960)
    with compile_progress():
        from kibitz.rules.perft import divide

        divide(board, 1)
    started = time.perf_counter()
    paths = {move.uci(): count for move, count in divide(board, depth).items()}
    seconds, total = time.perf_counter() - started, sum(paths.values())
    if as_json:
        print_json({"nodes": total, "seconds": seconds, "moves": paths})
    else:
        out.print("".join(f"{move}: {count}\n" for move, count in paths.items()) + f"\nNodes searched: {total}")


@app.command()
def players(
    name: Annotated[str | None, typer.Argument(help="Show this player's options.")] = None, as_json: Json = False
) -> None:
    """List the players, or one player's options."""
    from kibitz.players.museum.cards import CARDS
    from kibitz.players.registry import PLAYERS, entry_of

    if name is None:
        for kind, entry in PLAYERS.items():
            if as_json:
                print_json({"name": kind, "argument": entry.needs, "summary": entry.summary})
            else:
                out.print(f"{kind + (f':{entry.needs}' if entry.needs else ''):<14}{entry.summary}")
        return
    if name.casefold() in CARDS and not as_json:
        out.print(f"{CARDS[name.casefold()]}\n")
    for option in entry_of(name).player_class().OPTIONS:
        values = f"{option.low} to {option.high}" if option.kind == "spin" else ", ".join(option.choices)
        if as_json:
            print_json(vars(option))
        else:
            out.print(f"{option.name:<18}{option.default!s:<13}{'; '.join(filter(None, [values, option.help]))}")


@app.command()
def warmup() -> None:
    """Compile now what would otherwise be compiled on first use."""
    started = time.monotonic()
    from kibitz.apps.warming import warm_up

    with progress_bar("Compiling") as show:
        for done in warm_up():
            show(done)
    out.print(f"Ready in {time.monotonic() - started:.1f} s.")
