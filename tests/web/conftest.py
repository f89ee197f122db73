"""A server, and a browser on it. Set SCREENSHOTS to a folder to keep pictures of every page that a test looks at."""

import itertools
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import chess
import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

FRONTEND = Path(__file__).parents[2] / "frontend"
SIZES = {"wide": {"width": 1400, "height": 850}, "phone": {"width": 390, "height": 780}}
PATIENCE = 120
"""Seconds. It only ends a test that would otherwise hang: a first start compiles the engine."""
SCHEMES = {"wide": "light", "phone": "dark"}
SLOW_ENGINE = """
import pathlib, select, sys
told, commands, is_thinking = pathlib.Path(__file__).with_name("move"), open(0, "rb", 0), False
while True:
    word = (commands.readline().split() or [b"quit"])[0] if select.select([commands], [], [], 0.02)[0] else b""
    if word == b"quit":
        break
    is_thinking = is_thinking or word == b"go"
    if word in (b"uci", b"isready"):
        print("uciok" if word == b"uci" else "readyok", flush=True)
    elif is_thinking and (word == b"stop" or told.exists()):
        print("bestmove", "a7a6" if word == b"stop" else told.read_text(), flush=True)
        told.unlink(missing_ok=True)
        is_thinking = False
"""
expect.set_options(timeout=1000 * int(os.environ.get("PATIENCE", PATIENCE)))


class Server:
    """`kibitz serve` in a process of its own. `api` is an HTTP client that it admits."""

    def __init__(self, home, *arguments, **environment):
        self.home, self.port, self._arguments, self._environment = home, 0, arguments, environment
        self.start()
        headers = {"Authorization": f"token {self.token}"}
        self.api = httpx.Client(base_url=self.address, headers=headers, timeout=PATIENCE, trust_env=False)

    def start(self):
        command = [sys.executable, "-m", "kibitz", "serve", "--no-browser", "--port", str(self.port), *self._arguments]
        environment = {**os.environ, "KIBITZ_HOME": str(self.home), **self._environment}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
        port, self.token = re.search(r":(\d+)/\?token=(\w+)", self.process.stdout.readline()).groups()
        self.port, self.address = int(port), f"http://127.0.0.1:{port}"

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def restart(self):
        self.kill()
        self.start()

    def library(self):
        """To put things into the server's library, or to look at it."""
        from kibitz.library.database import Library

        return Library(self.home / "library.sqlite")

    def add_games(self, pgn):
        """Store the games, and give their ids."""
        from kibitz.formats.pgn.reading import read_games
        from kibitz.library import adding

        with self.library() as library:
            return [adding.add(library, game) for game in read_games(pgn.encode())]

    def empty(self):
        """As on a first visit. What the server holds only in memory stays."""
        for path in [*self.home.glob("library.sqlite*"), *self.home.glob("profiles/*")]:
            path.unlink(missing_ok=True)


@pytest.fixture(scope="session")
def sites():
    """What the server takes for Lichess and Chess.com. The account `me` has nine games on each."""
    with runpy.run_path(str(Path(__file__).parents[1] / "library/mock_sites.py"))["mock_sites"](9) as mock:
        yield mock


class SlowEngine:
    """The opponent "own Slow", which moves only when it is told to."""

    def __init__(self, folder):
        self.program = folder / "slow"
        self.program.write_text(f"#!{sys.executable}\n{SLOW_ENGINE}")
        self.program.chmod(0o700)

    def answer(self, uci):
        (draft := self.program.with_name("draft")).write_text(uci)
        draft.replace(draft.with_name("move"))


@pytest.fixture(scope="session")
def slow(tmp_path_factory):
    return SlowEngine(tmp_path_factory.mktemp("engine"))


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory, sites, slow):
    running = Server(tmp_path_factory.mktemp("home"), "--player", f"uci:{slow.program},name=Slow", **sites.variables)
    yield running
    running.kill()


@pytest.fixture(scope="module")
def server(shared_server):
    """Each module starts with an empty library."""
    shared_server.empty()
    return shared_server


@pytest.fixture(scope="session")
def node(program):
    """Run JavaScript in frontend/, with its development tools installed, and give what it prints."""

    def run(*arguments, text=""):
        command = [program("node"), *map(str, arguments)]
        done = subprocess.run(command, cwd=FRONTEND, input=text, capture_output=True, encoding="utf-8", check=False)
        if "Cannot find module" in done.stderr or "Cannot find package" in done.stderr:
            pytest.skip("run `npm ci` in frontend/")
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def axe(node):
    return node("-p", "require('axe-core').source")


# Playwright holds the thread's event loop, which other modules' tests need back.
@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=program("chromium"), args=flags)


