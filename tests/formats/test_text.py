"""Encodings, compression and the limits of reading."""

import io
import json
import resource
import sys

import pytest

from kibitz.apps.cli.main import main
from kibitz.errors import FormatError
from kibitz.formats.epd import read_epd
from kibitz.formats.pgn.reading import LONGEST_GAME, count_games, read_games
from kibitz.formats.text import Decoding
from kibitz.formats.unpacking import BLOCK, zstd
from kibitz.library.database import Library
from kibitz.services.games import Query, export_games, find_games, import_files
from kibitz.services.progress import Progress

GAME = '[Event "Club"]\n[White "{}"]\n[Black "{}"]\n\n1. e4 e5 *\n\n'
FEN = "4k3/8/8/8/8/8/4P3/4K3 w - -"


@pytest.fixture
def games(monkeypatch, capsys, tmp_path):
    """`kibitz games` on some bytes: what it writes to standard output, and to standard error."""

    def run(raw, *flags):
        (path := tmp_path / "games.pgn").write_bytes(raw)
        monkeypatch.setattr(sys, "argv", ["kibitz", "games", str(path), *flags])
        with pytest.raises(SystemExit):
            main()
        return capsys.readouterr()

    return run


def test_coach_cases(text_case, games):
    text, expected = "".join(text_case["input"]), text_case["expected"]
    raw = text.encode(text_case.get("encoding", "utf-8"), "surrogateescape")
    out, err = games(raw, "--json")
    assert err.count("--encoding") == 1
    if text_case["kind"] == "tags":
        assert expected.items() <= json.loads(out)["tags"].items()
    else:
        with Library() as library:
            import_files(library, [("games.pgn", raw)], Progress())
            rows, exported = find_games(library, Query()).games, "".join(export_games(library, Query()))
        for name, values in expected.get("columns", {}).items():
            assert [getattr(row, name) for row in rows] == values
        assert all(name in exported for name in expected["export_has"])


@pytest.mark.parametrize(
    ("encoding", "white", "black"),
    [
        ("cp1252", "Saldaña", "Smith"),
        ("cp1250", "Wojtaszek, Radosław", "Świercz"),
        ("cp1253", "Παπαϊωάννου", "Κοτρωνιάς"),
        ("gbk", "丁立人", "侯逸凡"),
    ],
)
def test_two_names_are_enough_to_guess_by(encoding, white, black):
    guesses = []
    (game,) = read_games(GAME.format(white, black).encode(encoding), decoding=Decoding(on_guess=guesses.append))
    assert (game.tags["White"], game.tags["Black"], len(guesses)) == (white, black, 1)


def test_a_named_encoding_is_followed_without_a_word(games):
    out, err = games(GAME.format("Peña", "Núñez").encode("cp850"), "--encoding", "CP850")
    assert ("Peña - Núñez" in out, err) == (True, "")
    assert "is not in utf-8" in games(GAME.format("Peña", "B").encode("cp850"), "--encoding", "utf8").err
    assert "no encoding" in games(b"", "--encoding", "hex").err


def test_unicode_needs_no_word_even_where_a_block_ends_inside_a_letter():
    for shift in range(3):
        raw = f"1. e4 {{{' ' * shift}{'♞' * (BLOCK // 2)}}} *".encode()
        (game,) = read_games(raw, decoding=Decoding(on_guess=pytest.fail))
        assert game.text.encode() == raw


def test_a_guess_is_made_and_told_once_however_late_it_is_needed():
    plain, czech = GAME.format("A", "B").encode(), GAME.format("Dvořák", "Černý")
    filler = plain * (BLOCK // len(plain) + 1)
    raw, guesses = (filler + czech.encode("cp1250") + czech.encode()) * 2, []
    names = [game.tags["White"] for game in read_games(raw, decoding=Decoding(on_guess=guesses.append))]
    assert [name for name in names if name != "A"] == ["Dvořák"] * 4
    assert [guess.encoding.lower() for guess in guesses] == ["windows-1250"]


def test_escape_sequences_do_not_reach_the_terminal(games):
    evil = "\x1b]0;title\x07\x1b[2J\x9b31m\u202e"
    out, err = games((GAME.format(evil, "B") + f'[Variant "{evil}"]\n\n1. e4 *').encode())
    for shown in (out, err):
        assert r"\x1b[2J" in shown
        assert shown.replace("\n", "").isprintable()


def test_a_name_that_the_output_cannot_hold_is_spelled_out(games, monkeypatch):
    monkeypatch.setattr(sys, "stdout", narrow := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    games(GAME.format("Réti", "Černý").encode())
    assert narrow.buffer.getvalue().decode("cp1252").split()[1:4] == ["Réti", "-", r"\u010cerný"]


def test_u2028_is_no_line_end():
    (game,) = read_games(GAME.format("A\u2028B", "C").replace("e5", "; a\u2028remark\ne5").encode())
    (record,) = read_epd(f'{FEN} id "a\u2028b";\n'.encode())
    assert (game.tags["White"], len(game.moves), record.operations["id"]) == ("A\u2028B", 2, "a\u2028b")


@pytest.mark.parametrize(
    "giant",
    ['[Event "Long"]\n\n1. e4 {{{}}} *\n\n', '[Event "{}"]\n[White "Lost"]\n\n1. e4 *\n\n'],
    ids=["moves", "tag"],
)
def test_the_games_around_one_that_is_too_long_are_read(giant):
    text = GAME.format("Before", "B") + giant.format("word " * (LONGEST_GAME // 4)) + GAME.format("After", "B")
    faults = []
    found = [(game.number, game.tags["White"]) for game in read_games(f"{text}1. e5 *".encode(), faults.append)]
    assert found == [(1, "Before"), (3, "After")]
    assert [(fault.number, fault.line) for fault in faults] == [(2, 7), (4, text.count("\n") + 1)]
    assert "over 8 MB" in str(faults[0])


def test_any_number_of_blank_lines_or_of_tiny_games():
    assert count_games(b"1. e4 *" + b"\n" * (LONGEST_GAME + 2 * BLOCK) + b"1. d4 *\n" * 40_000) == 40_001


def test_a_cut_file_gives_its_games_and_says_so():
    packed, read = zstd.compress("".join(GAME.format(n, n * n) for n in range(9000)).encode()), []
    with pytest.raises(FormatError, match="cut short"):
        read.extend(read_games(packed[:-100], lambda _: None))
    assert len(read) > 4000


@pytest.mark.parametrize(("byte", "gigabytes"), [(b"\n", 1), (b"x", 4)])
def test_a_small_file_that_unpacks_to_gigabytes_is_refused_within_1_gb(kibitz, tmp_path, byte, gigabytes):
    (bomb := tmp_path / "bomb.pgn.zst").write_bytes(zstd.compress(byte * (1 << 24)) * 64 * gigabytes)
    assert kibitz("games", "-", input="1. e4 *").returncode == 0  # compiling takes more memory than reading
    done = kibitz("games", bomb, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30,) * 2))
    assert done.returncode == 1
    assert "without a game" in done.stderr.splitlines()[-1]
