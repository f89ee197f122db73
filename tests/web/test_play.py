"""The Play page, in a browser."""

import random
import re

import chess
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


def state(app):
    return app.server.api.get("/api/play").json()["game"]


def begin(app, played="", **terms):
    """Two people, unless the terms say otherwise."""
    game = app.server.api.post("/api/play", json={"opponent": None, **terms}).json()
    for uci in played.split():
        game = app.server.api.post(f"/api/play/{game['id']}/move", json={"uci": uci, "fen": game["fen"]}).json()
    app.open("/play")
    expect(app.page.locator(".scoresheet")).to_be_visible()


def has_moves(app, count):
    expect(app.page.locator(".scoresheet button")).to_have_count(count)


def status(app):
    return expect(app.page.locator(".game-status"))


def resign(app):
    app.press("Resign")
    app.press("Yes, resign")
    status(app).to_contain_text("You lost")


def test_a_whole_game_against_the_sparring_partner_and_its_review(app):
    app.server.api.put("/api/me", json={"name": MARKUP, "rating": 1230, "pool": "chess.com"})
    app.open("/play")
    app.sees("Rating: 1250 (Chess.com)")
    app.press("Choose another opponent")
    expect(app.page.get_by_role("region", name="From chess history")).to_contain_text("Newell, Shaw and Simon")
    app.look("opponents")
    app.page.get_by_role("dialog").get_by_text("Sparring partner").click()
    app.page.get_by_label("Rating:").fill("2200")
    app.page.get_by_label("Clock").select_option("10+5")
    app.page.get_by_label("Thinks as long").uncheck()
    app.look("new-game")
    app.press("Start")
    app.press("Hint")
    app.press("Next hint")
    app.press("Next hint")
    expect(app.page.locator("cg-container .cg-shapes line").first).to_be_attached()
    app.drag("e2e4")
    app.drag("g1f3")  # a premove, if the reply has not come yet
    has_moves(app, 4)
    app.press("Take back")
    has_moves(app, 2)
    app.page.reload()
    has_moves(app, 2)
    app.press("Hint")
    expect(app.button("Next hint")).to_be_visible()
    app.look("play")
    dice = random.Random(1)
    while not (game := state(app))["over"]:
        app.type_move(dice.choice(list(chess.Board(game["fen"]).legal_moves)).uci())
        answered = app.page.locator(".scoresheet button").nth(len(game["moves"]) + 1)
        expect(answered.or_(app.button("Review this game")).first).to_be_attached()
    status(app).to_contain_text(game["over"]["reason"])
    app.press("Review this game")
    expect(app.page).to_have_url(re.compile(f"/review/{game['over']['saved']}"))
    app.sees("Kibitz 2200")
    app.sees(MARKUP)


def test_two_people_on_a_phone_castle_take_en_passant_underpromote_and_mate(phone):
    begin(phone, base=600, other_name=MARKUP)
    game = "e2e4 a7a6 e4e5 d7d5 e5d6 a6a5 g1f3 a5a4 f1c4 a4a3 e1g1 h7h6 d6c7 a3b2 c7b8 h6h5 f3e5 h5h4 c4f7"
    for count, uci in enumerate(game.split(), 1):
        if count % 3:
            phone.drag(uci)
        else:
            phone.page.touchscreen.tap(*phone.point(uci[:2]))
            phone.page.touchscreen.tap(*phone.point(uci[2:]))
        if uci == "c7b8":
            phone.page.get_by_role("button", name="knight").click()
        has_moves(phone, count)
        expect(phone.button("Resign").or_(phone.button("Rematch"))).to_be_visible()
        status(phone).to_contain_text(re.compile(f"{'Black' if count % 2 else 'White'} to move|checkmate"))
    assert {"exd6", "O-O", "cxb8=N", "Bxf7#"} <= set(phone.page.locator(".scoresheet button").all_inner_texts())
    phone.page.set_viewport_size({"width": 360, "height": 600})
    assert phone.page.evaluate("scrollY") == 0
    for each in (*phone.page.get_by_role("timer").all(), phone.page.get_by_text("White wins by checkmate")):
        expect(each).to_be_in_viewport(ratio=1)
    phone.look("game-over")


def test_stepping_back_needs_no_request_and_has_an_address(app):
    begin(app, "e2e4 e7e5 g1f3")
    requests = []
    app.page.on("request", lambda request: "/api/status" in request.url or requests.append(request.url))
    has_moves(app, 3)
    app.press("First move")
    app.press("Forward")
    app.shows("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b")
    assert [each for each in requests if "/api/" in each] == []
    app.page.reload()
    app.shows("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b")


