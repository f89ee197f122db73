import json

import httpx
import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect


@pytest.fixture
def client(server):
    with httpx.Client(base_url=f"{server.address}/api", timeout=240) as made:
        yield made


def analysis(server, query="", **options):
    return connect(f"ws://127.0.0.1:{server.port}/api/analysis{query}", proxy=None, **options)


@pytest.mark.parametrize(
    "headers",
    [{"Host": "example.org"}, {"Origin": "http://example.org"}, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}],
)
def test_a_foreign_host_or_origin_is_refused(client, headers):
    assert client.get("/games").status_code == 200
    assert client.get("/games", headers=headers).status_code == 403
    assert client.post("/play", json={}, headers=headers).status_code == 403


def test_a_foreign_origin_gets_no_websocket(server):
    with pytest.raises(InvalidStatus, match="403"), analysis(server, origin="http://example.org"):
        pass


@pytest.mark.parametrize("opponent", ["uci:true", "lc0:net.pb.gz", "engine,EvalFile=x", "profile ../library.sqlite"])
def test_a_request_names_no_program_and_no_path(client, opponent):
    assert "no opponent" in client.post("/play", json={"opponent": opponent}).json()["detail"]


def test_a_large_request_is_refused(client):
    assert client.post("/parse", json={"text": "x" * 3_000_000}).status_code == 413


def test_the_server_judges_the_rules_and_a_game_survives_a_kill(server, client):
    client.post("/play", json={"opponent": None, "base": 600, "chess960": True})
    assert client.post("/play/move", json={"uci": "e2e5"}).status_code == 400
    before = client.post("/play/move", json={"uci": "e2e4"}).json()
    server.kill()
    server.start()
    assert httpx.get(f"{server.address}/api/play", timeout=240).json() == before


def test_a_repetition_is_claimed_and_the_game_saved(client):
    client.post("/play", json={"opponent": None})
    claims = [
        client.post("/play/move", json={"uci": uci}).json()["claim"] for uci in ["g1f3", "g8f6", "f3g1", "f6g8"] * 2
    ]
    assert claims == [False] * 7 + [True]
    state = client.post("/play/draw").json()
    assert state["over"]["cause"] == "repetition"
    assert "1/2-1/2" in client.get(f"/games/{state['saved']}/annotated.pgn").text


def test_an_analyst_is_one_of_those_offered(server, client):
    assert {"engine", "zero"} <= {each["key"] for each in client.get("/analysts").json()}
    with analysis(server, "?analyst=lc0:net.pb.gz") as socket:
        assert "no analyst" in json.loads(socket.recv(240))["error"]


def test_analyses_are_limited_and_a_closed_tab_stops_its_search(server, wait_until):
    with analysis(server) as first, analysis(server), analysis(server), analysis(server) as fourth:
        assert "at most 3" in json.loads(fourth.recv(240))["error"]
        first.send("{}")
        assert not json.loads(first.recv(240))["done"]
    process = psutil.Process(server.process.pid)
    wait_until(lambda: httpx.get(f"{server.address}/api/status", timeout=240).json()["warming"] is None)
    spent = sum(process.cpu_times()[:2])
    wait_until(lambda: process.cpu_percent(0.3) < 5)
    assert sum(process.cpu_times()[:2]) - spent < 10  # a search that ran on would take 30 seconds
