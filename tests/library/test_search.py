"""Finding games by words, filters and positions."""

import random
from collections import Counter, defaultdict

import chess
import chess.pgn
import pytest

from kibitz.errors import KibitzError
from kibitz.formats.openings import opening_at, opening_of
from kibitz.formats.pgn.dates import parse_date
from kibitz.library import filters, games, people, positions
from kibitz.library.filters import Filter
from kibitz.services.games import Query, find_games

NAME = "O'Neil\"); DROP TABLE games; --%"


@pytest.fixture
def find(library, add, pgn):
    add(
        pgn("1. e4 c5", White="Pérez, Ana", Black="Łukasz Sørensen", Date="2021.03.09", TimeControl="300")
        + pgn("1. d4 d5 2. c4 c6", "0-1", White="DarkKnight77", Black="PÉREZ ANA", Date="2024.05.05", TimeControl="600")
        + pgn("1. e4 c6", "1/2-1/2", White="Miroslav", Black=NAME.replace('"', '\\"'), Date="2024.??.??")
        + pgn("1. c4 c6 2. d4 d5", "0-1", White="Pérez, Ana", Black="丁立人", Date="", Event="King\u2019s Cup")
    )

    def run(words="", **filters):
        found = find_games(library, Query(words=words, **filters))
        assert found.total == len(found.games)
        return sorted(row.id for row in found.games)

    return run


def test_words(find):
    expected = {
        "perez": [1, 2, 4],
        "PÉREZ, ana sicil": [1],
        "lukasz sorensen": [1],
        "oneil": [3],
        "o\u2019neil": [3],
        "kings cup": [4],
        "sicilian defence": [1],
        "Caro-Kann": [3],
        "slav": [2, 4],
        "knight": [2],
        "kknig": [2],
        "立人": [4],
        "d10": [2, 4],
        "1-0": [1],
        "0-1 perez": [2, 4],
        "\u00bd-\u00bd": [3],
        "2024": [2, 3],
        "2021-03": [1],
        "2021.3.9": [1],
        "%": [3],
        "_": [],
        '" OR NEAR(': [],
        "perez nosuchword": [],
        "\udcff \0": [],
    }
    assert {words: find(words) for words in expected} == expected


def test_filters_combine(find):
    slav = "rnbqkbnr/pp2pppp/2p5/3p4/2PP4/8/PP2PPPP/RNBQKBNR w KQkq - 0 3"
    assert find(name="ana perez") == [1, 2, 4]
    assert find(name="pérez ana", colour="Black") == [2]
    assert (find(result="won"), find(result="loss"), find(result="draw")) == ([1, 2], [4], [3])
    assert (find(result="0-1", colour="white"), find(speed="Blitz")) == ([4], [1])
    assert (find(since="2024"), find(since="2024-01-01"), find(since="5 May 2024")) == ([2, 3], [2, 3], [2])
    assert (find(until="2021-03"), find(until="2021-03-08"), find(until="2024")) == ([1], [], [1, 2, 3])
    assert (find(fen=slav), find("cup", fen=slav), find(fen=slav, result="win")) == ([2, 4], [4], [2])
    assert (find(reviewed=True), find(reviewed=False)) == ([], [1, 2, 3, 4])


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ({"name": "perez"}, "Pérez, Ana"),
        ({"name": "\udcff"}, "no game is by"),
        ({"colour": "red"}, "white or black"),
        ({"result": "2-0"}, "win, draw or loss"),
        ({"speed": "fast"}, "blitz"),
        ({"since": "01/02/2024"}, "day/month or month/day"),
        ({"until": "2024-02-30"}, "a date is like"),
        ({"until": "last year"}, "a date is like"),
        ({"since": "Marzo 2024 xyz"}, "a date is like"),
    ],
)
def test_a_bad_filter_is_named(find, field, message):
    with pytest.raises(KibitzError, match=message):
        find(**field)


def test_dates_as_people_type_them():
    days = "2024-03-19", "2024.3.19", "20240319", "19.03.2024", "3/19/2024", "19th of March 2024", "Mar 19, 2024"
    assert {parse_date(text) for text in days} == {"2024-03-19"}
    assert {parse_date(text) for text in ("2024-03", "03/2024", "March 2024")} == {"2024-03"}