class App:
    """A tab, worked as a user would. Errors in the console and requests to anywhere else fail the test."""

    def __init__(self, context, server, axe, faults):
        self.server, self._axe, self._faults, self._allowed = server, axe, faults, []
        self.sizes = list(SIZES)
        """Those that `look` checks."""
        self.page = page = context.new_page()
        page.on("console", self._logged)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", self._interrupted)
        own = (server.address, "data:", "blob:")
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))

    def _logged(self, message):
        if message.type == "error" and not any(re.search(pattern, message.text) for pattern in self._allowed):
            self._faults.append((message.text, message.location))

    def _interrupted(self, dialog):
        if dialog.type != "beforeunload":
            self._faults.append(dialog.message)
        dialog.accept()

    def allow(self, pattern):
        """Chromium logs every refusal ("status of 400") and lost connection ("ERR_|WebSocket"), even if provoked."""
        self._allowed.append(pattern)

    def another_tab(self):
        tab = App(self.page.context, self.server, self._axe, self._faults)
        tab._allowed = self._allowed
        return tab

    def open(self, address):
        self.page.goto(address)
        expect(self.page.locator("main")).to_be_visible()

    def button(self, name):
        """A button, or a link that looks like one."""
        links = self.page.get_by_role("link", name=name, exact=True).and_(self.page.locator(".button"))
        return self.page.get_by_role("button", name=name, exact=True).or_(links)

    def press(self, name):
        """In the dialog, if one is open."""
        self.button(name).and_(self.page.locator("dialog[open] *, body:not(:has(dialog[open])) *")).click()

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    @property
    def board(self):
        return self.page.locator(".board[data-fen]")

    @property
    def fen(self):
        return self.board.get_attribute("data-fen")

    def shows(self, fen):
        """Wait for a position: a Board, or the beginning of a FEN."""
        start = fen.fen() if isinstance(fen, chess.Board) else fen
        expect(self.board).to_have_attribute("data-fen", re.compile(f"^{re.escape(start)}"))

    def point(self, square):
        self.board.scroll_into_view_if_needed()
        box, index = self.board.locator("cg-board").bounding_box(), chess.parse_square(square)
        index = 63 - index if self.board.locator(".orientation-black").count() else index
        return box["x"] + (index % 8 + 0.5) * box["width"] / 8, box["y"] + (7.5 - index // 8) * box["height"] / 8

    def drag(self, uci, button="left"):
        """The right button draws an arrow."""
        start, end = self.point(uci[:2]), self.point(uci[2:4])
        self.page.mouse.move(*start)
        self.page.mouse.down(button=button)
        self.page.mouse.move(*end, steps=2)
        self.page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))")
        self.page.mouse.up(button=button)
        # Chessground reports a move by a timer of 1 ms, which the test's next keys could overtake.
        self.page.evaluate("new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), 2))")

    def type_move(self, text):
        self.page.get_by_label("Type a move").fill(text)
        self.page.keyboard.press("Enter")

    def downloaded(self, name):
        """Press a button, and give the path of the file that it saves."""
        with self.page.expect_download() as download:
            self.press(name)
        return Path(download.value.path())

    def _serious_findings(self):
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(self._axe)
        # Coordinates on the squares are decoration, and their background is an image that axe cannot read.
        found = self.page.evaluate("axe.run({exclude: ['coords']}, {resultTypes: ['violations']})")["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        return [(each["id"], node["html"][:200], node["failureSummary"]) for each in serious for node in each["nodes"]]

    def look(self, name):
        """The page fits the window and is accessible: wide and light, and on a phone in the dark."""
        page, before, folder = self.page, self.page.viewport_size, os.environ.get("SCREENSHOTS")
        checked = [(size, SCHEMES[size]) for size in self.sizes]
        for size, scheme in itertools.product(self.sizes, SCHEMES.values()) if folder else checked:
            page.set_viewport_size(SIZES[size])
            page.emulate_media(color_scheme=scheme)
            page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))")
            if folder:
                page.screenshot(path=Path(folder, f"{name}-{size}-{scheme}.png"), full_page=True)
            if (size, scheme) in checked:
                assert page.evaluate("document.documentElement.scrollWidth") <= SIZES[size]["width"], (name, size)
                assert self._serious_findings() == [], (name, size)
        page.set_viewport_size(before)
        page.emulate_media(color_scheme="light")


@pytest.fixture
def visit(browser, axe):
    """Make an App on a server, with storage of its own."""
    contexts, faults = [], []

    def make(server, size="wide"):
        options = {"viewport": SIZES[size], "has_touch": size == "phone", "reduced_motion": "reduce"}
        contexts.append(context := browser.new_context(base_url=server.address, **options))
        context.set_default_timeout(1000 * int(os.environ.get("PATIENCE", PATIENCE)))
        context.request.get(f"/?token={server.token}")
        return App(context, server, axe, faults)

    yield make
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def app(visit, server):
    return visit(server)


@pytest.fixture
def phone(visit, server):
    return visit(server, "phone")


@pytest.fixture(params=list(SIZES))
def either(request, visit, server):
    """The test runs once at each size, so each run need look only at its own."""
    app = visit(server, request.param)
    app.sizes = [request.param]
    return app
