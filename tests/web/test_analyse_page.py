"""Analyse and Set up, in a browser."""

import json
import re

import chess
import pytest
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
GAME = f"""[White "{MARKUP}"]
[Black "Second"]
[Result "1-0"]

1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 ({{Safer is}} 3... g6 {{and Black is fine.}} 4. Qf3 $14) 4. Qxf7# 1-0
"""


def quiet(app):
    """Without the engine and the coach, whose searches most tests do not need."""
    switches = json.dumps(["kibitz.engine on", "kibitz.coach on"])
    app.page.context.add_init_script(f"for (const key of {switches}) localStorage.setItem(key, 'false')")
    return app


@pytest.fixture
def desk(either):
    return quiet(either)


def moves(app):
    return app.page.locator(".move-list .move")


def move(app, san):
    return moves(app).filter(has_text=re.compile(rf"(^|\s){re.escape(san)}")).first


def saved(app):
    expect(app.page.locator(".save-state")).to_have_text("Saved")


def paste(app, text):
    app.press("Paste")
    app.page.get_by_label("FEN or PGN", exact=True).fill(text)
    app.press("Load")


def exported(app):
    return app.downloaded("Export").read_text("utf-8")


def after(*sans):
    board = chess.Board()
    for san in sans:
        board.push_san(san)
    return board


def test_the_engine_the_coach_and_the_peers(either):
    either.open("/analyse?moves=e2e4,e7e5,f1c4,b8c6,d1h5")
    either.sees("Bishop's Opening")
    expect(either.page.locator(".engine-line")).to_have_count(3)
    expect(either.page.locator(".peers-moves button").filter(has_text="g6")).to_be_visible()
    either.press("Show threat")
    expect(either.page.locator(".analyse-coach .notice")).to_contain_text("Qxf7#")
    either.press("Show threat")
    either.drag("g8f6")
    expect(either.page.locator(".explanation")).to_contain_text("Blunder")
    expect(either.page.locator(".engine-line").first).to_contain_text("#14. Qxf7#")
    either.look("analyse")

    either.press("Show the refutation")
    either.shows(after("e4", "e5", "Bc4", "Nc6", "Qh5", "Nf6", "Qxf7#"))
    expect(either.page.locator(".explanation")).to_contain_text("Blunder")
    expect(moves(either)).to_have_count(6)

    either.press("First move")
    either.button("Show the whole line").first.click()
    third = either.page.locator(".engine-line").first.locator(".engine-moves button").nth(2)
    third.hover()
    either.page.mouse.down()
    aimed_at = third.inner_text()
    either.page.wait_for_timeout(400)  # the search goes on, and the lines must not
    either.page.mouse.up()
    expect(either.page.locator(".move-list [aria-current]")).to_contain_text(aimed_at.split()[-1])
    assert chess.Board(either.fen).ply() == 3

    either.press("Engine settings")
    either.page.get_by_label("Analyst").select_option("zero")
    either.press("Close")
    expect(either.page.locator(".engine-line").first).to_contain_text(
        re.compile(r"visits? · prior [\d.]+% · value -?[01]")
    )


def test_annotating_is_saved_undone_and_exported_whole(desk):
    app = desk
    app.open("/analyse?fen=start")
    paste(app, GAME)
    expect(app.page.locator(".variation")).to_have_text(re.compile(r"Safer is 3… g6and Black is fine. 4. Qf3 \+="))
    move(app, "Nc6").click()
    app.page.get_by_label("Comment on 2… Nc6").press_sequentially("a {b} ")
    app.press("Dubious move")
    app.press("Unclear")
    app.drag("d1h5", "right")
    app.drag("a2a3")
    app.shows(after("e4", "e5", "Bc4", "Nc6", "a3"))  # the board reports a move a moment after the drop
    app.type_move("nf6")
    app.shows(after("e4", "e5", "Bc4", "Nc6", "a3", "Nf6"))
    app.button("Delete from here").dblclick()
    expect(move(app, "a3")).to_be_visible()
    app.press("Undo")
    app.page.reload()  # at once, before the last edit can have been sent
    wanted = "2. Bc4 Nc6 $6 $13 { a (b) } { [%cal Gd1h5] } 3. Qh5 ( 3. a3 Nf6 ) 3... Nf6 ( { Safer is } 3... g6 { and"
    assert wanted in exported(app)
    assert app.page.locator("main img").count() == 0

    move(app, "Qf3").click()
    expect(app.page).to_have_url(re.compile("ply=5&line=g7g6,h5f3"))
    app.page.reload()
    app.shows(after("e4", "e5", "Bc4", "Nc6", "Qh5", "g6", "Qf3"))


