"""Lichess's and Chess.com's APIs on loopback, as far as an import uses them."""

import datetime
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

THIS_MONTH = f"{datetime.datetime.now(datetime.UTC):%Y/%m}"
FIRST_DAY = datetime.datetime(2023, 1, 1, 12, tzinfo=datetime.UTC)


def record(number, **fields):
    """Of the account `me`, which plays one game a day. It has the fields of both sites."""
    time = FIRST_DAY + datetime.timedelta(days=number)
    pgn = f'[White "Me"]\n[Black "Rival"]\n[Date "{time:%Y.%m.%d}"]\n[Round "{number}"]\n\n1. e4 e5 1-0\n'
    lichess = {"createdAt": 1000 * int(time.timestamp()), "status": "resign", "variant": "standard"}
    return lichess | {"end_time": int(time.timestamp()), "rules": "chess", "pgn": pgn} | fields


class _Site(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, body="", kind="application/json", missing=0, **headers):
        self.server.heard.append((self.path, status))
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(body.encode()) + missing, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def do_GET(self):
        self.server.asked.set()
        self.server.awake.wait()
        if self.server.busy:
            self.server.busy -= 1
            self.answer(429)
        elif self.path.startswith("/api/"):
            self.lichess(urlsplit(self.path).path, dict(parse_qsl(urlsplit(self.path).query)))
        else:
            self.chess_com()

    def lichess(self, path, query):
        if "Kibitz" not in self.headers["User-Agent"] or path.endswith("/hidden"):
            return self.answer(404, "<html>", "text/html")
        if path != "/api/games/user/me":
            return self.answer(404, '{"error": "Not found"}')
        assert (self.headers["Accept"], query["clocks"], query["pgnInJson"]) == ("application/x-ndjson", "true", "true")
        since, until = int(query.get("since", 0)), int(query.get("until", 2**63))
        games = [each for each in self.server.games if since <= each["createdAt"] < until]
        games.sort(key=lambda each: each["createdAt"], reverse=query.get("sort") != "dateAsc")
        lines = [json.dumps(each, ensure_ascii=False) + "\n" for each in games]
        cut, self.server.cut = self.server.cut, None
        return self.answer(200, "".join(lines[:cut]), "application/x-ndjson", missing=bool(cut))

    def chess_com(self):
        months, month = self.server.months | {THIS_MONTH: self.server.games}, self.path[-7:]
        if "contact: me@example.org" not in self.headers["User-Agent"]:
            return self.answer(403)
        if self.server.moved and not self.path.startswith("/moved"):
            return self.answer(301, Location=f"{self.server.moved}/moved{self.path}")
        if self.path.removeprefix("/moved") == "/pub/player/me/games/archives":
            links = [f"{self.server.address}/pub/player/me/games/{each}" for each in sorted(months)]
            return self.answer(200, json.dumps({"archives": links}))
        games = months.get(month, 404)
        if not isinstance(games, list):
            return self.answer(games) if isinstance(games, int) else self.answer(200, games)
        tag = f'"{len(games)}"'
        if self.headers["If-None-Match"] == tag:
            return self.answer(304)
        return self.answer(200, json.dumps({"games": games}), ETag=tag)


@contextmanager
def mock_sites(count=250):
    """`games` are Lichess's, and Chess.com's of this month. `months` has its earlier ones: games, a status or a text.

    `variables` point Kibitz at it. Chess.com wants the contact me@example.org.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Site) as server:
        server.games, server.months = [record(number) for number in range(count)], {}
        server.heard, server.busy, server.cut, server.moved = [], 0, None, ""
        server.asked, server.awake = threading.Event(), threading.Event()
        server.awake.set()
        server.handle_error = lambda *_: None  # a client may hang up
        server.address = f"http://127.0.0.1:{server.server_port}"
        server.variables = dict.fromkeys(("KIBITZ_LICHESS_URL", "KIBITZ_CHESSCOM_URL"), server.address)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.awake.set()
            server.shutdown()
