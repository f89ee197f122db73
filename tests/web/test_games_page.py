"""The Games page, in a browser."""

import re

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


def test_a_bad_file_stops_no_other_and_a_file_can_be_picked_again(either):
    either.open("/games")
    either.sees("There are no games yet")
    either.press("Import")
    pick(either, empty=" ", club=GAMES)
    either.sees("holds no PGN game")
    either.sees("Added 2 games")
    either.sees(re.compile("llegal move 2. Ke3 in game 3"))
    expect(rows(either)).to_have_count(2)
    either.press("Import")
    pick(either, club=GAMES)
    either.sees("2 were there already")
    assert either.page.locator("main img").count() == 0


def test_every_filter_is_in_the_address(either, server):
    server.add_games(GOOD)
    either.open("/games")
    either.page.get_by_label("Search").fill("second 0-1")
    expect(rows(either)).to_have_count(1)
    expect(rows(either)).to_contain_text(MARKUP)
    either.page.go_back()
    expect(rows(either)).to_have_count(2)
    expect(either.page.get_by_label("Search")).to_have_value("")

    either.press("Filters")
    either.press("Anybody")
    either.page.get_by_role("dialog").get_by_text("Second").click()
    either.page.get_by_label("Colour").select_option("black")
    either.page.get_by_label("Result").select_option("win")
    either.page.get_by_label("Speed").select_option("blitz")
    for label, text in [("Since", "2024"), ("Until", "2024-03"), ("Reached the position", FOUR_PLIES)]:
        either.page.get_by_label(label).fill(text)
        either.page.keyboard.press("Enter")
    either.page.reload()
    expect(either.button("Filters (7)")).to_be_visible()
    expect(rows(either)).to_have_count(1)
    either.look("games")
    assert either.downloaded("Export").read_text().count("[White ") == 1

    if either.sizes == ["wide"]:
        either.press("Open in Analyse")
    else:
        either.page.route("**/api/reviews/*", lambda route: None)  # the board does not wait for the review
        rows(either).get_by_role("link", name="Review").click()
    either.shows(FOUR_PLIES)
    expect(either.board.locator(".orientation-black")).to_be_visible()


def test_deleting_the_last_row_of_a_page_shows_the_page_before(either, server, rated_games):
    server.add_games(rated_games(51, 6))
    either.open("/games")
    either.press("Older")
    expect(rows(either)).to_have_count(1)
    either.press("Delete")
    either.press("Delete")
    expect(rows(either)).to_have_count(50)
    expect(either.page).to_have_url(re.compile("/games$"))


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


def test_an_import_from_a_site_goes_on_when_the_page_is_left(either, sites):
    either.open("/games")
    either.press("Import your games")
    either.page.get_by_label("User name").fill("nobody")
    either.press("Fetch games")
    either.sees("Lichess has no user called nobody")

    sites.awake.clear()
    either.press("Import your games")
    either.page.get_by_label("Chess.com").check()
    either.page.get_by_label("User name").fill("me")
    either.page.get_by_label("Your email").fill("me@example.org")
    either.page.get_by_label("At most").fill("4")
    either.look("import")
    either.press("Fetch games")
    either.page.get_by_role("link", name="Analyse").click()
    expect(either.page.get_by_label("Tasks").get_by_role("button", name="Stop")).to_be_visible()
    sites.awake.set()
    either.sees("Added 4 games")
    either.press("Open")
    expect(either.page.locator(".games-side.own")).to_have_text(["Me"] * 4)


def test_whoever_has_most_of_the_games_is_asked_to_be_the_user(app, server):
    server.api.put("/api/me", json={"name": "Dana", "rating": 1500})
    app.open("/games?import=files")
    pick(app, mine="".join(f'[White "dana_99"]\n[Black "Rival {n}"]\n\n1. e4 e5 1-0\n\n' for n in range(4)))
    app.sees("Are you dana_99?")
    app.press("Yes, that is me")
    expect(app.page.locator(".games-side.own")).to_have_text(["dana_99"] * 4)
    expect(app.page.get_by_text("Are you")).to_have_count(0)
    me = server.api.get("/api/me").json()["person"]
    assert (me["name"], me["rating"], me["games"]) == ("Dana", 1500, 4)
    app.page.get_by_role("link", name="find what to work on").click()
    expect(app.button("Review 4 games")).to_be_visible()

    server.add_games("".join(f'[White "Pupil"]\n[Black "Rival {n}"]\n\n1. d4 d5 1-0\n\n' for n in range(5)))
    app.open("/games")
    app.sees("Are you Pupil?")
    app.press("No")
    expect(app.page.get_by_text("Are you")).to_have_count(0)
    assert server.api.get("/api/me").json()["person"]["games"] == 4


@pytest.mark.parametrize("pairs", ["AB AB AB AB", "AB AC AD EF GH IJ", "AB AC"], ids=["match", "club", "few"])
def test_nobody_is_asked_where_nobody_stands_out(server, pairs):
    games = enumerate(pairs.split())
    server.add_games("".join(f'[White "{a}"]\n[Black "{b}"]\n[Round "{n}"]\n\n1. e4 *\n\n' for n, (a, b) in games))
    assert server.api.get("/api/games/likely-user").json() == {"person": None}
