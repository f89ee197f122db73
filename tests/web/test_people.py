"""The first visit, the People page, and the bar of jobs."""

import re

import pytest
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


def games_of(*pairs):
    return "".join(
        f'[White "{white}"]\n[Black "{black}"]\n[WhiteElo "1400"]\n[Round "{number}"]\n\n1. e4 e5 2. Nf3 Nc6 1-0\n\n'
        for number, (white, black) in enumerate(pairs)
    )


@pytest.fixture(autouse=True)
def _first_visit(server):
    server.empty()


def me(app):
    return app.server.api.get("/api/me").json()["person"]


def test_the_first_visit_asks_who_you_are_and_leads_to_a_game(app):
    app.open("/")
    app.sees("chess coach and sparring partner")
    app.look("welcome")
    app.page.get_by_label("Your name").fill("Ada")
    app.page.get_by_label("Rating", exact=True).fill("1700")
    app.page.get_by_label("Rated on").select_option("FIDE")
    app.page.get_by_text("Play a game").click()
    app.sees("Rating: 1700 (FIDE)")
    assert (me(app)["name"], me(app)["rating"], me(app)["pool"]) == ("Ada", 1700, "fide")
    app.page.go_back()
    expect(app.page).to_have_title(re.compile("Today"))


@pytest.mark.parametrize(
    ("way", "address", "seen"),
    [
        ("See a sample review", r"/review/\d+", "Morphy"),
        ("Import your games", "/games", "Lichess"),
        ("solve a puzzle", "/practice/puzzles", "Your puzzle rating"),
    ],
)
def test_the_first_visit_needs_no_answers(phone, way, address, seen):
    phone.open("/")
    phone.page.get_by_text(way).click()
    expect(phone.page).to_have_url(re.compile(address))
    phone.sees(seen)


def test_names_are_found_merged_split_and_rated(app):
    crowd = [(f"Player {number}", f"Rival {number}") for number in range(30)] * 2
    app.server.add_games(games_of(*crowd, ("Lovelace, Ada", MARKUP), ("ada_online", "Rival 1")))
    app.open("/people")
    app.page.get_by_label("Search for a name").fill("lovelace")
    app.page.get_by_role("button", name="Lovelace, Ada").click()
    app.press("This is me")
    app.press("Yes, that is me")
    app.press("Merge with another name")
    app.page.get_by_role("dialog").get_by_label("Search for a name").fill("ada_")
    app.page.get_by_role("dialog").get_by_role("button", name="ada_online").click()
    app.press("Merge")
    expect(app.page.get_by_role("heading", name="2 games")).to_be_visible()
    app.page.get_by_label("Rating", exact=True).fill("1650")
    app.press("Save")
    app.sees("1650 · 2 games")
    app.page.get_by_label("User name").fill("AdaL")
    app.press("Add")
    app.sees("adal Lichess")
    app.page.get_by_label("Search for a name").fill("")
    app.sees("Type a name to find the others.")
    app.look("people")
    app.press("Split off ada_online")
    expect(app.page.get_by_role("heading", name="1 game")).to_be_visible()
    assert (me(app)["name"], me(app)["rating"], me(app)["games"]) == ("Lovelace, Ada", 1650, 1)


def test_playing_against_a_players_style_keeps_your_own_name(app):
    app.server.add_games(games_of(*[(MARKUP, "Other")] * 3))
    app.server.api.put("/api/me", json={"name": "Ada"})
    app.open("/people")
    app.page.get_by_role("button", name=MARKUP).click()
    app.press("Play against their style")
    app.sees(f"Like {MARKUP}")
    app.press("Start")
    expect(app.page.locator(".seat.white")).to_have_text("Ada")
    expect(app.page.locator(".seat.black")).to_have_text(f"Like {MARKUP}")


def test_a_jobs_progress_and_stop_are_on_every_page(either, rated_games):
    either.server.add_games(rated_games(20, plies=80))
    person = either.server.api.get("/api/people?words=first").json()[0]["id"]
    job = either.server.api.post("/api/reports/review", json={"person": person}).json()
    bar = either.page.get_by_role("complementary", name="Tasks")
    either.open("/people")
    expect(bar).to_contain_text(job["title"])
    either.page.get_by_role("navigation").get_by_text("Play").click()
    expect(bar.get_by_role("progressbar")).to_be_visible()
    either.look("jobs")
    either.press("Stop")
    expect(bar).to_have_count(0)
    assert either.server.api.get(f"/api/jobs/{job['id']}").json()["state"] == "stopped"