def test_steps_need_no_server_and_edits_wait_for_it(desk, server):
    desk.allow("ERR_|WebSocket")
    desk.open("/analyse?moves=e2e4,c7c5,g1f3")
    desk.sees("Sicilian")
    desk.page.route("**/api/**", lambda route: route.abort())
    desk.page.keyboard.press("ArrowLeft")
    desk.shows(after("e4", "c5"))
    desk.drag("c2c3")
    desk.shows(after("e4", "c5", "c3"))
    desk.sees("Not saved yet")
    desk.sees("Kibitz is not answering")
    desk.page.unroute("**/api/**")
    saved(desk)
    assert server.api.get("/api/drafts").json()[0]["moves"] == 4


def test_the_engine_comes_back_after_a_restart(app, server):
    app.allow("ERR_|WebSocket")
    app.open("/analyse?fen=k7/8/1K6/8/8/8/8/6R1 b - - 0 1")
    expect(app.page.locator(".engine-line")).to_have_count(1)
    server.kill()
    app.drag("a8b8")
    server.start()
    expect(app.page.locator(".engine-line").first).to_contain_text("#12. Rg8#")
    saved(app)


def test_a_double_click_adds_a_move_once(desk):
    desk.open("/analyse?fen=start")
    desk.page.locator(".peers-moves button").first.dblclick()
    saved(desk)
    expect(moves(desk)).to_have_count(1)


def test_castling_and_promotion_on_the_board(desk):
    desk.open("/analyse?fen=4k3/1P6/8/8/8/8/8/RK5R w KQ - 0 1&chess960=1")
    desk.drag("b1h1")
    desk.shows("4k3/1P6/8/8/8/8/8/R4RK1 b")
    desk.drag("e8e7")
    desk.drag("b7b8")
    desk.button("queen").press("Escape")
    expect(desk.button("queen")).to_be_hidden()
    desk.drag("b7b8")
    desk.press("knight")
    expect(moves(desk)).to_have_text(["O-O", "Ke7", "b8=N"])


def test_a_second_tab_and_a_new_position_leave_an_analysis_alone(desk):
    desk.open("/analyse?fen=start")
    desk.drag("h2h4")
    expect(desk.page).to_have_url(re.compile("draft="))
    other = desk.another_tab()
    other.open("/analyse")
    other.shows(after("h4"))
    other.press("Delete from here")
    other.drag("a2a4")
    saved(other)
    other.page.close()
    desk.page.reload()
    expect(moves(desk)).to_have_text(["h4"])

    desk.press("Set up")
    desk.press("Start")
    desk.press("Analyse")
    desk.shows(chess.Board())
    desk.press("Drafts")
    desk.look("drafts")
    desk.press("Close")
    desk.page.go_back()
    desk.page.go_back()
    expect(moves(desk)).to_have_text(["h4"])


def test_two_tabs_on_a_stored_game_lose_nothing(desk, server):
    server.empty()
    desk.allow("status of 409")
    [number] = server.add_games('[White "Left"]\n[Black "Right"]\n\n1. d4 d5 1/2-1/2')
    other = desk.another_tab()
    for tab in (desk, other):
        tab.open(f"/analyse/{number}")
        tab.shows(chess.Board())
    desk.drag("e2e4")
    saved(desk)
    other.drag("c2c4")
    other.sees("changed in another tab")
    other.press("Keep mine as a copy")
    expect(other.page).to_have_url(re.compile("draft="))
    assert "1. d4 ( 1. c4 ) 1... d5" in exported(other)
    assert "1. d4 ( 1. e4 ) 1... d5" in server.api.get("/api/games.pgn", params={"words": "Left"}).text


