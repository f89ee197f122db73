"""The Review and Report pages, and the review that is saved as a page."""

import io
import re
from contextlib import closing

import chess
import chess.pgn
import pytest
from playwright.sync_api import expect

from kibitz.coach.review import Reviewer
from kibitz.library import games, people, reviews
from kibitz.practice.mistakes import add_mistakes

MARKUP = "<img src=x onerror=alert(1)>"
TRAP = "e4 e5 Nf3 Nc6 Bc4 Nd4 Nxe5 Qg5 Nxf7 Qxg2 Rf1 Qxe4+ Be2 Nf3#"
MATED = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#"
QUEEN_LOST = "e4 e5 Nf3 Qg5 Nxg5 d6 d4 h6 Nf3 Nc6"


def pgn(moves, white, black, result, day, control=300):
    tags = {"White": white, "Black": black, "Result": result, "Date": f"2024.03.{day:02}", "TimeControl": control}
    head = "".join(f'[{name} "{value}"]\n' for name, value in (tags | {"WhiteElo": 1400, "BlackElo": 1400}).items())
    clocked = (f"{san} {{[%clk 0:04:{59 - 3 * (ply // 2):02}]}}" for ply, san in enumerate(moves.split()))
    return f"{head}\n{' '.join(clocked)} {result}\n\n"


def after(moves, plies=None):
    board = chess.Board()
    for san in moves.split()[:plies]:
        board.push_san(san)
    return board.board_fen()


@pytest.fixture(scope="module")
def stored(server):
    """The ids of Ann's games, which are reviewed with few nodes."""
    played = {
        "trap": pgn(TRAP, "Ann", MARKUP, "0-1", 1),
        "mated": pgn(MATED, MARKUP, "Ann", "1-0", 2, 600),
        "queen": pgn(QUEEN_LOST, MARKUP, "Ann", "1-0", 3),
    }
    numbers = dict(zip(played, server.add_games("".join(played.values())), strict=True))
    with server.library() as library, closing(Reviewer(500_000)) as reviewer:
        people.set_user(library, "Ann", 1400)
        for number in numbers.values():
            review = reviewer.review(games.game(library, number))
            reviews.keep(library, number, review.stored(), review.version, review.accuracy)
            add_mistakes(library, number, games.game(library, number), review)
    return numbers


def coach(app):
    return app.page.get_by_role("region", name="The coach")


def arrows(app):
    return app.board.locator(".cg-shapes line")


def test_a_review_opens_at_its_move_from_the_users_side(either, stored):
    either.open(f"/review/{stored['mated']}?ply=6")
    either.shows(after(MATED, 6))
    expect(either.board.locator(".orientation-black")).to_be_visible()
    expect(coach(either)).to_contain_text("3...Nf6?? Blunder")
    expect(arrows(either).first).to_be_attached()
    expect(either.page.locator(".scorecard")).to_contain_text(MARKUP)
    either.sees("One thing to work on")
    either.sees("Time used")
    either.press("Say more")
    either.sees("of players rated 1400")
    either.look("review")
    either.press("First move")
    either.sees("Your opponent gave mate on move 4.")
    either.look("review-start")


def test_stepping_through_a_game_and_its_lines_asks_the_server_nothing(app, stored):
    app.open(f"/review/{stored['queen']}")
    app.sees("How it went")
    asked = []
    app.page.on("request", lambda request: re.search("/api/(?!status)", request.url) and asked.append(request.url))
    for _ in range(4):
        app.press("Forward")
    app.press("Show the refutation")
    app.press("Forward")
    app.page.keyboard.press("Escape")
    app.shows(after(QUEEN_LOST, 4))
    app.page.locator(".game-chart.chances").click(position={"x": 1, "y": 20})
    app.shows(after(""))
    app.press("Next key moment")
    expect(app.page.locator(".key-moments [aria-current]")).to_have_count(1)
    assert asked == []


