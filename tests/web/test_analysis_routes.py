import json

import psutil
import pytest
from websockets.sync.client import connect

PATIENCE = 240


def analysis(server, query=""):
    address, headers = f"ws://127.0.0.1:{server.port}/api/analysis{query}", {"Authorization": f"token {server.token}"}
    return connect(address, proxy=None, additional_headers=headers, open_timeout=PATIENCE)


def heard(socket):
    return json.loads(socket.recv(PATIENCE))


def test_an_analyst_is_one_of_those_offered(server):
    assert {"engine", "zero"} <= {each["key"] for each in server.api.get("/api/analysts").json()}
    with analysis(server, "?analyst=lc0:net.pb.gz") as socket:
        assert "no analyst" in heard(socket)["error"]


def test_a_bad_position_is_refused_and_scores_are_whites(server):
    with analysis(server, "?lines=2") as socket:
        socket.send(json.dumps({"moves": ["e2e5"]}))
        assert "not a legal move" in heard(socket)["error"]
        socket.send(json.dumps({"id": 7, "moves": ["f2f3", "e7e5", "g2g4"]}))
        while len((report := heard(socket))["lines"]) < 2:
            pass
    assert (report["id"], report["lines"][0]["mate"], report["lines"][0]["moves"]) == (7, -1, ["d8h4"])


def test_analyses_are_limited_and_a_closed_tab_stops_its_search(server, wait_until):
    with analysis(server) as first, analysis(server) as second, analysis(server) as third:
        for socket in (first, second, third):
            socket.send("[]")
            assert heard(socket)["error"]  # so it has its seat
        with analysis(server) as fourth:
            assert "at most 3" in heard(fourth)["error"]
        first.send("{}")
        assert not heard(first)["done"]
    process = psutil.Process(server.process.pid)
    wait_until(lambda: server.api.get("/api/status").json()["warming"] is None)
    spent = sum(process.cpu_times()[:2])
    wait_until(lambda: process.cpu_percent(0.3) < 5)
    assert sum(process.cpu_times()[:2]) - spent < 10  # a search that ran on would take 30 seconds


@pytest.mark.parametrize("moves", [[], ["0000"]])
def test_only_a_move_can_be_explained(server, moves):
    assert server.api.post("/api/explain", json={"moves": moves}).json() == {"detail": "there is no move to explain"}


@pytest.mark.parametrize("moves", [[], ["e2e4", "f7f6", "d1h5"], ["f2f3", "e7e5", "g2g4", "d8h4"]])
def test_there_is_no_threat_at_the_start_in_check_or_after_mate(server, moves):
    assert server.api.post("/api/threat", json={"moves": moves}).json() == {"reason": None}


def test_a_bad_search_is_refused_before_any_download(server):
    for route in ("/api/games", "/api/games.pgn"):
        assert "a speed is one of" in server.api.get(route, params={"speed": "brisk"}).json()["detail"]


def test_every_route_says_what_it_returns():
    from kibitz.apps.web.schema import api_schema

    replies = {
        (method, path): reply.get("content", {}).get("application/json")
        for path, methods in api_schema()["paths"].items()
        for method, operation in methods.items()
        for reply in operation["responses"].values()
    }
    assert replies["get", "/api/games"]
    assert [route for route, reply in replies.items() if reply and not reply["schema"].keys() - {"title"}] == []
