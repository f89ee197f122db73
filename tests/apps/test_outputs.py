"""The one rule for outputs, on every command that has one. Commands are discovered, so a new one is covered at once."""

import inspect
import os
import re
import stat
import sys
import threading
import typing
from pathlib import Path

import pytest
import typer

from kibitz.apps.cli.main import build, main
from kibitz.errors import OutputError
from kibitz.files import check_output, private_folder, replacing, streaming, write_text

OUTPUT_FLAGS = {"--out", "--export", "--pgn", "--plot", "--html"}
# Their output is an argument. For a folder, this is the net in it.
OUTPUT_ARGUMENTS = {
    "backup": "",
    "tune": "",
    "export": "",
    "sets results": "",
    **{f"train {net}": f"{net}.safetensors" for net in ("zero", "nnue", "classical")},
}
GAMES = '[White "First"]\n[Black "Second"]\n[Result "1-0"]\n\n1. e4 e5 1-0\n'
PRECIOUS = b"[Event 'Sixty games']\n"


def walk(command, words=()):
    if not hasattr(command, "commands"):
        yield words, command
    for name, each in getattr(command, "commands", {}).items():
        yield from walk(each, (*words, name))


COMMANDS = {" ".join(words): command for words, command in walk(typer.main.get_command(build()))}


def annotation(command, parameter):
    return typing.get_type_hints(inspect.unwrap(command.callback))[parameter.name]


def paths_of(command):
    return [each for each in command.params if re.search(r"\bPath\b", str(annotation(command, each)))]


def outputs():
    for name, command in COMMANDS.items():
        inside = OUTPUT_ARGUMENTS.get(name, OUTPUT_ARGUMENTS.get(name.split()[-1]))
        for each in paths_of(command):
            if each.opts[0] in OUTPUT_FLAGS:
                yield name, each.name, ""
            elif inside is not None and not each.opts[0].startswith("-"):
                yield name, each.name, inside


OUTPUTS = list(outputs())
every_output = pytest.mark.parametrize(("name", "output", "inside"), OUTPUTS)


def words_for(name, output, target, games):
    """The least that the command needs besides its output."""
    command, words = COMMANDS[name], name.split()
    usual = {"colour": "white", "name": "First", "specs": "random"}
    for each in command.params:
        flag = each.opts[:1] if each.opts[0].startswith("-") else []
        is_path, is_file_argument = each in paths_of(command), each.name in ("files", "file") and not flag
        if each.name == output:
            words += [*flag, target]
        elif (name, each.name, "") in OUTPUTS:
            words += [*flag, games.with_name("unused")] * each.required
        elif each.name == "folder":
            words.append(games.parent)
        elif each.required or is_file_argument:
            words += [*flag, games if is_path else usual.get(each.name, "random")]
    return [*map(str, words), *["random", "random"] * (name == "tournament")]


@pytest.fixture
def games(tmp_path):
    """With an ending that every output takes, so that it can also be named as one."""
    (path := tmp_path / "games.svg").write_text(GAMES)
    return path


@pytest.fixture
def refusal(monkeypatch, capsys):
    """Run a command that must fail before it reads a game or starts a worker. Returns its message."""
    for work in ("kibitz.parallel.Workers.__enter__", "kibitz.formats.text.unpacked"):
        monkeypatch.setattr(work, lambda *_: pytest.fail("work has begun"))

    def run(words):
        monkeypatch.setattr(sys, "argv", ["kibitz", *words])
        with pytest.raises(SystemExit) as exit:
            main()
        said = capsys.readouterr()
        assert (exit.value.code, said.out) == (1, ""), said.err
        return said.err

    return run


def test_the_walk_finds_every_command_that_writes():
    writers = {name for name, _, _ in OUTPUTS}
    assert {"library", "review", "drill", "personalise", "match", "train cnn", "train nnue", "tune"} <= writers
    forceful = {name for name, command in COMMANDS.items() if any("--force" in each.opts for each in command.params)}
    assert forceful - {"restore"} == writers


