"""`kibitz import` and `kibitz library`."""

import pytest

from kibitz.errors import KibitzError
from kibitz.library import games, reviews


def test_a_bad_file_does_not_stop_those_after_it(command, pgn, tmp_path):
    texts = {"first": pgn(), "empty": "", "last": pgn("1. d4 Ke3") + pgn("1. c4")}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    said = command("import", *(tmp_path / name for name in ("first", "empty", "missing", "last")), status=1)
    assert all(part in said for part in ("empty holds no PGN game", "missing: No such file", "Ke3", "Added 2 games"))
    with pytest.raises(KibitzError, match="holds no PGN game"):
        command("import", tmp_path / "empty")


def test_import_follows_the_encoding_given(command, pgn, tmp_path):
    (tmp_path / "games").write_bytes(pgn(White="Dvořák").encode("cp1250"))
    command("import", tmp_path / "games", "--encoding", "windows-1250")
    assert [row["white"] for row in command("library", "dvorak", "--json")] == ["Dvořák"]


def test_the_filters(command, add, pgn):
    add(pgn(TimeControl="300") + pgn("1. d4", TimeControl="300") + pgn(White="Bo", Black="Ana") + pgn(Date="2020"))
    filters = ["--name", "ana", "--color", "white", "--result", "win", "--speed", "blitz"]
    filters += ["--since", "2024-03-09", "--until", "2024-03-09"]
    (row,) = command(
        "library", "--fen", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1", *filters, "--json"
    )
    assert (row["id"], row["ply"], row["reviewed"]) == (1, 1, 0)


def test_an_export_destroys_nothing_and_reads_back(command, library, add, pgn, rated_games, tmp_path):
    add(rated_games(3) + "1. e4 e5")
    (path := tmp_path / "mine.pgn").write_text(pgn())
    for target, flags, message in ((path, [], "--force"), (library.path, ["--force"], "is the library")):
        with pytest.raises(KibitzError, match=message):
            command("library", "nosuchword", "--export", target, *flags)
    assert path.read_text() == pgn()
    assert "Wrote 4 games" in command("library", "--export", path, "--force")
    assert add(path.read_text()) == (0, 4)


def test_delete_takes_all_or_none(command, library, add, pgn):
    add(pgn() + pgn("1. d4"))
    with pytest.raises(KibitzError, match="no game"):
        command("library", "--delete", 1, "--delete", 10**30)
    assert games.count(library) == 2
    command("library", "--delete", 1)
    assert not reviews.keep(library, 1, {}, 2, {"white": 1, "black": 1})
    assert [row.id for row in games.search(library)] == [2]


def test_escape_sequences_in_tags_do_not_reach_the_terminal(command, add, pgn):
    add(pgn(White="Ana\x1b]0;title\x07\x9b2J"))
    for said in (command("library"), command("people")):
        assert "title" in said
        assert not set(said) & set("\x1b\x07\x9b")