def test_of_several_pasted_games_none_is_dropped_in_silence(desk):
    desk.open("/analyse?fen=start")
    paste(desk, f'{GAME}\n[White "Third"]\n\n1. d4 f5 *\n\n[White "Fourth"]\n\n1. Ke2 *')
    desk.sees("That is 2 games")
    desk.sees("illegal move 1. Ke2 in game 3")
    desk.press("Third \u2013 ?")
    desk.shows(after("d4", "f5"))


def test_review_takes_the_notes_and_makes_up_no_game(desk, server):
    server.empty()
    desk.page.route("**/api/reviews/*", lambda route: None)  # what is stored matters here, and not the review
    desk.open("/analyse?fen=start")
    expect(desk.button("Review")).to_be_disabled()
    server.add_games(GAME)
    paste(desk, GAME)
    desk.page.get_by_label("Comment on 4. Qxf7#").fill("A new note")
    desk.press("Review")
    expect(desk.page).to_have_url(re.compile("/review/"))
    assert server.api.get("/api/games").json()["total"] == 1
    assert "A new note" in server.api.get("/api/games.pgn").text

    desk.page.go_back()
    move(desk, "g6").click()
    desk.press("Make main line")
    desk.press("Make a copy")
    expect(desk.page.locator(".variation")).to_contain_text("Qxf7#")
    desk.press("Review")
    expect(desk.page).to_have_url(re.compile("/review/"))
    [kept] = server.api.get("/api/games", params={"kind": "analysis"}).json()["games"]
    assert (kept["white"], kept["result"], kept["event"]) == ("?", "*", f"Analysis of {MARKUP} \u2013 Second")
    assert server.api.get("/api/games", params={"kind": "game"}).json()["total"] == 1


def test_a_game_that_is_entered_by_hand_is_kept_under_its_players(desk, server):
    server.empty()
    desk.open("/analyse?moves=f2f3,e7e5,g2g4,d8h4")
    desk.press("Keep")
    desk.page.get_by_label("A game that was played").check()
    desk.page.get_by_label("White", exact=True).fill("Fool")
    desk.page.get_by_label("Black", exact=True).fill("Wise")
    desk.page.get_by_label("Result").select_option("0-1")
    desk.look("keep")
    desk.press("Keep")
    expect(desk.button("In Games")).to_be_visible()
    [kept] = server.api.get("/api/games", params={"name": "Wise", "result": "win"}).json()["games"]
    assert (kept["white"], kept["plies"], kept["kind"]) == ("Fool", 4, "game")


def test_the_analysis_that_the_release_left_in_the_browser_opens(app):
    desk = quiet(app)
    nodes = [
        {"parent": 0, "uci": uci, "san": "", "comment": comment, "nags": []}
        for uci, comment in [("", ""), ("b2b4", "Old")]
    ]
    old = {"fen": chess.STARTING_FEN, "chess960": False, "ply": 0, "tags": {}, "nodes": nodes}
    desk.open("/nowhere")
    desk.page.evaluate("(old) => localStorage.setItem('analysis', JSON.stringify(old))", old)
    desk.open("/analyse")
    assert "1. b4 { Old }" in exported(desk)


def test_set_up_keeps_all_of_a_position(desk):
    app, fen = desk, "1r2k3/8/8/8/3pP3/8/8/RR2K1R1 b KBq e3 0 31"
    box = app.page.get_by_label("FEN")
    app.open(f"/setup?fen={fen}&chess960=1")
    expect(box).to_have_value(fen)
    app.drag("d4d3")
    expect(box).to_have_value("1r2k3/8/8/8/4P3/3p4/8/RR2K1R1 b KBq - 0 31")
    app.drag("d3d4")
    expect(box).to_have_value(fen)
    app.press("Analyse")
    app.shows(fen)
    app.page.go_back()
    app.press("Start")
    expect(box).to_have_value(chess.STARTING_FEN)
    expect(app.page.get_by_label("Chess960")).not_to_be_checked()

    app.press("Clear")
    for piece, square in (("white king", "b6"), ("black king", "a8"), ("white rook", "h8")):
        app.press(piece)
        app.page.mouse.click(*app.point(square))
    app.sees("The side that is not to move is in check.")
    expect(app.button("Analyse")).to_be_disabled()
    app.look("setup")
    app.press("Move pieces")
    app.drag("h8h1")
    app.press("Play from here")
    expect(app.page).to_have_url(re.compile(r"/play"))
