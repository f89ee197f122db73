"""The API. Each module here has a `router`."""

import importlib
import pkgutil

from fastapi import APIRouter


def api_router() -> APIRouter:
    gathered = APIRouter(prefix="/api")
    for module in pkgutil.iter_modules(__path__):
        gathered.include_router(importlib.import_module(f"{__name__}.{module.name}").router)
    return gathered