def test_the_refutation_is_played_through_with_its_explanation_still_shown(either, server, stored):
    # It begins as the game went on, which is where Forward once fell back into the game.
    move = server.api.get(f"/api/reviews/{stored['queen']}").json()["moves"][3]
    line = " ".join(["e4 e5 Nf3 Qg5", *move["refutation"]])
    assert move["refutation"][0] == "Nxg5"
    either.open(f"/review/{stored['queen']}?ply=4")
    either.press("Show the refutation")
    for plies in range(5, len(line.split())):
        either.shows(after(line, plies))
        either.page.keyboard.press("ArrowRight")
    either.shows(after(line))
    expect(either.button("Forward")).to_be_disabled()
    expect(coach(either)).to_contain_text("".join(part["text"] for part in move["summary"]))
    either.look("review-line")
    either.press("First move")
    either.shows(after(line, 3))
    expect(coach(either)).to_contain_text("2...Qg5??")
    either.press("Leave this line")
    either.shows(after(line, 4))
    either.press(f"Show {move['better_line'][0]}")
    either.shows(after(f"e4 e5 Nf3 {move['better_line'][0]}"))
    coach(either).get_by_role("button", name=re.compile("Nxg5")).first.click()
    either.shows(after(line, 5))
    either.press(move["reasons"][0]["title"])
    expect(either.board.locator(".cg-shapes circle").first).to_be_attached()
    assert either.button("Undo").is_disabled()  # looking at lines has added nothing to the game


def test_variations_and_notes_are_saved_and_exported_with_the_review(either, stored):
    either.open(f"/review/{stored['trap']}?ply=6")
    either.shows(after(TRAP, 6))
    note = f"Calmer, I think ({either.sizes[0]})"  # the second run finds the first one's variation
    either.drag("c2c3")
    either.page.get_by_text("Comment and glyphs").click()
    either.page.get_by_label("Comment on 4. c3").fill(note)
    either.sees("Saved")
    expect(either.page).to_have_url(re.compile("line=c2c3"))
    either.page.reload()
    either.shows(after("e4 e5 Nf3 Nc6 Bc4 Nd4 c3"))
    either.sees(note)
    expect(coach(either).get_by_role("heading")).to_contain_text("4.c3")  # the coach explains a move that is tried
    either.press("Back to the game")
    either.shows(after(TRAP, 7))
    game = chess.pgn.read_game(io.StringIO(either.downloaded("Save as PGN").read_text("utf-8")))
    played = list(game.mainline())
    assert note in played[5].variation(chess.Move.from_uci("c2c3")).comments
    assert (len(played), any(node.nags for node in played)) == (14, True)


def test_on_a_phone_the_explanation_is_in_view_with_the_board(phone, stored):
    phone.open(f"/review/{stored['mated']}")
    phone.page.get_by_role("navigation", name="Key moments").get_by_text("3...Nf6??").tap()
    phone.shows(after(MATED, 6))
    expect(phone.board).to_be_in_viewport(ratio=1)
    expect(phone.page.locator(".explanation")).to_be_in_viewport(ratio=1)
    phone.press("Show the refutation")
    phone.shows(after(MATED))
    expect(phone.page.locator(".explanation > p").first).to_be_in_viewport(ratio=1)


def test_the_guided_walk_lets_the_player_try_again_before_it_shows_the_answer(either, server, stored):
    either.open(f"/review/{stored['mated']}")
    either.press("Try Black's mistakes again")
    either.sees("Key moment 1 of 1")
    either.page.reload()
    either.shows(after(MATED, 5))
    better = server.api.get(f"/api/reviews/{stored['mated']}").json()["moves"][5]["better_line"][0]
    either.drag("a7a6")
    either.sees("Qxf7#")
    expect(either.page.locator("main")).not_to_contain_text(better)
    either.look("walk")
    either.press("Try again")
    either.press("Hint")
    either.sees("Look at the marked piece")
    either.type_move(better)
    either.sees(f"Yes, {better} is a good move")
    either.press("Finish")
    either.sees("How it went")
    either.page.go_back()
    either.press("Show the answer")
    either.sees(f"{better} is the move")


def test_a_check_that_fails_does_not_leave_the_walk_checking(either, server, stored):
    better = server.api.get(f"/api/reviews/{stored['mated']}").json()["moves"][5]["better_line"][0]
    either.allow("status of 500")
    either.open(f"/review/{stored['mated']}?walk=1")
    either.page.route("**/attempt", lambda route: route.fulfill(status=500), times=1)
    either.type_move(better)
    either.sees("Kibitz met an error")
    either.shows(after(MATED, 5))
    either.type_move(better)
    either.sees(f"Yes, {better} is a good move")


