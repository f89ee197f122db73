import json

import chess
import pytest
from playwright.sync_api import expect

from kibitz.coach.review import Reviewer
from kibitz.library import cards, games, people, reviews
from kibitz.library.cards import NewCard
from kibitz.practice.exercise import exercise_of
from kibitz.practice.mistakes import add_mistakes

MISSED_MATE = '[White "Ann"]\n[Black "Bob"]\n[FEN "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 30"]\n\n30. h3 h6 *'


@pytest.fixture(autouse=True)
def _empty(server):
    server.empty()


def introduce(server):
    with server.library() as library:
        return people.set_user(library, "Ann", 1200).id


def solve(app, card, move):
    """Play a card's solution, each move once the board is ready for it."""
    board, line = card.board.copy(), exercise_of(card).line
    for ply, each in enumerate(line):
        if ply % 2 == 0:
            app.shows(board.board_fen())
            expect(app.page.get_by_text("Checking…")).to_have_count(0)
            move(each.uci())
        board.push(each)
    app.sees("Solved.")


def test_a_first_visit_with_no_games_ends_in_a_solved_puzzle(app, server):
    app.open("/")
    app.page.get_by_role("link", name="Practice").click()
    app.sees("A first guess")
    with server.library() as library:
        (card,) = cards.of(library, people.user(library).id)
    app.shows(card.board.board_fen())
    app.look("puzzle")
    solve(app, card, lambda uci: app.drag(uci) if len(uci) == 4 else app.type_move(uci))
    app.sees("Your puzzle rating:")
    app.look("puzzle-solved")
    app.sees("after 1 puzzle")
    app.press("Next")
    expect(app.button("Hint")).to_be_visible()


def test_a_drill_takes_one_move_at_a_time_survives_a_failure_and_explains(phone, server):
    app, person, (number,) = phone, introduce(server), server.add_games(MISSED_MATE)
    with server.library() as library:
        review = Reviewer(300_000).review(game := games.game(library, number))
        reviews.keep(library, number, review.stored(), review.version, review.accuracy)
        add_mistakes(library, number, game, review)
    app.open("/practice/mistakes")
    app.sees("White to play and mate.")

    held = []
    app.allow("ERR_")
    app.page.route("**/answer", lambda route: held.append(route))
    with app.page.expect_request("**/answer"):
        app.type_move("Re8+")
    app.sees("Checking…")
    app.type_move("h3")
    app.sees("Checking…")
    (request,) = held
    request.abort()
    expect(app.page.get_by_text("Checking…")).to_have_count(0)
    app.shows("r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w")
    app.page.unroute("**/answer")

    app.type_move("Re7")
    app.sees("Re7 does not force mate.")
    app.press("Hint")
    app.sees("There is a mate in 2")
    app.type_move("Re8+")
    app.sees("The reply is Rxe8")
    app.type_move("Rxe8#")
    app.sees("In the game you played")
    app.look("mistake")
    app.press("Next")
    app.sees("Nothing is due")
    with server.library() as library:
        assert [(each.move, each.solved) for each in cards.attempts(library, person)] == [("e2e7", False)]


def test_an_ending_is_spoilt_and_won(app):
    app.open("/practice/endings")
    app.sees("Lucena's position")
    app.look("endings")
    app.page.get_by_role("link", name="The square of the pawn").click()
    app.sees("White to play and win.")
    app.drag("h1g2")
    app.sees("lets the win go")
    app.look("ending-spoilt")
    app.press("Take it back")
    for move in ("a5", "a6", "a7", "a8=Q"):
        app.type_move(move)
        expect(app.page.locator(".practice-line")).to_contain_text(move)
    app.sees("Well played.")
    app.press("Once more")
    app.shows("8/8/8/8/P4k2/8/8/7K w")  # a spoilt one is set again as it was


def test_a_set_goes_to_a_pupil_and_back(app, server):
    app.open("/practice/endings/outrun")
    app.press("Add to a set")
    app.page.get_by_label("Set", exact=True).fill("Week <i>1</i>")
    app.page.get_by_label("Note for the solver").fill("Count first.")
    app.look("add-to-set")
    app.press("Add")
    app.sees("Week <i>1</i> has 1 position.")
    app.open("/practice/sets/1")
    assert "Count first." in app.downloaded("Sheet to print").read_text()
    pgn, coach = app.downloaded("Export PGN").read_bytes(), server.home / "coach.sqlite"
    with server.library() as library:
        library.database.execute("VACUUM INTO ?", [str(coach)])

    server.empty()
    introduce(server)
    app.open("/practice/sets")
    app.page.locator("input[type=file]").first.set_input_files(
        {"name": "x.pgn", "mimeType": "text/plain", "buffer": pgn}
    )
    app.press("Solve")
    app.sees("Count first.")
    app.type_move("Kg2")
    app.sees("Not that one.")
    app.press("Show the solution")
    app.press("Next")
    results = app.downloaded("Save results for your coach").read_bytes()
    assert json.loads(results)["pupil"] == "Ann"

    server.empty()
    coach.rename(server.home / "library.sqlite")
    app.open("/practice/sets")
    app.page.locator("input[type=file]").last.set_input_files(
        {"name": "a.json", "mimeType": "text/plain", "buffer": results}
    )
    expect(app.page.get_by_role("row", name="Ann 0 of 1 Kg2")).to_be_visible()
    app.look("set")


def test_a_whole_sitting_of_today(app, server):
    person = introduce(server)
    server.add_games(MISSED_MATE)
    with server.library() as library:
        cards.put(library, person, [NewCard(kind="repertoire", key="start", board=chess.Board(), answers=["d2d4"])])
    app.open("/")
    app.sees("Review 1 new game")
    app.look("today")
    app.press("Start")
    app.press("Review this game")
    app.sees("Accuracy")
    app.open("/")
    app.press("Go on")
    app.sees("White to play and mate.")
    app.look("sitting")
    done = []
    while True:
        step = server.api.post("/api/practice/today/step", json={}).json()
        if not step["task"]:
            break
        with server.library() as library:
            card = cards.get(library, step["task"]["card"])
        if len(done) < 3:
            solve(app, card, app.type_move)
        else:
            app.shows(card.board.board_fen())
            app.press("Show the solution")
        with app.page.expect_response("**/today/step"):
            app.press("Next")
        done.append(card.kind)
    assert done[:3] == ["mistake", "repertoire", "puzzle"]
    app.sees("That is all for today")
    app.sees(f"3 of {len(done)}")
    app.look("sitting-done")
    app.press("See your progress")
    app.sees("Done for today")
    app.sees(f"After {len(done) - 2} puzzles")