def test_two_people_are_asked_before_a_draw_and_who_resigns(either):
    begin(either, "e2e4", other_name="Bo")
    either.button("Offer draw").dblclick()
    either.press("Play on")
    assert state(either)["over"] is None
    either.press("Resign")
    either.page.get_by_role("button", name="White resigns").click()
    status(either).to_contain_text("Bo won · 0-1")


def test_a_repetition_is_announced_and_can_be_claimed(either):
    begin(either, "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1")
    expect(either.button("Claim a draw")).to_have_count(0)
    either.type_move("Ng8")
    either.sees("This position has come three times.")
    either.press("Claim a draw")
    status(either).to_contain_text("Draw by threefold repetition")


def test_a_second_tab_shows_the_same_game_and_never_resigns_another(either):
    begin(either, "e2e4")
    other = either.another_tab()
    other.open("/play")
    other.type_move("c5")
    has_moves(either, 2)
    status(other).to_contain_text("White to move")
    other.press("Resign")
    either.open("/play?colour=white&opponent=random&start=1")
    either.press("Set it aside")
    has_moves(other, 0)
    other.sees("Random mover")
    expect(other.page.get_by_role("dialog")).to_have_count(0)
    assert state(either)["over"] is None


def test_a_link_asks_before_it_leaves_a_game_which_can_then_be_resumed(either):
    name = f"Cy on a {either.sizes[0]} screen"  # the other size's game may be set aside too
    begin(either, "d2d4 d7d5 c2c4", other_name=name)
    link = "/play?moves=e2e4,c7c5&opponent=random&start=1"
    either.open(link)
    either.press("Keep it")
    either.press("Back to the game")
    has_moves(either, 3)
    either.open(link)
    either.press("Set it aside")
    has_moves(either, 2)
    status(either).to_contain_text("Your move")
    either.press("New game")
    either.page.locator(".row", has_text=f"Against {name}").get_by_role("button", name="Resume").click()
    has_moves(either, 3)


def test_the_sparring_partner_lets_a_basic_mate_be_played_out(either):
    begin(either, opponent="human", rating=2600, fen="7k/8/8/8/8/8/8/K1Q5 w - - 0 1")
    for count, move in enumerate(["Kb1", "Ka1", "Ka2", "Kb1", "Ka1"], 1):
        either.type_move(move)
        has_moves(either, 2 * count)
    assert state(either)["over"] is None


def test_the_coach_stops_at_a_blunder_says_why_and_offers_it_back(app):
    begin(app, opponent="random", moves=["e2e4", "e7e5", "g1f3", "b8c6"])
    app.page.get_by_label("Coach").click()
    expect(app.page.get_by_label("Coach")).to_be_checked()
    app.type_move("Ng5")
    app.sees("That is a blunder.")
    expect(app.page.locator(".coach-says")).to_contain_text("knight")
    app.look("coach")
    app.press("Try another move")
    has_moves(app, 4)
    app.type_move("Ng5")
    app.press("Play on")
    has_moves(app, 6)


def test_a_draw_offer_shows_at_once_and_taking_back_drops_a_premove(either, slow):
    begin(either, "e2e4", opponent="own Slow", base=3600)
    either.press("Offer draw")
    either.sees("You have offered a draw.")
    either.drag("g1f3")
    slow.answer("e7e5")
    has_moves(either, 3)
    status(either).to_contain_text("King's Knight")
    either.drag("f1c4")
    expect(either.page.locator("square.current-premove:visible")).to_have_count(2)
    either.press("Take back")
    has_moves(either, 2)
    expect(either.page.locator("square.current-premove:visible")).to_have_count(0)
    either.type_move("d4")
    status(either).to_contain_text("Slow is thinking")
    assert state(either)["moves"] == ["e2e4", "e7e5", "d2d4"]
    resign(either)


def test_a_game_goes_on_after_a_restart_while_the_opponent_thinks(app, visit, slow):
    begin(app, "d2d4", opponent="own Slow", base=3600, moves=["e2e4", "e7e5"])
    small = visit(app.server, "phone")
    small.open("/play")
    status(small).to_contain_text("Slow is thinking")
    small.allow("ERR_|WebSocket")
    app.allow("ERR_|WebSocket")
    app.server.process.terminate()
    app.server.process.communicate()
    status(app).to_contain_text("Reconnecting")
    app.server.start()
    slow.answer("e5d4")
    app.shows("rnbqkbnr/pppp1ppp/8/8/3pP3")
    small.shows("rnbqkbnr/pppp1ppp/8/8/3pP3")
    small.drag("d1d4")
    status(app).to_contain_text("Slow is thinking")

    app.server.restart()
    app.open("/play")  # a bookmark, with no token
    has_moves(app, 5)
    resign(app)