def test_every_command_that_reads_text_takes_an_encoding():
    for name, command in COMMANDS.items():
        if any(
            re.search(r"\b(PGN|EPD|CSV)\b", each.help or "")
            for each in paths_of(command)
            if (name, each.name, "") not in OUTPUTS
        ):
            assert any("--encoding" in each.opts for each in command.params), name


@every_output
def test_an_existing_file_is_refused(name, output, inside, games, refusal, tmp_path):
    target = tmp_path / "mine.svg"
    (kept := target / inside).parent.mkdir(exist_ok=True)
    kept.write_bytes(PRECIOUS)
    assert "--force" in refusal(words_for(name, output, target, games))
    assert kept.read_bytes() == PRECIOUS


@every_output
def test_the_library_is_refused_even_by_force(name, output, inside, games, refusal, tmp_path, home):
    (library := private_folder(home) / "library.sqlite").write_bytes(PRECIOUS)
    (link := tmp_path / "link.svg" / inside).parent.mkdir(exist_ok=True)
    link.symlink_to(library)
    assert "is the library" in refusal([*words_for(name, output, tmp_path / "link.svg", games), "--force"])
    assert library.read_bytes() == PRECIOUS


@every_output
def test_an_input_is_refused_even_by_force(name, output, inside, games, refusal, tmp_path):
    (link := tmp_path / "link.svg" / inside).parent.mkdir(exist_ok=True)
    link.hardlink_to(games)
    words = [*words_for(name, output, tmp_path / "link.svg", games), "--force"]
    own_input = os.dup(0)
    with games.open() as file:
        if str(games) not in words:
            os.dup2(file.fileno(), 0)
        try:
            assert "is an input" in refusal(words)
        finally:
            os.dup2(own_input, 0)
            os.close(own_input)
    assert games.read_text() == GAMES


def write_in_place(path, pieces):
    with streaming(path) as file:
        file.writelines(pieces)


@pytest.mark.parametrize("write", [write_text, write_in_place])
class TestWriting:
    def test_permissions_are_kept_and_links_written_through(self, write, tmp_path):
        (file := tmp_path / "file").write_text("old text")
        file.chmod(0o640)
        (soft := tmp_path / "soft").symlink_to(file)
        write(soft, ["new"])
        assert (soft.is_symlink(), file.read_text(), stat.S_IMODE(file.stat().st_mode)) == (True, "new", 0o640)
        (hard := tmp_path / "hard").hardlink_to(file)
        write(hard, ["newer"])
        assert file.read_text() == "newer"

    def test_a_pipe_and_standard_output_need_no_force(self, write, tmp_path, capfd):
        os.mkfifo(pipe := tmp_path / "pipe")
        heard = []
        (listener := threading.Thread(target=lambda: heard.append(pipe.read_text()), daemon=True)).start()
        os.write(1, b"before ")
        for path in (pipe, Path("/dev/stdout")):
            check_output(path, False)
            write(path, ["text"])
        listener.join(60)
        assert (heard, pipe.is_fifo(), capfd.readouterr().out) == (["text"], True, "before text")

    def test_new_files_in_the_data_folder_are_private(self, write, home):
        write(home / "profiles" / "me.profile", ["text"])
        assert not any(path.stat().st_mode & 0o077 for path in (home, *home.rglob("*")))


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (file := tmp_path / "file").write_text("old")
    with pytest.raises(ZeroDivisionError), replacing(file) as draft:
        draft.write_text("half") / 0
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_an_output_that_cannot_be_written_is_refused_before_the_work(games):
    with pytest.raises(OutputError, match="is not a folder"):
        check_output(games / "inside" / "out.pgn", True)
    with pytest.raises(OutputError, match="is a folder"):
        check_output(games.parent, True)


def test_an_existing_data_folder_becomes_private(home):
    (home / "profiles").mkdir(parents=True)
    files = [home / "library.sqlite", home / "library.sqlite-wal", home / "profiles" / "me.profile"]
    for file in files:
        file.touch()
    for path in (home, home / "profiles", *files):
        path.chmod(0o755)
    private_folder(home)
    assert {stat.S_IMODE(path.stat().st_mode) for path in (home, *home.rglob("*"))} == {0o700}
