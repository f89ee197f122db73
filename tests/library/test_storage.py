"""The file: its migration, backups, and what a kill, a full disk or another account can do to it."""

import json
import os
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest

from kibitz.coach.reviewed import Review
from kibitz.errors import KibitzError
from kibitz.formats.puzzles import Row
from kibitz.library import adding, cards, games, in_progress, migration, people, profiles, reviews
from kibitz.library.database import Library
from kibitz.library.errors import LibraryError
from kibitz.library.filters import Filter
from kibitz.library.imported import ImportedPuzzles
from kibitz.services.backup import back_up, restore
from kibitz.services.progress import Progress
from kibitz.services.sites import fetch_games

posix = pytest.mark.skipif(os.name != "posix", reason="modes, signals and limits")


def rows_of(path):
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        names = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name: [dict(row) for row in database.execute(f"SELECT * FROM {name}")] for name in names}


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=600, check=False)


def check_whole(library, old):
    listed = Path(__file__).with_name("fixtures").joinpath("library-1.jsonl").read_text().splitlines()
    for row, line in zip(games.search(library), listed, strict=True):
        assert json.loads(line).items() <= asdict(row).items()
    assert [games.text(library, each["game"]) for each in old["texts"]] == [each["pgn"] for each in old["texts"]]
    assert len(old["reviews"]) == 4
    for each in old["reviews"]:
        before, after = json.loads(each["review"]), Review.from_stored(reviews.get(library, each["game"]).data)
        assert (after.accuracy, after.key_moments, after.version) == (before["accuracy"], before["key_moments"], 1)
        for was, now in zip(before["moves"], after.to_json()["moves"], strict=True):
            assert was.items() <= json.loads(json.dumps(now)).items()
    attempts = []
    for drill in old["drills"]:
        card, game = cards.get(library, drill["id"]), games.game(library, drill["game"])
        move = reviews.get(library, card.game).data["moves"][drill["ply"]]
        assert (card.game, card.ply, card.due, card.schedule) == tuple(map(drill.get, ("game", "ply", "due", "card")))
        assert (card.board.fen(), card.answers) == (move["fen"], [move["best_uci"]])
        assert card.board.move_stack == game.moves[: card.ply][-cards.LAST_MOVES :]
        assert card.person == people.find(library, drill["player_key"]).id
        attempts += [(card.id, a.time, a.move, a.solved) for a in cards.attempts(library, card.person, card.id)]
    assert sorted(attempts, key=str) == sorted(
        ((*[*a.values()][:3], bool(a["solved"])) for a in old["attempts"]), key=str
    )
    assert len(attempts) == 4
    (note,) = (each["value"] for each in old["notes"] if each["key"] == "game in play")
    assert in_progress.all_games(library)[0].record == json.loads(note)


def test_the_first_releases_library_opens_whole(old_library, pgn):
    old = rows_of(old_library)
    with Library() as library:
        check_whole(library, old)
        assert games.count(library, Filter(words="perez philidor")) == 2
        assert games.count(library, Filter(board=games.game(library, 4).end())) == 1
        assert not library.database.execute("PRAGMA foreign_key_check").fetchall()
        assert people.find(library, "rival").accounts == (people.Account("lichess", "rival"),)
        assert adding.add(library, games.parsed(pgn())) == 9  # 8 was deleted, and stays unused
    assert rows_of(migration.copy_path(old_library)) == old


def test_an_import_goes_on_where_the_first_release_stopped(old_library, site):
    with closing(sqlite3.connect(old_library)) as database, database:
        stopped = site.games[200]["createdAt"]
        database.execute("UPDATE notes SET key = 'lichess/me', value = ? WHERE key = 'lichess/rival'", [stopped])
    with Library() as library:
        assert fetch_games(library, "lichess", "me", Progress()).added == 50


def test_a_game_that_can_no_longer_be_read_keeps_its_text(old_library):
    with closing(sqlite3.connect(old_library)) as database, database:
        database.execute("UPDATE texts SET pgn = '1. Ke8 1-0' WHERE game = 3")
    with Library() as library:
        assert "".join(games.export(library)).count("1. Ke8") == 1
        assert games.row(library, 3).white == "Rival"


@posix
def test_a_kill_during_the_migration_loses_nothing(old_library):
    old = rows_of(old_library)
    killed = python(
        """
import os, signal
from kibitz.library import database, migration
def die(library):
    library.database.execute("PRAGMA cache_size = 1")
    library.database.execute("CREATE TABLE spilt AS SELECT zeroblob(1000000)")  # which puts the changes on the disk
    os.kill(os.getpid(), signal.SIGKILL)
migration._move_notes = die
database.Library()"""
    )
    assert killed.returncode == -9
    assert Path(f"{old_library}-wal").stat().st_size > 900_000
    assert rows_of(old_library) == old
    with Library() as library:
        check_whole(library, old)


def test_a_kill_during_an_import_loses_nothing(kibitz, command, library, tmp_path, rated_games, wait_until):
    path, game = tmp_path / "games.pgn", rated_games(1, 6)
    path.write_text("".join(game.replace('[Round "0"]', f'[Round "{number}"]') for number in range(8001)))
    with kibitz.start("import", path) as process:
        wait_until(lambda: games.count(library))
        process.kill()
    kept, (tally,) = games.count(library), command("import", path, "--json")
    assert (tally["added"], tally["known"], tally["total"]) == (8001 - kept, kept, 8001)
    assert kept < 8001


