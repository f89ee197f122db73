import bz2
import gzip
import io
import random
import zipfile

import chess
import chess.pgn
import pytest
from chess.engine import Cp, Mate

from kibitz.errors import FormatError
from kibitz.formats.pgn.dates import moment_of
from kibitz.formats.pgn.reading import count_games, read_games
from kibitz.formats.pgn.writing import pgn_text
from kibitz.formats.unpacking import BLOCK, zstd

TWO = """[Event "Club night"]
[White "Müller, René"]
[Result "1-0"]

1. e4 {très bien} e5 2. Bc4 Nc6
3. Qh5 Nf6 4. Qxf7# 1-0

[Event "Two"]

1. d4 *
"""


def read(source):
    faults = []
    games = list(read_games(source.encode() if isinstance(source, str) else source, faults.append))
    return games, [str(fault) for fault in faults]


def gist(source):
    games, faults = read(source)
    return [str(game.to_game()) for game in games], faults


def line(text):
    (game,), faults = read(text)
    assert not faults
    return game.start().variation_san(game.moves)


def test_input_cases(pgn_case):
    games, faults = read(pgn_case["input"].encode(pgn_case.get("encoding", "utf-8")))
    expected, also = pgn_case["expected"], pgn_case.get("also", {})
    if "error" in expected:
        assert not games
        assert expected["error"] in faults[0]
        return
    assert ([game.end().fen() for game in games], faults) == (expected["final_fens"], [])
    assert [game.moves for game in games] == [game.moves for game in read(pgn_case["clean"])[0]]
    assert games[0].tags.get("White") == also.get("White", games[0].tags.get("White"))


@pytest.mark.parametrize("seed", range(12))
def test_trees_written_by_python_chess_come_back_the_same(seed, random_game):
    dice, game = random.Random(seed), chess.pgn.Game.from_board(random_game(seed, 200, chess960=seed % 3 == 0))
    nodes = list(game.mainline())
    for _ in range(40):
        node = dice.choice(nodes)
        if moves := list(node.board().legal_moves):
            nodes.append(node.add_variation(dice.choice(moves), nags=[dice.randint(1, 20)]))
            nodes[-1].comments.append(dice.choice(["plain", "1-0 (really)", '[Event "no"]; 2. e4']))
    assert gist(game.accept(chess.pgn.StringExporter(columns=None))) == ([str(game)], [])


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_encodings_and_line_ends(encoding, end):
    found = gist(TWO.replace("\n", end).encode(encoding))
    assert found == gist(TWO)
    assert "Müller, René" in found[0][0]


@pytest.mark.parametrize(
    ("text", "code_page"),
    [
        ("Иванов, Сергей", "cp1251"),
        ("Réti", "cp1252"),
        ("Maróczy", "cp1252"),
        ("ça va déjà", "cp1252"),
        ("½-½", "cp1252"),
    ],
)
def test_short_names_and_comments(text, code_page):
    for encoding in ("utf-8", code_page):
        game = read(f'[White "{text}"]\n\n1. e4 {{{text}}} *'.encode(encoding))[0][0].to_game()
        assert [game.headers["White"], *game.end().comments] == [text, text]


def zipped(data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("readme.md", "1. a3 *")
        archive.writestr("GAMES.PGN", data)
    return buffer.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, zstd.compress, zipped])
def test_compressed_files_are_read_and_cut_ones_refused(pack):
    assert gist(pack(TWO.encode())) == gist(TWO)
    with pytest.raises(FormatError, match=r"damaged|unpacked"):
        read(pack(TWO.encode())[:-30])


@pytest.mark.parametrize(
    "text",
    [
        "1.e4 e5 2.Nf3 Nc6 3.Bb5 a6 4.Bxc6 dxc6 5.O-O",
        "e4 e5 Nf3 Nc6 Bb5 a6 Bc6 dc6 0-0",
        "1. e2-e4 e7-e5 2. Ng1-f3 Nb8-c6 3. Bf1-b5 a7-a6 4. Bb5xc6 d7xc6 5. o-o",
        "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5c6 d7c6 e1g1",
        "1. e4! e5?! 2. Nf3 +- Nc6 $1 3. Bb5 ; a note\n3... a6 4. B:c6 dxc6 5. O-O 1/2-1/2",
        "1. e4 e5 2. Cf3 Cc6 3. Fb5 a6 4. Fxc6 dxc6 5. O-O",
        "1. e4 e5 2. Cf3 Cc6 3. Ab5 a6 4. Axc6 dxc6 5. O-O",
        "1. e4 e5 2. Pf3 Pc6 3. Lb5 a6 4. Lxc6 dxc6 5. O-O",
        "1.\u00a0e4 e5 2. Nf3 2\u2026 Nc6 3. Bb5 a6 4. B\u00d7c6 dxc6 5. O\u2013O \u00bd-\u00bd",
        'My games, season 2024\n\n[white "A"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 5. O-O *\n\n\n\x1a',
    ],
)
def test_moves_as_people_type_them(text):
    assert line(text) == "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 5. O-O"


