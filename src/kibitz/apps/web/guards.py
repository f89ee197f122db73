"""What keeps other web pages, and oversized requests, away from the server."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

UPLOAD_PATH, LARGEST_UPLOAD, LARGEST_REQUEST = "/api/import", 200 << 20, 2 << 20
_HEADERS = {
    "Content-Security-Policy": (  # chessground sets style attributes, and its pieces are data URLs
        "default-src 'self'; style-src-attr 'unsafe-inline'; img-src 'self' data:; "
        "frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def _is_ours(scope: Scope) -> bool:
    """A wrong Host is a rebound DNS name. A link from elsewhere may open the app, but do nothing more."""
    headers, port = Headers(scope=scope), scope["server"][1]
    host = headers.get("host", "").lower()
    if host not in (f"{name}{f':{port}' if port != 80 else ''}" for name in ("127.0.0.1", "localhost")):
        return False
    is_foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
    return headers.get("origin", f"http://{host}").lower() == f"http://{host}" and not (
        is_foreign and scope["path"].startswith("/api")
    )


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if not _is_ours(scope):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await JSONResponse({"detail": "Kibitz answers only its own pages"}, 403)(scope, receive, send)
        most, received = LARGEST_UPLOAD if scope["path"] == UPLOAD_PATH else LARGEST_REQUEST, 0
        announced = int(Headers(scope=scope).get("content-length", 0))

        async def counted() -> Message:
            nonlocal received
            message = await receive() if announced <= most else {}
            received += len(message.get("body", b""))
            if max(announced, received) > most:
                raise HTTPException(413, f"at most {most >> 20} MB can be sent; `kibitz import` takes larger files")
            return message

        async def labelled(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        return await self._app(scope, counted, labelled)
