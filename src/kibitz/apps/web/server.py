"""Putting the app together, and serving it on 127.0.0.1."""

import asyncio
import logging
import mimetypes
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

from kibitz.apps.cli.progress import compile_progress
from kibitz.apps.warming import warm_app
from kibitz.apps.web.entry import Door, secret_in
from kibitz.apps.web.guards import LARGEST_REQUEST, Guard
from kibitz.apps.web.routes import PREFIX, LazyApi
from kibitz.errors import KibitzError
from kibitz.library.errors import ConflictError, NotFoundError
from kibitz.services.workshop import Workshop

USUAL_PORT = 8964
STATIC = Path(__file__).with_name("static")


class _Pages(StaticFiles):
    """Every view has an address of its own, and one page shows them all."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        is_file = Path(path).suffix in (".js", ".css", ".map", ".svg", ".png", ".ico", ".txt", ".woff2")
        return await super().get_response(path if is_file else "index.html", scope)


def _api() -> FastAPI:
    """Every refusal is `{"detail": "one line"}`."""
    app = FastAPI(title="Kibitz", openapi_url=None)
    app.mount(PREFIX, LazyApi())

    @app.exception_handler(KibitzError)
    def refuse(_: Request, error: KibitzError) -> JSONResponse:
        status = 404 if isinstance(error, NotFoundError) else 409 if isinstance(error, ConflictError) else 400
        return JSONResponse({"detail": str(error)}, status)

    @app.exception_handler(OSError)
    def fail(_: Request, error: OSError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 500)

    @app.exception_handler(RequestValidationError)
    def reject(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        return JSONResponse({"detail": f"{first['loc'][-1]}: {first['msg']}"}, 422)

    return app


def create_app(shop: Workshop, door: Door) -> FastAPI:
    app = _api()
    app.state.workshop, app.state.warming = shop, None
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and browsers then refuse a module
    app.mount("/", _Pages(directory=STATIC, check_dir=False))
    app.add_middleware(Guard, door=door)
    return app


def _warm(app: FastAPI) -> None:
    try:
        with compile_progress(lambda text: setattr(app.state, "warming", text)):
            warm_app()
    finally:
        app.state.warming = None


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except OSError as error:
        raise KibitzError(
            f"cannot listen on port {port or USUAL_PORT}; is Kibitz running already? Try --port. ({error.strerror})"
        ) from None


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """A request that Ctrl-C cuts short is no fault."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))


def serve(shop: Workshop, port: int | None, on_ready: Callable[[str, str], object]) -> None:
    """Until Ctrl-C. Port 0 is any that is free. `on_ready` gets the address to print, and one to open once."""
    with _listen(port) as listener, suppress(KeyboardInterrupt):
        door, address = Door(secret_in(shop.home)), f"http://127.0.0.1:{listener.getsockname()[1]}/?token="
        on_ready(address + door.secret, address + door.ticket())
        app = create_app(shop, door)
        app.state.warming = "Starting"
        threading.Thread(target=_warm, args=[app], daemon=True).start()
        config = uvicorn.Config(app, log_level="warning", ws_max_size=LARGEST_REQUEST, timeout_graceful_shutdown=2)
        logging.getLogger("uvicorn.error").addFilter(_is_worth_logging)
        uvicorn.Server(config).run([listener])
