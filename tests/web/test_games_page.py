"""The Games page, in a browser."""

import re
import runpy
from pathlib import Path

import pytest
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
GAMES = f"""[White "{MARKUP}"]
[Black "Second"]
[Result "0-1"]
[Date "2024.03.09"]
[WhiteElo "1400"]
[BlackElo "1450"]
[TimeControl "300+0"]

1. e4 e5 2. Nf3 Nc6 3. Bc4 Nd4 4. Nxe5 Qg5 5. Nxf7 Qxg2 6. Rf1 Qxe4+ 7. Be2 Nf3# 0-1

[White "Second"]
[Black "{MARKUP}"]
[Result "1-0"]
[Date "2023.01.02"]

1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0

[White "{MARKUP}"]
[Black "Third"]

1. e4 e5 2. Ke3 *
"""
GOOD = GAMES[: GAMES.rindex("[White")]
FOUR_PLIES = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3"


@pytest.fixture(autouse=True)
def _empty(server):
    server.empty()


def rows(app):
    return app.page.locator("tbody tr")


def pick(app, **files):
    chosen = [
        {"name": f"{name}.pgn", "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()
    ]
    app.page.locator("input[type=file]").set_input_files(chosen)


@pytest.mark.parametrize("size", ["wide", "phone"])
def test_a_bad_file_stops_no_other_and_a_file_can_be_picked_again(visit, server, size):
    app = visit(server, size)
    app.open("/games")
    app.sees("There are no games yet")
    app.press("Import")
    pick(app, empty=" ", club=GAMES)
    app.sees("holds no PGN game")
    app.sees("Added 2 games")
    app.sees(re.compile("llegal move 2. Ke3 in game 3"))
    expect(rows(app)).to_have_count(2)
    app.press("Import")
    pick(app, club=GAMES)
    app.sees("2 were there already")
    assert app.page.locator("main img").count() == 0


def test_every_filter_is_in_the_address(app, server):
    server.add_games(GOOD)
    app.open("/games")
    app.page.get_by_label("Search").fill("second 0-1")
    expect(rows(app)).to_have_count(1)
    expect(rows(app)).to_contain_text(MARKUP)
    app.page.go_back()
    expect(rows(app)).to_have_count(2)
    expect(app.page.get_by_label("Search")).to_have_value("")

    app.press("Filters")
    app.press("Anybody")
    app.page.get_by_role("dialog").get_by_text("Second").click()
    app.page.get_by_label("Colour").select_option("black")
    app.page.get_by_label("Result").select_option("win")
    app.page.get_by_label("Speed").select_option("blitz")
    for label, text in [("Since", "2024"), ("Until", "2024-03"), ("Reached the position", FOUR_PLIES)]:
        app.page.get_by_label(label).fill(text)
        app.page.keyboard.press("Enter")
    app.page.reload()
    expect(app.button("Filters (7)")).to_be_visible()
    expect(rows(app)).to_have_count(1)
    app.look("games")
    assert app.downloaded("Export").read_text().count("[White ") == 1

    app.press("Open in Analyse")
    app.shows(FOUR_PLIES)
    expect(app.board.locator(".orientation-black")).to_be_visible()


def test_deleting_the_last_row_of_a_page_shows_the_page_before(phone, server, rated_games):
    server.add_games(rated_games(51, 6))
    phone.open("/games")
    phone.press("Older")
    expect(rows(phone)).to_have_count(1)
    phone.press("Delete")
    phone.press("Delete")
    expect(rows(phone)).to_have_count(50)
    expect(phone.page).to_have_url(re.compile("/games$"))


def test_pasted_games_and_a_backup(app, server):
    app.open("/games?import=paste")
    app.page.get_by_label("PGN").fill(GOOD)
    app.press("Add to the library")
    expect(rows(app)).to_have_count(2)
    app.press("Backup")
    backup = app.downloaded("Save a backup")
    server.add_games("1. d4 d5 *")
    app.page.locator("input[type=file]").set_input_files(backup)
    app.press("Restore")
    app.sees("Restored 2 games")
    assert server.api.get("/api/games").json()["total"] == 2
    assert "not a backup" in server.api.post("/api/restore", content=b"1. e4 *").json()["detail"]


def test_an_import_from_a_site_goes_on_when_the_page_is_left(visit, own_server):
    with runpy.run_path(str(Path(__file__).parents[1] / "library/mock_sites.py"))["mock_sites"](9) as site:
        app = visit(own_server(**site.variables))
        app.open("/games")
        app.press("Import your games")
        app.page.get_by_label("User name").fill("nobody")
        app.press("Fetch games")
        app.sees("Lichess has no user called nobody")

        site.awake.clear()
        app.press("Import your games")
        app.page.get_by_label("Chess.com").check()
        app.page.get_by_label("User name").fill("me")
        app.page.get_by_label("Your email").fill("me@example.org")
        app.page.get_by_label("At most").fill("4")
        app.look("import")
        app.press("Fetch games")
        app.page.get_by_role("link", name="Analyse").click()
        expect(app.page.get_by_label("Tasks").get_by_role("button", name="Stop")).to_be_visible()
        site.awake.set()
        app.sees("Added 4 games")
        app.press("Open")
        expect(app.page.locator(".games-side.own")).to_have_text(["Me"] * 4)
