"""The pages in a real browser. Set SCREENSHOTS to a folder to keep pictures of them."""

import os
import random
import re
from pathlib import Path

import chess
import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

MARKUP = "<img src=x onerror=alert(1)>"
GAMES = f"""[White "{MARKUP}"]
[Black "Second"]
[Result "0-1"]
[WhiteElo "1400"]
[BlackElo "1450"]

1. e4 e5 2. Nf3 Nc6 3. Bc4 Nd4 4. Nxe5 Qg5 5. Nxf7 Qxg2 6. Rf1 Qxe4+ 7. Be2 Nf3# 0-1

[White "Second"]
[Black "{MARKUP}"]
[Result "1-0"]

1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0

[White "{MARKUP}"]
[Black "Third"]

1. e4 e5 2. Ke3 *
"""
expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=program("chromium"), args=flags)


@pytest.fixture
def page(browser, server):
    context = browser.new_context(viewport={"width": 1400, "height": 800}, base_url=server.address, has_touch=True)
    page, faults = context.new_page(), []
    page.set_default_timeout(120_000)
    page.on("console", lambda message: message.type == "error" and faults.append((message.text, message.location)))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: faults.append(dialog.message))
    page.on(
        "request",
        lambda request: request.url.startswith((server.address, "data:", "blob:")) or faults.append(request.url),
    )
    yield page
    context.close()
    assert faults == []


def look(page, name):
    """The page fits a phone as well."""
    for size, (width, height) in {"narrow": (390, 800), "wide": (1400, 800)}.items():
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_timeout(250)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{size}.png"), full_page=True)


def point(page, square):
    box, index = page.locator("cg-board").bounding_box(), chess.parse_square(square)
    index = 63 - index if page.locator(".orientation-black").count() else index
    return box["x"] + (index % 8 + 0.5) * box["width"] / 8, box["y"] + (7.5 - index // 8) * box["height"] / 8


def drag(page, uci):
    page.mouse.move(*point(page, uci[:2]))
    page.mouse.down()
    page.mouse.move(*point(page, uci[2:4]), steps=3)
    page.mouse.up()


def type_move(page, text):
    page.get_by_label("Type a move").fill(text)
    page.keyboard.press("Enter")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def new_game(page, opponent, fen="", clock=""):
    page.goto("/#/play?fen=start")
    page.get_by_label("Opponent").select_option(label=opponent)
    page.get_by_label("Clock").select_option(clock)
    page.get_by_label("Start from a FEN").fill(fen)
    if opponent == "Human":
        look(page, "new-game")
        page.get_by_label("Thinks as long").uncheck()
    press(page, "Start")
    expect(page.locator(".moves")).to_be_visible()


def moves(page):
    return page.locator(".moves button.move")


def test_a_whole_game_against_human_and_its_review(page, server):
    new_game(page, "Human", clock="10+5")
    press(page, "Hint")
    expect(page.locator("cg-container .cg-shapes line")).to_have_count(1)
    drag(page, "e2e4")
    drag(page, "g1f3")  # a premove, if the reply has not come yet
    expect(moves(page)).to_have_count(4)
    press(page, "Take back")
    expect(moves(page)).to_have_count(2)
    page.reload()
    expect(moves(page)).to_have_count(2)
    look(page, "play")
    dice = random.Random(1)
    while not (state := httpx.get(f"{server.address}/api/play", timeout=240).json())["over"]:
        type_move(page, dice.choice(state["legal"])["san"])
        expect(moves(page).nth(len(state["sans"]) + 1).or_(page.get_by_text("Review this game")).first).to_be_attached()
    expect(page.get_by_role("status").last).to_contain_text(state["over"]["reason"])
    page.get_by_text("Review this game").click()
    expect(page.locator(".figures")).to_contain_text("Human 1500")


def test_two_people_castle_take_en_passant_underpromote_and_mate(page):
    new_game(page, "Two people")
    game = "e2e4 a7a6 e4e5 d7d5 e5d6 a6a5 g1f3 a5a4 f1c4 a4a3 e1g1 h7h6 d6c7 a3b2 c7b8 h6h5 f3e5 h5h4 c4f7"
    for count, uci in enumerate(game.split(), 1):
        if count % 3:
            drag(page, uci)
        else:
            page.touchscreen.tap(*point(page, uci[:2]))
            page.touchscreen.tap(*point(page, uci[2:]))
        if uci == "c7b8":
            look(page, "promotion")
            press(page, "knight")
        expect(moves(page)).to_have_count(count)
    assert {"exd6", "O-O", "cxb8=N", "Bxf7#"} <= set(moves(page).all_inner_texts())
    expect(page.get_by_text("White wins by checkmate: 1-0")).to_be_visible()


def test_import_review_report_and_drill(page):
    page.goto("/#/games")
    page.locator("input[type=file]").set_input_files(
        {"name": "club.pgn", "mimeType": "text/plain", "buffer": GAMES.encode()}
    )
    expect(page.get_by_text("Added 2 games")).to_be_visible()
    expect(page.get_by_text("illegal move 2. Ke3 in game 3")).to_be_visible()
    page.get_by_label("Search").fill("second 0-1")
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.locator("tbody")).to_contain_text(MARKUP)
    look(page, "games")

    page.locator("tbody a").first.click()
    page.locator(".moment.blunder").first.click()
    expect(page.locator(".advice")).to_contain_text("of players rated 1400 find it")
    expect(page.locator(".figures")).to_contain_text(MARKUP)
    look(page, "review")
    press(page, "Show the refutation")
    expect(page.locator(".moves [aria-current]")).not_to_contain_text("??")

    page.goto("/#/report")
    page.get_by_label("Player").select_option(MARKUP)
    press(page, "Review 1 more")
    expect(page.get_by_text("All reviewed")).to_be_visible()
    expect(page.locator(".figures")).to_contain_text("too few to tell")
    expect(page.get_by_text("Mate allowed")).to_be_visible()
    look(page, "report")

    page.goto("/#/drills")
    while "Nf6" not in page.get_by_text("Find a better move").inner_text():
        press(page, "Show the solution")
        press(page, "Next")
    look(page, "drill")
    drag(page, "d8e7")
    expect(page.get_by_role("heading", name="Right")).to_be_visible()
    assert page.locator("main img").count() == 0

    page.goto("/#/report")
    press(page, "Play against this player")
    expect(page.get_by_text(f"Like {MARKUP}", exact=True)).to_be_visible()


