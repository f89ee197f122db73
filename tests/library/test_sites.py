"""Against a mock of each site's API, on loopback."""

import datetime
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from kibitz.coach.library import Library
from kibitz.coach.sites import Fetcher, SiteError

THIS_MONTH = f"{datetime.datetime.now(datetime.UTC):%Y/%m}"


def record(number, **fields):
    pgn = f'[White "Me"]\n[Round "{number}"]\n\n1. e4 e5 1-0\n'
    return {"createdAt": 1000 + number, "status": "resign", "rules": "chess", "pgn": pgn} | fields


class Site(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, body="", kind="application/json", missing=0, **headers):
        self.server.heard.append((self.path, status))
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(body) + missing, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def do_GET(self):
        if self.server.busy:
            self.server.busy -= 1
            self.answer(429)
        elif self.path.startswith("/api/"):
            self.lichess(urlsplit(self.path).path, parse_qs(urlsplit(self.path).query))
        else:
            self.chess_com()

    def lichess(self, path, query):
        if "Kibitz" not in self.headers["User-Agent"] or path.endswith("/hidden"):
            return self.answer(404, "<html>", "text/html")
        if path != "/api/games/user/me":
            return self.answer(404, '{"error": "Not found"}')
        assert (self.headers["Accept"], query["clocks"], query["pgnInJson"]) == (
            "application/x-ndjson",
            ["true"],
            ["true"],
        )
        games = [each for each in self.server.games if each["createdAt"] >= int(query.get("since", [0])[0])]
        lines = [json.dumps(each) + "\n" for each in games[:: 1 if query.get("sort") == ["dateAsc"] else -1]]
        cut, self.server.cut = self.server.cut, None
        return self.answer(200, "".join(lines[:cut]), "application/x-ndjson", missing=bool(cut))

    def chess_com(self):
        months, month = {"2020/01": [record(900), {"rules": "bughouse"}], THIS_MONTH: self.server.games}, self.path[-7:]
        if "contact: me@example.org" not in self.headers["User-Agent"]:
            return self.answer(403)
        if self.path == "/pub/player/me/games/archives":
            return self.answer(
                200, json.dumps({"archives": [f"{self.server.address}/pub/player/me/games/{each}" for each in months]})
            )
        if month not in months:
            return self.answer(404)
        tag = f'"{len(months[month])}"'
        if self.headers["If-None-Match"] == tag:
            return self.answer(304)
        return self.answer(200, json.dumps({"games": months[month]}), ETag=tag)


@pytest.fixture
def site():
    with HTTPServer(("127.0.0.1", 0), Site) as server:
        server.games, server.heard, server.busy, server.cut = [record(n) for n in range(250)], [], 0, None
        server.address, server.pauses = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetcher(site):
    with Library() as library:
        yield lambda user="Me", contact="me@example.org": Fetcher(
            library, user, print, print, contact, site.pauses.append
        )


def test_lichess_resumes_and_then_fetches_only_what_is_new(site, fetcher):
    site.cut = 130
    with pytest.raises(SiteError, match="again"):
        fetcher().from_lichess(address=site.address)
    assert vars(fetcher().from_lichess(address=site.address)) == {"added": 150, "known": 1}
    site.games += [record(250, status="started"), record(251)]
    assert fetcher().from_lichess(address=site.address).added == 1
    site.games[250]["status"] = "mate"
    assert vars(fetcher().from_lichess(address=site.address)) == {"added": 1, "known": 1}


def test_a_429_is_waited_out_but_not_for_ever(site, fetcher):
    site.busy = 2
    assert fetcher().from_lichess(address=site.address).added == 250
    assert site.pauses == [60, 120]
    site.busy = 99
    with pytest.raises(SiteError, match="429"):
        fetcher().from_chess_com(site.address)


@pytest.mark.parametrize(
    ("user", "message"), [("nobody", "no user called"), ("hidden", "token"), ("a/b", "not a user name")]
)
def test_lichess_refusals(site, fetcher, user, message):
    with pytest.raises(SiteError, match=message):
        fetcher(user).from_lichess(address=site.address)


def test_chess_com_is_asked_only_for_months_that_may_have_changed(site, fetcher):
    with pytest.raises(SiteError, match="--contact"):
        fetcher(contact="").from_chess_com(site.address)
    assert fetcher().from_chess_com(site.address).added == 251
    site.heard.clear()
    assert fetcher().from_chess_com(site.address).added == 0
    assert [status for _, status in site.heard] == [200, 304]
    site.games.append(record(250))
    assert fetcher().from_chess_com(site.address).added == 1
