"""The Openings pages, as one user goes through them."""

import re

import chess
import pytest
from playwright.sync_api import expect

STUDY = """[Event "Club: <b>Italian</b>"]

1. e4 e5 2. Nf3 { Attacks the pawn. } 2... Nc6 3. Bc4 (3. Bb5) (3. Bb6) *
"""


def games(name, colour, *lines, month=1):
    texts = []
    for day, moves in enumerate(lines, 1):
        tags = {"Date": f"2024.{month:02}.{day:02}", "White": f"Rival {month} {day}", "Black": f"Rival {month} {day}"}
        tags |= {colour: name, "Result": "1-0", "WhiteElo": 1400, "BlackElo": 1400, "TimeControl": "300+0"}
        texts.append("".join(f'[{tag} "{value}"]\n' for tag, value in tags.items()) + f"\n{moves} 1-0\n\n")
    return "".join(texts)


def after(moves):
    board = chess.Board()
    for san in moves.split():
        board.push_san(san)
    return board


def upload(app, **texts):
    files = [{"name": f"{name}.pgn", "mimeType": "text/plain", "buffer": text.encode()} for name, text in texts.items()]
    app.page.locator("input[type=file]").set_input_files(files)


def tab(app, name):
    app.page.get_by_role("navigation", name="Openings").get_by_role("link", name=name).click()


@pytest.fixture(autouse=True)
def ana(server):
    server.empty()
    server.api.put("/api/me", json={"name": "Ana"}).raise_for_status()
    server.add_games(games("Ana", "White", "e4 e5 Nf3 Nc6 Bc4", "e4 e5 Nf3 d6 d4", "e4 c5 Ba6", "e4 c5 Ba6", "d4 d5"))


def add_line(server, moves):
    line = {"moves": [move.uci() for move in after(moves).move_stack]}
    server.api.post("/api/repertoire/white/add", json=line).raise_for_status()


def test_exploring_and_finding_a_leak(app):
    app.open("/openings")
    row = app.page.get_by_role("row").filter(has=app.button("e4"))
    expect(row).to_contain_text(re.compile(r"e4\s*4\s*100%\s*\d+%\s*[+-]?\d\.\d"))
    app.press("e4")
    app.shows(after("e4"))
    app.sees("4 games of Ana with White")
    app.press("Find leaks")
    app.page.get_by_role("link", name="2. Ba6?").click()
    app.shows(after("e4 c5"))
    app.sees("Sicilian Defense")
    app.look("explorer")
    app.page.get_by_label("Speed").select_option("rapid")
    app.sees("0 games of Ana")

    app.open("/analyse?moves=e2e4")
    app.page.get_by_role("radio", name="Your library").check()
    app.sees("4 games")
    app.page.locator(".openings-moves").get_by_role("button", name="c5", exact=True).click()
    app.shows(after("e4 c5"))


def test_building_a_repertoire(app):
    app.allow("status of 400")
    app.open("/openings/repertoire")
    app.press("From my games")
    app.sees("Added 3 moves.")
    app.sees("2. Ba6, which is a blunder")

    upload(app, empty=" ", study=STUDY)
    app.sees("empty.pgn")
    app.sees(re.compile(r"chapter 1 \(Club: <b>Italian</b>\), line 3: illegal move 3\. Bb6"))
    app.page.get_by_role("link", name="3. Bc4 or 3. Bb5?").click()
    app.press("Choose Bb5")
    app.sees("set aside")
    expect(app.page.get_by_text("choice to make")).to_have_count(0)

    app.page.get_by_role("list", name="Gaps").get_by_role("link", name=re.compile(r"^1\. e4 c5 1 game in \d+")).click()
    app.shows(after("e4 c5"))
    expect(app.button("Add Nf3")).to_be_visible()
    app.look("repertoire")
    app.press("Add Nf3")
    app.shows(after("e4 c5 Nf3"))
    app.drag("d7d6")
    app.shows(after("e4 c5 Nf3 d6"))
    app.type_move("d4")
    app.press("Add these 2 moves to your repertoire")
    app.page.get_by_label("Note on d4").fill("Open it up.")
    app.page.keyboard.press("Tab")
    app.sees("The note is saved.")
    exported = app.downloaded("Export PGN").read_text()
    assert "2. Nf3 d6 3. d4 { Open it up. }" in exported
    assert "Attacks the pawn." in exported

    app.press("Remove d4")
    app.press("Remove")
    app.sees("Removed 1 move.")
    app.shows(after("e4 c5 Nf3 d6"))


