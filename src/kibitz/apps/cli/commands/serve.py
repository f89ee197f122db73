"""`kibitz serve`, which is also what a bare `kibitz` does."""

import threading
import webbrowser
from typing import Annotated

import typer

from kibitz.apps.cli.console import out
from kibitz.apps.cli.progress import compile_progress
from kibitz.files import data_home

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="8964 unless given; 0 is any free one.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the app in the default browser.")] = True,
    players: Annotated[
        list[str] | None, typer.Option("--player", help="Offer this spec too, such as lc0:FILE.")
    ] = None,
) -> None:
    """Start the app: play, analyse, review your games and drill your mistakes."""
    with compile_progress():
        from kibitz.apps.web import server

    def announce(address: str) -> None:
        out.print(f"Kibitz is at {address} (Ctrl-C stops it)")
        if browser:  # a text browser would not return
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    server.serve(data_home(), players or [], port, announce)
