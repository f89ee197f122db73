"""`kibitz serve`, which is also what a bare `kibitz` does."""

import signal
import threading
import webbrowser
from typing import Annotated

import typer

from kibitz.apps.cli.console import out
from kibitz.apps.web import server
from kibitz.services.opponents import Opponents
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
    """Start the app: play, review your games, practise and study openings."""

    def announce(address: str, once: str) -> None:
        out.print(f"Kibitz is at {address} (Ctrl-C stops it)")
        if browser:  # a text browser would not return
            threading.Thread(target=webbrowser.open, args=[once], daemon=True).start()

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the clocks are stored and engines closed
    with Workshop(specs=players or ()) as shop:
        shop.shared(Opponents)  # a bad spec is refused now
        server.serve(shop, port, announce)