def test_practising_and_checking(either, server):
    add_line(server, "e4 e5 Nf3")
    either.open("/openings/practise")
    either.drag("e2e4")
    either.shows(after("e4 e5"))
    either.type_move("Nc3")
    either.sees("Not Nc3. Your move here is Nf3")
    either.shows(after("e4 e5"))
    either.look("practise")
    either.drag("g1f3")
    either.sees("What you missed comes back")
    either.press("Next line")
    either.sees("Nothing is due")

    server.add_games(games("Ana", "White", "e4 e5 Bc4 Nf6", month=2))
    tab(either, "Check")
    either.sees("You played 2. Bc4; you had prepared 2. Nf3.")
    either.sees("Your opponent left it with 1... c5")
    either.look("check")
    either.press("Practise what you forgot")
    either.sees("What have you prepared?")


def test_a_second_move_counts_for_nothing_while_the_first_is_checked(either, server):
    add_line(server, "e4 e5 Nf3")
    either.open("/openings/practise")
    held = []
    either.page.route("**/tries", lambda route: held.append(route))
    with either.page.expect_request("**/tries"):
        either.type_move("d4")
    either.drag("e2e4")
    either.press("Show me")
    assert len(held) == 1
    held[0].continue_()
    either.sees("Not d4. Your move here is e4")


def test_a_suggestion_that_would_replace_a_move_says_so(app, server):
    add_line(server, "a3 e5 h3")
    app.open("/openings/repertoire")
    app.press("Suggest moves")
    switch = app.page.get_by_role("button", name=re.compile("^Switch to")).first
    expect(switch).to_be_visible()
    expect(app.page.locator(".openings-suggestion").get_by_role("button", name="Add")).to_have_count(0)
    switch.click()
    app.press("First move")
    expect(app.page.get_by_role("row").filter(has_text="a3")).to_contain_text("set aside")


def test_an_opponent_is_fetched_by_account_and_is_not_taken_for_the_user(phone, server):
    phone.open("/openings/prepare?colour=black")
    phone.page.get_by_label("Their name or account").fill("nobody")
    phone.press("Fetch their games")
    phone.sees("Lichess has no user called nobody")
    phone.page.get_by_label("Their name or account").fill(" me ")
    phone.page.get_by_label("Site").select_option("chess.com")
    phone.page.get_by_label("Your email").fill("me@example.org")
    phone.press("Fetch their games")
    phone.sees("Me with White")
    phone.sees("Only 9 games with White")
    assert server.api.get("/api/me").json()["person"]["games"] == 5
    assert server.api.get("/api/games/likely-user").json() == {"person": None}


def test_sparring_with_the_repertoire(app, server):
    add_line(server, "e4 e5 Nf3")
    app.open("/openings/practise")
    app.press("Spar with it instead")
    expect(app.page).to_have_url(re.compile("/play"))
    expect(app.button("Resign").or_(app.button("Abort"))).to_be_visible()
    app.drag("e2e4")
    expect(app.board).to_have_attribute("data-fen", re.compile(r" w .* 2$"))


def test_preparing_for_an_opponent(app, server):
    add_line(server, "e4 e5 Bc4 Nc6 Qh5")
    app.open("/openings/prepare")
    theirs = ["e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#"] * 7 + ["e4 c5 Nf3 d6", "e4 e6 d4 d5", "d4 d5 c4 e6"] * 3
    upload(app, bo=games("Bo", "Black", *theirs, month=3))
    app.sees("Bo with Black")
    app.sees("Only 16 games with Black")
    app.sees(re.compile(r"They played 3\.\.\. Nf6\? in 7 of 7 games: 4\. Qxf7#"))
    app.sees("You have no answer to this")
    app.look("briefing")
    assert len(re.findall(rb"/Type\s*/Page\b", app.page.pdf(format="Letter"))) == 1
    assert server.api.get("/api/me").json()["person"]["name"] == "Ana"
    app.press("Spar against their style")
    expect(app.page).to_have_url(re.compile("/play"))
    expect(app.page.locator(".layout-board")).to_contain_text("Bo")
