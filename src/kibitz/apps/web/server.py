"""Putting the app together, and serving it on 127.0.0.1."""

import mimetypes
import socket
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from kibitz.apps.cli.progress import compile_progress
from kibitz.apps.warming import warm_app
from kibitz.apps.web.guards import LARGEST_REQUEST, Guard
from kibitz.apps.web.routes import analysis, coach, library, play
from kibitz.apps.web.workshop import Workshop
from kibitz.errors import KibitzError

USUAL_PORT = 8964


def create_app(home: Path, specs: list[str]) -> FastAPI:
    """`home` holds the library and the profiles. Raises KibitzError."""
    app = FastAPI(openapi_url=None)
    app.state.workshop, app.state.warming = Workshop(home, specs), "Starting"
    for module in (play, analysis, library, coach):
        app.include_router(module.router, prefix="/api")

    @app.get("/api/status")
    def status() -> Any:
        return {"warming": app.state.warming}

    @app.exception_handler(KibitzError)
    def refuse(_: Request, error: KibitzError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 400)

    def warm() -> None:
        try:
            with compile_progress(lambda text: setattr(app.state, "warming", text)):
                warm_app()
        finally:
            app.state.warming = None

    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and browsers then refuse a module
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    app.add_middleware(Guard)
    threading.Thread(target=warm, daemon=True).start()
    return app


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except OSError as error:
        raise KibitzError(
            f"cannot listen on port {port or USUAL_PORT}; is Kibitz running already? Try --port. ({error.strerror})"
        ) from None


def serve(home: Path, specs: list[str], port: int | None, on_ready: Callable[[str], object]) -> None:
    """Until Ctrl-C. Port 0 is any that is free."""
    with _listen(port) as listener:
        app = create_app(home, specs)
        config = uvicorn.Config(app, log_level="warning", ws_max_size=LARGEST_REQUEST, timeout_graceful_shutdown=1)
        on_ready(f"http://127.0.0.1:{listener.getsockname()[1]}/")
        try:
            uvicorn.Server(config).run([listener])
        finally:
            app.state.workshop.table.stop()