@pytest.mark.parametrize("word", ["a8=N", "a8N", "a8(N)", "a7a8n", "a8/N"])
def test_promotions(word):
    assert line(f'[FEN "8/P7/8/8/8/8/7P/K6k w - - 0 1"]\n\n1. {word} *') == "1. a8=N"


def test_clocks_and_evaluations():
    (game,), _ = read("1. e4 {[%eval 0.3] [%clk 1:02:03.5]} (1. d4 {[%clk 0:00:01]}) e5 {[%eval #-2]} 2. a3 *")
    assert (game.clocks, game.evaluations) == ([3723.5, None, None], [Cp(30), Mate(-2), None])


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("1. e4 e4 *", "illegal move 1... e4"),
        ("1. d4 d5 2. Nf3 a6 3. Nd2 *", "ambiguous move 3. Nd2"),
        ("1. e4 (1. e5) *", "illegal move 1. e5"),
        ("1. e4 ) e5 *", "bracket"),
        ("1. e4 {never closed *", "never closed"),
        ("1. e4 " + "(1. d4 " * 300 + ")" * 300 + " *", "nested over"),
        ("Nf3 Nf6 Ng1 Ng8 " * 5001 + "*", "plies"),
    ],
    ids=range(7),
)
def test_a_bad_game_is_named_and_the_others_are_read(bad, cause):
    games, (fault,) = read(f'[Event "1"]\n\n1. c4 *\n\n[Event "2"]\n\n{bad}\n\n[Event "3"]\n\n1. g3 *\n')
    assert [game.tags["Event"] for game in games] == ["1", "3"]
    assert cause in fault
    assert fault.endswith("in game 2, line 7")


def test_games_that_straddle_blocks(rated_games):
    text = rated_games(7).replace("2.", "{a\n\nnote} 2.").encode()
    copies = 3 * BLOCK // len(text)
    games, faults = read(text * copies + b"1. e5 *")
    assert [game.codes.tobytes() for game in games] == [game.codes.tobytes() for game in read(text)[0]] * copies
    assert faults[0].endswith(f"game {7 * copies + 1}, line {text.count(10) * copies + 1}")


def test_an_endless_game_is_refused():
    with pytest.raises(FormatError, match="over 8 MB"):
        count_games(b"1. e4 {" + b"words " * 2_000_000)


@pytest.mark.parametrize("seed", range(5))
def test_damaged_text_gives_only_legal_games(seed, rated_games):
    dice, text = random.Random(seed), bytearray(rated_games(60, 8).encode())
    for _ in range(60):
        text[dice.randrange(len(text))] = dice.choice(b'(){}[]"$;\0\xff 1aN\n')
    games, faults = read(bytes(text))
    assert faults
    assert len(games) > 20
    for game in games:
        game.start().variation_san(game.moves)


@pytest.mark.parametrize("date", ["2024.03.25", "2024-03-25", "2024/3/25", "25.03.2024"])
def test_dates(date):
    assert moment_of({"Date": date}).startswith("2024-03-25")


def test_written_names_stay_text():
    game = chess.pgn.Game({"White": 'A "B" \\ C"] [Result "1-0'})
    assert read(pgn_text(game))[0][0].tags["White"] == game.headers["White"]


def test_the_games_command(kibitz):
    first, second = kibitz.json("games", "-", input=TWO + "\n1. e5 *")
    assert first["tags"]["White"] == "Müller, René"
    assert (second["moves"], second["clocks"]) == (["d2d4"], [None])
    assert second["final_fen"] == "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq - 0 1"
    assert kibitz("games", "--count", "-", input=TWO).stdout == "2\n"
    assert "No such file" in kibitz.error("games", "missing.pgn")
