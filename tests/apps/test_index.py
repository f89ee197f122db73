import subprocess
import sys

import pytest
from typer.main import get_command

from kibitz.apps.cli.index import commands_in
from kibitz.apps.cli.main import COMMANDS, GROUPS, build

LOADED = """
import atexit, sys
atexit.register(lambda: print("LOADED", *sys.modules))
from kibitz.apps.cli.main import main
main()
"""


def summaries(group):
    return {name: " ".join(command.help.split()) for name, command in group.commands.items()}


def test_what_is_listed_is_what_would_be_loaded():
    whole = get_command(build())
    assert summaries(get_command(build(["--help"]))) == summaries(whole)
    for name in GROUPS:
        assert summaries(get_command(build([name])).commands[name]) == summaries(whole.commands[name])
    names = [each.name for each in commands_in(COMMANDS)]
    assert len(names) == len(set(names))


@pytest.mark.parametrize(("words", "modules"), [(["--help"], []), (["players"], ["engine"]), (["pleyers"], [])])
def test_only_the_command_that_runs_is_loaded(words, modules):
    done = subprocess.run([sys.executable, "-c", LOADED, *words], capture_output=True, text=True, check=False)
    loaded = done.stdout.split("LOADED")[1].split()
    assert [name.removeprefix(f"{COMMANDS}.") for name in loaded if name.startswith(f"{COMMANDS}.")] == modules
    assert not {"fastapi", "numba", "torch"} & set(loaded)
    assert ("'players'" in done.stderr) == (words == ["pleyers"])
