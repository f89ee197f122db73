"""The API. Each module here has a `router`, whose paths are below /api."""

import importlib
import pkgutil
import threading

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.routing import Match
from starlette.types import Receive, Scope, Send

PREFIX = "/api"
_MODULES = [module.name for module in pkgutil.iter_modules(__path__)]
_USUALLY_IN = {"status": "jobs", "me": "people"}
"""What every page asks for. Most other paths begin with their module's name."""


def _router(module: str) -> APIRouter:
    found: APIRouter = importlib.import_module(f"{__name__}.{module}").router
    return found


def api_router() -> APIRouter:
    gathered = APIRouter(prefix=PREFIX)
    for module in _MODULES:
        gathered.include_router(_router(module))
    return gathered


class LazyApi:
    """To be mounted at PREFIX. Loading all the routes would double the app's start, so each waits for a request."""

    def __init__(self) -> None:
        self._routers: dict[str, APIRouter] = {}
        self._loading = threading.Lock()

    def _load(self, module: str) -> None:
        with self._loading:
            self._routers[module] = _router(module)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        word = scope["path"].removeprefix(f"{PREFIX}/").partition("/")[0]
        for module in sorted(
            _MODULES, key=lambda each: (each != _USUALLY_IN.get(word, word), each not in self._routers)
        ):
            if module not in self._routers:
                await run_in_threadpool(self._load, module)
            router = self._routers[module]
            if any(route.matches(scope)[0] == Match.FULL for route in router.routes):
                return await router(scope, receive, send)
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        raise HTTPException(404, "there is no such route")
