"""`kibitz serve`, which is also what a bare `kibitz` does."""

import threading
import webbrowser
from typing import Annotated

import typer

from kibitz.apps.cli.console import out
from kibitz.apps.web import server
from kibitz.services.workshop import Workshop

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

    def announce(address: str, once: str) -> None:
        out.print(f"Kibitz is at {address} (Ctrl-C stops it)")
        if browser:  # a text browser would not return
            threading.Thread(target=webbrowser.open, args=[once], daemon=True).start()

    with Workshop(specs=players or ()) as shop:
        server.serve(shop, port, announce)