def wandering(seed):
    """A game with few choices, so that positions meet and repeat. Some start from a position or pass."""
    dice = random.Random(seed)
    starts = [chess.Board(), chess.Board.from_chess960_pos(1), chess.Board("r3k3/1P6/8/3pP3/8/8/8/R3K2R w KQq d6 0 9")]
    board = dice.choices(starts, [6, 1, 2])[0]
    while len(board.move_stack) < dice.randrange(8, 60) and not board.is_game_over():
        moves = sorted(board.legal_moves, key=lambda move: (move.to_square * 37 % 64, move.uci()))
        special = [move for move in board.legal_moves if board.is_castling(move) or board.is_capture(move)]
        passes = dice.random() < 0.01 and not board.is_check()
        board.push(chess.Move.null() if passes else dice.choice(moves[:2] + special[:2]))
    game = chess.pgn.Game.from_board(board)
    white, black = dice.choice([("Ana", "Bo"), ("Bo", "Ana"), ("Bo", "Cy")])
    game.headers.update(White=white, Black=black, Round=str(seed), Result=dice.choice(["1-0", "0-1", "1/2-1/2", "*"]))
    return game


def test_positions_are_found_as_python_chess_finds_them(library, add, monkeypatch):
    monkeypatch.setattr(filters, "_MOST_LOOKED_UP", 10)  # so that both ways of naming games are taken
    played, visits, boards = [wandering(seed) for seed in range(150)], defaultdict(dict), {}
    add("".join(f"{game}\n\n" for game in played))
    for number, game in enumerate(played, 1):
        board = game.board()
        for ply, move in enumerate([*game.mainline_moves(), chess.Move.null()]):
            visits[board.epd()].setdefault(number, (ply, move or None))
            boards[board.epd()] = board.copy(stack=False)
            board.push(move)
    ana = people.find(library, "Ana").id
    common = sorted(visits, key=lambda epd: -len(visits[epd]))
    assert any(len({ply for ply, _ in visits[epd].values()}) > 1 for epd in common[:60])
    for epd in common[:60] + common[60::25]:
        rows = games.search(library, Filter(board=boards[epd]), None)
        assert {row.id: row.ply for row in rows} == {number: ply for number, (ply, _) in visits[epd].items()}
        expected = defaultdict(Counter)
        for number, (_, move) in visits[epd].items():
            tags = played[number - 1].headers
            if "Ana" in (tags["White"], tags["Black"]):
                expected[move][tags["Result"][:: 1 if tags["White"] == "Ana" or "/" in tags["Result"] else -1]] += 1
        found = positions.continuations(library, boards[epd], Filter(person=ana))
        assert {each.move: (each.games, each.wins, each.draws, each.losses) for each in found} == {
            move: (each.total(), each["1-0"], each["1/2-1/2"], each["0-1"]) for move, each in expected.items()
        }


def test_lines_and_their_keys(library, find):
    ana = people.find(library, "Pérez, Ana").id
    lines = positions.lines(library, Filter(person=ana))
    assert [(line.id, line.colour, len(line.codes)) for line in lines] == [
        (2, "black", 4),
        (1, "white", 2),
        (4, "white", 4),
    ]
    last = positions.keys(chess.Board(), lines[0].codes).view("int64")[-1]
    assert last == positions.key_of(games.game(library, 4).end())


def test_a_deleted_game_is_not_found(library, find):
    games.delete(library, 1)
    assert (find("sicilian"), find("sorensen"), find(fen="start")) == ([], [], [2, 3, 4])
    assert people.find(library, "Pérez, Ana").games == 2


def test_a_position_and_a_game_that_reaches_it_have_one_name():
    board = chess.Board()
    for san in ["e4", "e6", "d4", "d5", "e5"]:
        board.push_san(san)
    assert opening_at(board).name == "French Defense: Advance Variation"
    board.push_san("f5")
    assert (opening_at(board), opening_of(chess.Board(), board.move_stack).family) == (None, "French Defense")
    board = chess.Board()
    for san in ["e4", "e5", "f4", "exf4", "Nf3", "g5", "Bc4", "g4", "O-O"]:
        board.push_san(san)
    assert opening_of(chess.Board(), board.move_stack) == opening_at(board) is not None
