"""`kibitz bench`."""

import time
from typing import Annotated

import chess
import typer

from kibitz.apps.cli.console import out, print_json
from kibitz.apps.cli.parameters import Json, Spec
from kibitz.apps.cli.progress import compile_progress
from kibitz.players.protocol import Limits
from kibitz.players.registry import make_player

app = typer.Typer()

POSITIONS = (
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9",
    "r2q1rk1/pp1bppbp/2np1np1/8/3NP3/1BN1BP2/PPPQ2PP/R3K2R b KQ - 6 10",
    "r1bq1rk1/pppnn1bp/3p4/3Pp1p1/2P1Pp2/2N2P2/PP2BBPP/R2QNRK1 w - - 0 13",
    "r1b1kb1r/p2n1p2/1qp1pP2/1p4B1/2pP4/2N3P1/PP3P1P/R2QKB1R w KQkq - 1 13",
    "2rq1rk1/pb2bppp/1p2pn2/n2p4/3P4/2PBPN2/P3QPPP/R1B2RK1 w - - 2 14",
    "3r1rk1/1pq2ppp/p1n1pn2/8/2P1P3/P1N2Q2/1P3PPP/3R1RK1 w - - 1 19",
    "2r3k1/1p3pp1/p2p1n1p/3Pq3/1P2P3/P2B1Q1P/5PP1/4R1K1 b - - 3 27",
    "8/1p3pk1/p1r3p1/3R3p/7P/1P4P1/P4PK1/8 w - - 4 36",
    "8/3k1p2/1p2p1p1/pP1nP2p/P2B1P1P/3K2P1/8/8 b - - 5 44",
    "6k1/5p2/4q1p1/7p/2p4P/2Q3P1/5PK1/8 w - - 0 48",
    "8/5k2/1p4p1/p1p2p1p/P1P2P1P/1P2K1P1/8/8 w - - 0 50",
)


@app.command()
def bench(spec: Spec = "engine", depth: Annotated[int, typer.Option(min=1)] = 16, as_json: Json = False) -> None:
    """Search fixed positions. On one thread the nodes are a signature, which changes only if the search does."""
    nodes, seconds = 0, 0.0
    with make_player(spec) as player, compile_progress():
        for fen in POSITIONS:
            player.new_game()
            player.prepare()
            started = time.perf_counter()
            nodes += player.play(chess.Board(fen), Limits(depth=depth)).nodes or 0
            seconds += time.perf_counter() - started
    if as_json:
        print_json({"nodes": nodes, "nps": round(nodes / seconds), "seconds": seconds})
    else:
        out.print(f"{nodes} nodes {round(nodes / seconds)} nps")
