import chess
import pytest

from kibitz.arena.endings import by_flag
from kibitz.errors import FormatError, PositionError
from kibitz.formats.epd import read_epd
from kibitz.formats.fen import parse_fen
from kibitz.formats.time_control import TimeControl, parse_time_control

FEN = "r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 0 20"


def test_fen_cases(fen_case):
    expected = fen_case["expected"]
    if "error" in expected:
        with pytest.raises(PositionError, match=expected["error"]):
            parse_fen(fen_case["input"])
        return
    if "fen" in expected:
        assert parse_fen(fen_case["input"]).fen() == expected["fen"]
        return
    board = chess.Board(fen_case["input"])
    results = {f"if_{chess.COLOR_NAMES[colour]}_flags": by_flag(board, colour).result for colour in chess.COLORS}
    assert expected.items() <= results.items()


def test_epd_cases(epd_case):
    (record,) = read_epd(epd_case["input"].encode())
    best = {"bm": [move.uci() for move in record.best]} if record.best else {}
    assert {"fen": record.board.fen(), "ops": record.operations | best} == epd_case["expected"]


@pytest.mark.parametrize(
    "text",
    [
        f'  "{FEN}"\r\n',
        f'[FEN "{FEN}"]',
        f"FEN: {FEN}",
        f"https://lichess.org/analysis/{FEN.replace(' ', '_')}?color=white",
        FEN.replace(" ", "%20"),
        FEN.replace(" ", "\u00a0"),
        FEN.replace(" w ", " W ").replace("KQkq", "kqKQ").replace("d6", "D6"),
    ],
)
def test_a_fen_as_people_paste_it(text):
    assert parse_fen(text).fen() == FEN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a FEN"),
        ("8/8/8/8/8/8/8/K6kk w - - 0 1", "not a FEN"),
        ("k7/8/8/8/8/8/8/RK6 w - - 0 1", "not to move is in check"),
        ("kP6/8/8/8/8/8/8/K7 w - - 0 1", "first or last rank"),
        (f"{FEN} moves e5e6", "cannot read"),
    ],
)
def test_a_bad_fen_names_its_cause(text, cause):
    with pytest.raises(PositionError, match=cause):
        parse_fen(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_epd_file_with_a_title_gaps_and_a_bad_line(encoding):
    text, faults = f'My suite\r\n\r\n{FEN} BM O-O, 0-0-0; id "Réti";\r\n{FEN} bm Qd1;\r\n{FEN} am exd6; dm 3', []
    first, last = read_epd(text.encode(encoding), faults.append)
    assert ([move.uci() for move in first.best], first.operations["id"]) == (["e1g1", "e1c1"], "Réti")
    assert (last.avoid, last.mate) == ((chess.Move.from_uci("e5d6"),), 3)
    assert "line 4: 'Qd1' is not a legal move" in str(faults[0])


def test_time_controls():
    assert parse_time_control("40/1:30+0,5") == TimeControl(90, 0.5, 40)
    with pytest.raises(FormatError):
        parse_time_control("0+0")
