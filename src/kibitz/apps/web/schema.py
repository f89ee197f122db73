"""The API in OpenAPI's terms, from which frontend/ takes its types: `python -m kibitz.apps.web.schema`."""

import importlib
import json
import pkgutil
import re
from typing import Any

from fastapi import FastAPI

from kibitz.apps.web import routes


def _socket_messages() -> list[type]:
    """OpenAPI knows no sockets, so a module of routes lists the models of its messages as SOCKET_MESSAGES."""
    modules = (
        importlib.import_module(f"{routes.__name__}.{each.name}") for each in pkgutil.iter_modules(routes.__path__)
    )
    return [message for module in modules for message in getattr(module, "SOCKET_MESSAGES", ())]


def _models_in(part: Any) -> set[str]:
    return set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(part)))


def api_schema() -> dict[str, Any]:
    app = FastAPI(title="Kibitz", separate_input_output_schemas=False)
    app.include_router(routes.api_router())
    for number, message in enumerate(_socket_messages()):
        app.add_api_route(f"/message/{number}", lambda: None, response_model=message)
    schema = app.openapi()
    models = schema["components"]["schemas"]
    operations = [operation for methods in schema["paths"].values() for operation in methods.values()]
    for operation in operations:
        del operation["operationId"]
        operation["responses"].pop("422", None)

    # A field with a default may be left out of a request, but is in every response.
    waiting, sent = _models_in([operation["responses"] for operation in operations]), set()
    while waiting:
        sent.add(name := waiting.pop())
        if "properties" in models[name]:
            models[name]["required"] = list(models[name]["properties"])
        waiting |= _models_in(models[name]) - sent
    schema["paths"] = {path: methods for path, methods in schema["paths"].items() if not path.startswith("/message/")}
    return schema


if __name__ == "__main__":
    print(json.dumps(api_schema(), sort_keys=True))
