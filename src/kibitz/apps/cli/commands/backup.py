"""`kibitz backup` and `kibitz restore`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import err, out, print_json
from kibitz.apps.cli.parameters import Force, Json
from kibitz.apps.cli.progress import compile_progress
from kibitz.files import check_output, data_home, is_stream
from kibitz.library import profiles
from kibitz.library.database import Library
from kibitz.services.backup import Contents, back_up, backup_summary, restore

app = typer.Typer()


def _print_json(contents: Contents) -> None:
    print_json(asdict(contents) | {"replaced": contents.replaced and str(contents.replaced)})


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The zip file to write.")],
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write all that you have stored to one file: games, reviews, repertoires, practice and profiles."""
    check_output(file, force)
    with compile_progress(), Library() as library:
        check_output(file, force, profiles.paths(library))
        contents = back_up(library, file)
    if as_json:
        _print_json(contents)
    else:
        (err if is_stream(file) else out).print(f"Wrote {backup_summary(contents)} to {file}")


@app.command("restore")
def restore_backup(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="What `kibitz backup` wrote.")],
    force: Annotated[bool, typer.Option("--force", help="Replace a library in use. A copy of it is kept.")] = False,
    as_json: Json = False,
) -> None:
    """Bring back all that a backup holds."""
    with compile_progress():
        contents = restore(data_home(), file, force)
    if as_json:
        _print_json(contents)
        return
    out.print(f"Restored {backup_summary(contents)}.")
    if contents.replaced:
        out.print(f"What was here before is kept in {contents.replaced}")
