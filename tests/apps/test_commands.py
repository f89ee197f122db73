import subprocess
import sys

from kibitz.players.registry import PLAYERS

MATE = "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1"


def test_analyse(kibitz):
    first, *others = kibitz.json("analyse", MATE, "--depth", 4)
    assert (first["san"], first["mate"], len(others)) == ("1. Rd8#", 1, 2)
    assert "1. Rd8#" in kibitz("analyse", *MATE.split(), "--movetime", 50).stdout
    assert kibitz.error("analyse", "k6k/8/8/8/8/8/8/K7 w") == "error: Black has two kings"


def test_the_second_start_compiles_nothing_and_gives_the_same_signature(kibitz):
    first, second = (kibitz("bench", "--depth", 6) for _ in range(2))
    assert first.stdout.split()[0] == second.stdout.split()[0] == "10700"  # changes with the search or the net
    assert second.stderr == ""


def test_players_and_perft(kibitz):
    assert [each["name"] for each in kibitz.json("players")] == list(PLAYERS)
    assert kibitz("perft", 3).stdout.endswith("Nodes searched: 8902\n")


def test_the_public_functions_need_no_pytorch(tmp_path):
    script = f"""
import sys
sys.modules["torch"] = None
import chess, kibitz
board = kibitz.parse_fen({MATE!r})
print(kibitz.analyse(board, kibitz.Limits(depth=3))[0].moves[0])
with kibitz.make_player("human:1500") as human:
    print(len(human.play(chess.Board()).probabilities))
(game,) = kibitz.read_pgn(b"1. f3 e5 2. g4 Qh4#")
print(kibitz.review(game, nodes=100_000).moves[2].judgement)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert done.stdout.split() == ["d1d8", "20", "blunder"], done.stderr