def test_a_later_version_and_another_programs_database_are_left_alone(library, tmp_path):
    library.database.execute("PRAGMA user_version = 3")
    with pytest.raises(LibraryError, match="newer Kibitz"):
        Library()
    with closing(sqlite3.connect(tmp_path / "other")) as other:
        other.execute("CREATE TABLE things (name)")
    with pytest.raises(LibraryError, match="not a Kibitz library"):
        Library(tmp_path / "other")


@posix
def test_the_folder_and_its_files_are_the_owners_alone(old_library, home, command, tmp_path):
    (home / "profiles").mkdir(0o755)
    (home / "profiles/a.profile").touch(0o644)
    with Library():
        command("backup", tmp_path / "backup.zip")
        files = [home, *home.rglob("*"), tmp_path / "backup.zip"]
        assert len(files) == 8
        assert [path for path in files if path.stat().st_mode & 0o077] == []


@posix
@pytest.mark.parametrize(
    ("disk", "state"), [("full", "old"), ("full", "new"), ("read-only", "new"), ("full", "killed")]
)
def test_a_library_that_cannot_be_written_is_listed_and_exported(old_library, home, disk, state):
    if state != "old":
        with Library() as library:
            games.delete(library, 7)
            left = {path: path.read_bytes() for path in (old_library, Path(f"{old_library}-wal"))}
        for path, content in left.items() if state == "killed" else ():
            path.write_bytes(content)
    if disk == "read-only":
        old_library.chmod(0o400)
        home.chmod(0o500)
    done = python(
        f"""
import ctypes, os, resource
from kibitz.apps.cli.main import build
command = build(["library"])
if {disk == "full"}:
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
elif os.geteuid() == 0:  # root may write anywhere, until this process gives up its capabilities
    assert ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()) == 0
for flags in (["--json"], ["--export", "/dev/stdout"], ["--delete", "1"]):
    command(["library", *flags], standalone_mode=False)"""
    )
    home.chmod(0o700)
    assert done.stdout.count('"id"') == done.stdout.count("[Event") == (6 if state == "old" else 5), done.stderr
    assert "read-only or full" in done.stderr.splitlines()[-1]


def test_a_backup_restored_on_an_empty_home_gives_the_same(old_library, tmp_path, command, monkeypatch):
    old = rows_of(old_library)
    with Library() as library:
        (profile := profiles.path_for(library, people.set_user(library, "Rival", 1500))).write_bytes(b"habits")
    (made,) = command("backup", tmp_path / "backup", "--json")
    with pytest.raises(KibitzError, match="--force"):
        command("backup", tmp_path / "backup")
    monkeypatch.setenv("KIBITZ_HOME", str(tmp_path / "empty"))
    assert command("restore", tmp_path / "backup", "--json") == [made]
    assert rows_of(tmp_path / "empty/library.sqlite") == rows_of(old_library)
    assert (tmp_path / "empty/profiles" / profile.name).read_bytes() == b"habits"
    with Library() as library:
        check_whole(library, old)


def test_imported_puzzles_stay_out_of_backups_and_survive_a_restore(library, home, tmp_path):
    def puzzles_in(folder, *names):
        with ImportedPuzzles(folder, create=True) as puzzles:
            puzzles.add(Row(0, name, "8/8/8/8/8/1K6/7R/k7 w - -", "h2h1", 900, "mate", "", "") for name in names)
            return [row.id for row in puzzles]

    puzzles_in(home, "mine")
    back_up(library, backup := tmp_path / "backup")
    puzzles_in(other := tmp_path / "other", "theirs")
    restore(other, backup)
    assert puzzles_in(other) == ["theirs"]


@pytest.mark.parametrize("is_damaged", [False, True])
def test_restoring_a_librarys_own_file_leaves_the_profiles(old_library, home, is_damaged):
    with Library() as library:
        (profile := profiles.path_for(library, people.ensure(library, "Rival"))).write_bytes(b"habits")
    if is_damaged:
        old_library.write_bytes(b"damaged" * 1000)
    restore(home, migration.copy_path(old_library), force=True)
    assert profile.read_bytes() == b"habits"


def test_a_restore_replaces_a_library_only_by_force_and_keeps_it(library, add, pgn, home, tmp_path):
    add(pgn())
    back_up(library, tmp_path / "backup")
    add(pgn("1. d4"))
    with pytest.raises(LibraryError, match="--force"):
        restore(home, tmp_path / "backup")
    replaced = restore(home, tmp_path / "backup", force=True).replaced
    assert games.count(library) == 1
    assert restore(home, replaced, force=True).games == games.count(library) == 2


def test_a_damaged_library_is_restored_from_the_copy_of_a_migration(old_library, home):
    Library().close()
    old_library.write_bytes(b"damaged" * 1000)
    contents = restore(home, migration.copy_path(old_library), force=True)
    assert (contents.games, (contents.replaced / "library.sqlite").stat().st_size) == (6, 7000)


def test_a_bad_backup_changes_nothing(library, add, pgn, home, tmp_path):
    add(pgn())
    back_up(library, path := tmp_path / "backup")
    good, before = path.read_bytes(), rows_of(library.path)
    with zipfile.ZipFile(path) as archive:
        inner = archive.read("library.sqlite")
    bad = [b"", pgn().encode(), good[: len(good) // 2], good[:200] + bytes(99) + good[299:], inner[: len(inner) // 2]]
    for name, content in (
        ("other", inner),
        ("library.sqlite", b""),
        ("library.sqlite", inner[:8192].ljust(len(inner))),
    ):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(name, content)
        bad.append(path.read_bytes())
    for content in bad:
        path.write_bytes(content)
        with pytest.raises(LibraryError, match=r"^backup "):
            restore(home, path, force=True)
    assert rows_of(library.path) == before
    assert all(each.name.startswith("library.sqlite") for each in home.iterdir())
