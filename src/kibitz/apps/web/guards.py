"""What keeps other web pages, other accounts and oversized requests away from the server."""

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kibitz.apps.web.entry import Door

LARGEST_UPLOAD, LARGEST_REQUEST = 200 << 20, 8 << 20
"""An upload is a request to a path that ends in /import or /restore."""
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
_FOREIGN = "Kibitz answers only its own pages."
_STRANGER = "This browser has not been let in yet. Open the address that `kibitz` printed, with its token, once."


def _is_api(visit: HTTPConnection) -> bool:
    return bool(visit.scope["path"].startswith("/api"))


def _is_ours(visit: HTTPConnection) -> bool:
    """A wrong Host is a rebound DNS name. A link from elsewhere may open the app, but do nothing more."""
    headers, port = visit.headers, visit.scope["server"][1]
    host = headers.get("host", "").lower()
    if host not in (f"{name}{f':{port}' if port != 80 else ''}" for name in ("127.0.0.1", "localhost")):
        return False
    is_foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
    return headers.get("origin", f"http://{host}").lower() == f"http://{host}" and not (is_foreign and _is_api(visit))


def _refusal(visit: HTTPConnection, why: str) -> Response:
    return JSONResponse({"detail": why}, 403) if _is_api(visit) else PlainTextResponse(why, 403)


def _limited(visit: HTTPConnection, receive: Receive) -> Receive:
    most = LARGEST_UPLOAD if visit.scope["path"].endswith(("/import", "/restore")) else LARGEST_REQUEST
    announced, received = int(visit.headers.get("content-length", 0)), 0

    async def counted() -> Message:
        nonlocal received
        message = await receive() if announced <= most else {}
        received += len(message.get("body", b""))
        if max(announced, received) > most:
            raise HTTPException(413, f"at most {most >> 20} MB can be sent; the command line takes larger files")
        return message

    return counted


class Guard:
    def __init__(self, app: ASGIApp, door: Door) -> None:
        self._app, self._door = app, door

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        visit = HTTPConnection(scope)
        if why := _FOREIGN if not _is_ours(visit) else None if self._door.admits(visit) else _STRANGER:
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await _refusal(visit, why)(scope, receive, send)
        has_token = "token" in visit.query_params

        async def labelled(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if has_token or not _is_api(visit):
                    headers.append("Set-Cookie", self._door.cookie())
            await send(message)

        if has_token and scope["type"] == "http" and not _is_api(visit):  # the secret stays out of bookmarks
            return await RedirectResponse(visit.url.remove_query_params("token"), 303)(scope, receive, labelled)
        return await self._app(scope, _limited(visit, receive), labelled)