def test_the_saved_page_works_by_itself(app, stored, tmp_path):
    app.open(f"/review/{stored['mated']}")
    (path := tmp_path / "review.html").write_bytes(app.downloaded("Save as a page").read_bytes())
    app.page.route("**/sent.html", lambda route: route.fulfill(path=path))
    app.open("/sent.html")
    asked = []
    app.page.on("request", lambda request: asked.append(request.url))
    expect(app.page.locator("h1")).to_contain_text(MARKUP)
    lesson = app.page.locator(".study", has_text="3...Nf6?? Blunder")
    queen = lesson.locator("use[href='#white-queen']")
    expect(lesson.locator(".arrow").first).to_be_attached()
    expect(queen).to_have_attribute("x", "0")  # on h5, seen from Black's side
    app.look("saved-page")
    lesson.get_by_role("button", name="Qxf7#").first.click()
    expect(queen).to_have_attribute("x", "90")
    lesson.get_by_role("button", name="Back to the diagram").click()
    expect(queen).to_have_attribute("x", "0")
    assert asked == []


def test_the_report_links_each_count_to_its_positions_and_keeps_its_filters(app, stored):
    app.open("/report")
    expect(app.page.locator(".priority").nth(1)).to_be_visible()
    app.sees("All this rests on 3 reviewed games")
    app.sees("Results by opening")
    app.sees("Use of the clock")
    app.look("report")
    app.page.get_by_label("Speed").select_option("rapid")
    app.page.reload()
    expect(app.page.locator(".priority")).to_have_count(1)
    app.press("Practise")
    app.shows(after(MATED, 5))
    app.page.go_back()
    app.press("1 position")
    app.sees(f"against {MARKUP}")
    app.look("report-positions")
    app.page.get_by_role("link", name="3...Nf6", exact=True).click()
    app.shows(after(MATED, 6))
    app.page.go_back()
    app.press("Back to the report")
    expect(app.page.get_by_label("Speed")).to_have_value("rapid")
    app.page.get_by_label("From").fill("2024-03-03")
    app.sees("No game of Ann matches these filters")
    app.press("Clear filters")
    expect(app.page.locator(".priority").nth(1)).to_be_visible()


def test_a_count_is_practised_on_its_own_positions_and_no_others(phone, stored):
    phone.open("/report/positions?by=phase&name=opening&since=2024-03-03")
    phone.press("Practise these")
    phone.shows(after(QUEEN_LOST, 3))
    phone.open("/report/practise?by=phase&name=endgame")
    phone.sees("None of these is due")


def test_on_a_phone_the_report_begins_with_what_to_work_on(phone, stored):
    phone.open("/report")
    expect(phone.page.locator(".priority h3").first).to_be_in_viewport()
    phone.press("Filters")
    phone.page.get_by_label("Colour").select_option("white")
    expect(phone.page.locator(".report-figures")).to_contain_text("0 won, 0 drawn, 1 lost")


def test_games_are_reviewed_when_opened_again_on_request_and_in_a_batch(app, server, stored):
    (number, _) = server.add_games(
        pgn("f3 e5 g4 Qh4#", "Bob", "Cy", "0-1", 4) + pgn("g4 e6 f3 Qh4#", "Bob", "Cy", "0-1", 5)
    )
    app.open(f"/review/{number}")
    app.sees("Black gave mate on move 2.")
    with server.library() as library:
        made, person = reviews.get(library, number).made, people.find(library, "Bob").id
        with app.page.expect_response(lambda reply: reply.url.endswith(f"/{number}") and reply.request.method == "GET"):
            app.press("Review again")
        assert reviews.get(library, number).made > made
    app.open(f"/report?person={person}")
    app.sees("1 not yet")
    app.press("Review 1 more")
    app.sees("all of them")
    app.sees("2 positions")


def test_what_is_not_there_is_said_plainly(app, server):
    app.allow("status of 404")
    app.open("/review/999")
    app.sees("The library has no game 999")
    server.empty()
    app.open("/report")
    app.sees("There are no games to report on")
    server.add_games(pgn(MATED, "Rival", "Stranger", "1-0", 1))
    with server.library() as library:
        people.mark_opponent(library, people.find(library, "Rival").id)
    app.page.reload()
    app.sees("There are no games to report on")