def test_analysis_with_variations_export_and_the_editor(page):
    page.emulate_media(color_scheme="dark")
    page.goto("/#/analyse")
    page.get_by_label("FEN or PGN").fill("1. e4 c5 (1... e5 {solid} 2. Nf3) 2. Nf3 d6")
    press(page, "Load")
    expect(page.get_by_text("Sicilian Defense")).to_be_visible()
    expect(page.locator(".lines button")).to_have_count(3)
    expect(page.locator(".chart .label").filter(has_text="d4")).to_be_visible()
    page.get_by_label("Analyst").select_option("zero")
    expect(page.locator(".lines button").first).to_contain_text(re.compile(r"\d visits · prior [\d.]+% · value -?[01]"))
    look(page, "analyse")
    page.get_by_label("Analyst").select_option("engine")
    page.get_by_label("Analyst").blur()
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_label("FEN", exact=True)).to_have_value(
        "rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2"
    )
    drag(page, "b8c6")
    expect(page.locator(".aside")).to_have_count(2)
    with page.expect_download() as download:
        press(page, "Export")
    assert "1. e4 c5 ( 1... e5 { solid } 2. Nf3 ) 2. Nf3 d6 ( 2... Nc6 ) *" in Path(download.value.path()).read_text()

    press(page, "Set up")
    press(page, "Clear")
    for piece, square in (("white king", "b6"), ("black king", "a8"), ("white rook", "h1")):
        press(page, piece)
        page.mouse.click(*point(page, square))
    page.get_by_label("To move").select_option("w")
    look(page, "editor")
    press(page, "Analyse")
    expect(page.locator(".lines button").first).to_contain_text("#11. Rh8#")
