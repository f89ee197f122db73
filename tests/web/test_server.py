"""Who may reach the server, and how it stops."""

import json
import signal
import stat
import subprocess
import sys

import httpx
import pytest
from fastapi.testclient import TestClient
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from kibitz.apps.web import routes
from kibitz.apps.web.entry import Door, secret_in
from kibitz.apps.web.schema import api_schema
from kibitz.apps.web.server import create_app
from kibitz.services.workshop import Workshop

ADDRESS = "http://127.0.0.1:8964"


@pytest.fixture(scope="module")
def door():
    return Door("the-secret")


@pytest.fixture(scope="module")
def site(door, tmp_path_factory):
    with Workshop(tmp_path_factory.mktemp("home")) as shop:
        yield create_app(shop, door)


@pytest.fixture
def stranger(site):
    return TestClient(site, ADDRESS, follow_redirects=False)


@pytest.fixture
def client(site):
    return TestClient(site, ADDRESS, headers={"Authorization": "token the-secret"})


def test_no_route_answers_without_the_secret(stranger):
    for path, methods in api_schema()["paths"].items():
        for method in methods:
            assert stranger.request(method, path).status_code == 403, path
    for address in ("/", "/?token=", "/?token=wrong", "/?token=é"):
        assert "the address that `kibitz` printed" in stranger.get(address).text
    assert not stranger.cookies


def test_the_secret_becomes_a_cookie_and_leaves_the_address(stranger):
    reply = stranger.get("/games?words=e4&token=the-secret")
    assert (reply.status_code, reply.headers["location"]) == (303, f"{ADDRESS}/games?words=e4")
    assert {"httponly", "samesite=lax"} <= set(reply.headers["set-cookie"].lower().split("; "))
    assert stranger.get("/api/me").status_code == 200


def test_the_token_that_a_browser_is_started_with_works_once(site, door):
    address = f"/?token={door.ticket()}"
    visits = [TestClient(site, ADDRESS, follow_redirects=False).get(address).status_code for _ in range(2)]
    assert visits == [303, 403]


def test_the_secret_is_kept_for_its_owner_alone(home, tmp_path):
    assert secret_in(home) == secret_in(home) != secret_in(tmp_path / "other")
    assert stat.S_IMODE((home / "secret").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "headers",
    [{"Host": "example.org"}, {"Origin": "http://example.org"}, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}],
)
def test_a_foreign_host_or_origin_is_refused(client, headers):
    assert client.get("/api/people").status_code == 200
    assert client.get("/api/people", headers=headers).status_code == 403
    assert client.post("/api/play", json={}, headers=headers).status_code == 403


@pytest.mark.parametrize("opponent", ["uci:true", "lc0:net.pb.gz", "engine,EvalFile=x", "profile ../library.sqlite"])
def test_a_request_names_no_program_and_no_path(client, opponent):
    assert "no opponent" in client.post("/api/play", json={"opponent": opponent}).json()["detail"]


def test_every_refusal_is_one_line(client):
    replies = [
        client.post("/api/play", json={"fen": "x" * 9_000_000}),
        client.post("/api/play", json={"rating": 9000}),
        client.post("/api/play", json={"fen": "k6k/8/8/8/8/8/8/K7 w"}),
        client.post("/api/play/999/draw", json={"action": "claim"}),
        client.get("/api/people/999"),
        client.get("/api/nothing"),
    ]
    assert [reply.status_code for reply in replies] == [413, 422, 400, 409, 404, 404]
    assert all(isinstance(reply.json()["detail"], str) for reply in replies)


def test_the_server_judges_the_rules(client):
    game = client.post("/api/play", json={"opponent": None, "chess960": True}).json()
    replies = [
        client.post(f"/api/play/{game['id']}/move", json={"uci": uci, "fen": game["fen"]}).status_code
        for uci in ("e2e5", "0000", "e2e4", "e7e5")
    ]
    assert replies == [400, 400, 200, 409]


def test_a_socket_needs_the_secret_and_our_own_origin(server):
    address, secret = f"ws://127.0.0.1:{server.port}/api/play/live", {"Authorization": f"token {server.token}"}
    for options in ({}, {"additional_headers": secret, "origin": "http://example.org"}):
        with pytest.raises(InvalidStatus, match="403"), connect(address, proxy=None, **options):
            pass
    with connect(address, proxy=None, additional_headers=secret) as socket:
        assert json.loads(socket.recv(240))["game"] is None


def test_ctrl_c_while_the_opponent_thinks_is_quiet(wait_until):
    command = [sys.executable, "-m", "kibitz", "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address, token = process.stdout.readline().split()[3].split("/?token=")
            headers = {"Authorization": f"token {token}"}
            api = httpx.Client(base_url=address, headers=headers, timeout=240, trust_env=False)
            wait_until(lambda: api.get("/api/status").json()["warming"] is None)
            api.post("/api/play", json={"opponent": "engine", "colour": "black", "base": 36_000})
            with connect(
                f"{address.replace('http', 'ws')}/api/play/live", proxy=None, additional_headers=headers
            ) as tab:
                tab.recv(240)
                process.send_signal(signal.SIGINT)
                errors = process.communicate(timeout=240)[1]
        finally:
            process.kill()
    assert process.returncode == 0
    assert [line for line in errors.splitlines() if "ompiling" not in line] == []


def test_a_module_of_routes_is_loaded_only_when_a_request_needs_it(door, monkeypatch):
    loaded, load = [], routes._router
    monkeypatch.setattr(routes, "_router", lambda module: loaded.append(module) or load(module))
    with Workshop() as shop:
        client = TestClient(create_app(shop, door), ADDRESS, headers={"Authorization": "token the-secret"})
        assert [client.get(f"/api/{path}").status_code for path in ("status", "me", "people")] == [200] * 3
        assert loaded == ["jobs", "people"]
        assert client.get("/api/drafts").status_code == 200  # no module has its name
