import gzip
import html
import json
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kibitz.apps.cli.main import build
from kibitz.coach.review import Reviewer
from kibitz.errors import KibitzError
from kibitz.library import adding, cards, games, people, reviews
from kibitz.library.filters import Filter
from kibitz.practice.schedule import grade
from kibitz.services import reports, review_pages
from kibitz.services import reviews as reviewing
from kibitz.services.games import Query
from kibitz.services.progress import Progress, StoppedError
from kibitz.services.workshop import Workshop

NAME = "O'Neil); DROP TABLE games; --%"
MATED = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"
RELEASED_FIELDS = {"player", "games", "unreviewed", "accuracy", "overall", "motifs", "phases", "openings", "clocks"}


def quick_reviewer():
    return Reviewer(300_000)


@pytest.fixture
def shop(monkeypatch):
    monkeypatch.setattr(reviewing, "Reviewer", quick_reviewer)
    monkeypatch.setattr(review_pages, "Reviewer", quick_reviewer)
    with Workshop() as made:
        yield made


@pytest.fixture
def library(shop):
    with shop.library() as opened:
        yield opened


def add(library, moves=MATED, **tags):
    head = "".join(f'[{name} "{value}"]\n' for name, value in {"White": "Rival", "Black": NAME, **tags}.items())
    return adding.add(library, games.parsed(f"{head}\n{moves}"))


def test_a_review_is_made_once_and_redoing_it_spoils_no_schedule(shop, library):
    number = add(library)
    review = reviewing.review_game(shop, number, Progress())
    made, person = reviews.get(library, number).made, people.find(library, NAME).id
    (card,) = cards.of(library, person, "mistake")
    grade(library, card, True)
    scheduled = cards.get(library, card.id)
    assert reviewing.review_game(shop, number, Progress()) == review
    assert reviews.get(library, number).made == made
    reviewing.review_game(shop, number, Progress(), redo=True)
    assert reviews.get(library, number).made > made
    (after,) = cards.of(library, person, "mistake")
    assert (after.id, after.due, after.schedule) == (card.id, scheduled.due, scheduled.schedule)
    assert after.due


@pytest.mark.parametrize(
    ("own", "tags", "rating"),
    [
        (900, {"Site": "Kibitz"}, 900),
        (None, {"Site": "Kibitz"}, 1500),
        (None, {}, 2400),
        (900, {"BlackElo": "1200"}, 1200),
    ],
)
def test_a_game_is_reviewed_at_the_players_own_rating_and_never_at_a_bots(shop, library, own, tags, rating):
    people.set_user(library, NAME, own)
    number = add(library, "1. e4 e5 *", WhiteElo="2400", **tags)
    assert reviewing.review_game(shop, number, Progress()).ratings == {"white": 2400, "black": rating}


def test_a_batch_goes_on_when_its_games_are_deleted(shop, library):
    first, second, third = (add(library, Date=f"2024.01.0{day}") for day in (3, 2, 1))
    doomed = [first, second]  # one while it is being reviewed, and one that waits

    def delete(*_):
        while doomed:
            games.delete(library, doomed.pop())

    assert reviewing.waiting(library, Filter()) == [first, second, third]
    assert reviewing.review_games(shop, [first, second, third], Progress(delete)) == 1
    assert [row.reviewed for row in games.search(library)] == [True]
    assert reviewing.waiting(library, Filter()) == []


def test_a_stopped_batch_keeps_what_was_done(shop, library):
    numbers = [add(library, Date=f"2024.01.0{day}") for day in (2, 1)]
    progress = Progress(lambda _, status: status == "game 2 of 2" and progress.control.stop())
    with pytest.raises(StoppedError):
        reviewing.review_games(shop, numbers, progress)
    assert reviewing.waiting(library, Filter()) == numbers[1:]
    assert reviewing.review_game(shop, numbers[1], Progress()).moves[5].judgement == "blunder"


def test_an_earlier_versions_review_waits_to_be_redone(shop, library):
    number = add(library)
    old = replace(reviewing.review_game(shop, number, Progress()), version=1)
    reviews.keep(library, number, old.stored(), 1, old.accuracy)
    wanted = reports.scope_of(shop, Query(name=NAME))
    assert (reports.report_of(shop, wanted).outdated, reviewing.waiting(library, wanted)) == (1, [number])
    reviewing.review_games(shop, [number], Progress())
    assert reports.report_of(shop, wanted).outdated == 0


def test_an_analysis_that_changes_meanwhile_gets_no_review_of_its_old_moves(shop, library):
    number, edits = adding.add_analysis(library, games.parsed(MATED)), [games.parsed("1. d4 *")]
    progress = Progress(
        lambda *_: edits and adding.save(library, number, edits.pop(), games.row(library, number).revision)
    )
    with pytest.raises(KibitzError, match="changed"):
        reviewing.review_game(shop, number, progress)
    assert reviews.get(library, number) is None


def test_the_latest_games_come_with_their_reviews_newest_first(shop, library):
    numbers = [add(library, Date=f"2024.01.0{day}") for day in (1, 2, 3, 4)]
    reviewing.review_game(shop, numbers[2], Progress())
    made = reviews.get(library, numbers[2]).made
    found = reviewing.review_latest(shop, Filter(), 3, Progress(), nodes=100_000, concurrency=1)
    assert [(game.tags["Date"][-1], len(review.moves)) for game, review in found] == [("4", 7), ("3", 7), ("2", 7)]
    assert (reviews.get(library, numbers[2]).made, reviewing.waiting(library, Filter())) == (made, numbers[:1])


def test_a_report_is_filtered_by_date_colour_and_speed(shop, library):
    numbers = [
        add(library, Date="2023.05.01", TimeControl="180"),
        add(library, Date="2024.05.01", TimeControl="600"),
        add(library, Date="2024.06.01", TimeControl="600", White=NAME, Black="Rival"),
    ]
    reviewing.review_games(shop, numbers, Progress())
    add(library, Date="2024.07.01")

    def counts(**query):
        report = reports.report_of(shop, reports.scope_of(shop, Query(name=NAME, **query)))
        return report.games, report.unreviewed, report.score.losses

    assert counts() == (3, 1, 3)
    assert (counts(since="2024"), counts(until="2023.12.31")) == ((2, 1, 2), (1, 0, 1))
    assert (counts(colour="White"), counts(speed="rapid", colour="b")) == ((1, 0, 0), (1, 0, 1))
    person = people.find(library, NAME).id
    assert reports.weakest_motifs(library, person)[0][0] == "mate allowed"
    assert [each.start for each in reports.progress_of(library, person)] == ["2023-05-01", "2024-05-01", "2024-06-01"]


def test_another_try_at_a_key_moment(shop, library):
    people.set_user(library, NAME)
    number = add(library)
    assert review_pages.shown_review(shop, number) is None
    reviewing.review_game(shop, number, Progress())
    shown = review_pages.shown_review(shop, number)
    assert shown.stops["black"] == [5]
    assert shown.summary.story[-1] == "Your opponent gave mate on move 4."
    tries = [review_pages.try_again(shop, number, 5, uci) for uci in (shown.moves[5].better_uci, "g8f6", "a7a6")]
    assert [each.is_good for each in tries] == [True, False, False]
    assert tries[2].why_not.refutation == ["Qxf7#"]
    for index, uci in ((5, "e2e4"), (7, "a7a6")):
        with pytest.raises(KibitzError):
            review_pages.try_again(shop, number, index, uci)


def test_any_good_move_is_right_at_a_key_moment(shop, library):
    number = add(library, "1. h3 h6 *", FEN="6k1/5ppp/8/8/8/8/5PPP/R2R2K1 w - - 0 1")
    reviewing.review_game(shop, number, Progress())
    assert all(review_pages.try_again(shop, number, 0, mate).is_good for mate in ("a1a8", "d1d8"))


def test_the_first_releases_reviews_are_shown_exported_and_reported_on(shop, home):
    home.mkdir(exist_ok=True)
    packed = Path(__file__).parents[1] / "library/fixtures/library-1.sqlite.gz"
    (home / "library.sqlite").write_bytes(gzip.decompress(packed.read_bytes()))
    with shop.library() as library:
        rows = games.search(library, Filter(reviewed=True))
    faults = 0
    for row in rows:
        shown = review_pages.shown_review(shop, row.id)
        page = html.unescape(review_pages.stored_page(shop, row.id, "white"))
        assert not shown.is_current
        for move in (shown.moves[index] for index in shown.key_moments):
            assert move.better_uci
            assert move.summary[0].text in page
            faults += 1
    report = reports.report_of(shop, reports.scope_of(shop, Query()))
    assert faults
    assert report.outdated == report.games > 0
    assert report.priorities[0].example.text


@pytest.mark.parametrize(
    ("tags", "moves"),
    [
        (
            {"Variant": "Chess960", "FEN": "1r4kr/ppp2ppp/8/8/8/8/PPP2PPP/1R4KR w HBhb - 0 1"},
            "1. O-O-O O-O 2. Rd8 Rfxd8 *",
        ),
        ({"FEN": "6k1/5ppp/8/8/8/8/r4PPP/3R2K1 b - - 0 30"}, "30... Rb2 31. Rd8# 1-0"),
        ({}, "1. e4 -- 2. Qh5 Nf6 3. a3 Nxh5 *"),
    ],
)
def test_games_from_any_start_and_with_passes_are_shown_and_exported(shop, library, tags, moves):
    number = add(library, moves, **tags)
    reviewing.review_game(shop, number, Progress())
    shown, page = review_pages.shown_review(shop, number), review_pages.stored_page(shop, number, "black")
    assert any(move.judgement == "blunder" and f"{move.label}?? Blunder" in page for move in shown.moves)
    assert reports.report_of(shop, reports.scope_of(shop, Query(name=NAME))).overall.moves == sum(
        move.colour == "black" for move in shown.moves
    )


def test_the_sample_is_kept_once_and_is_nobodys_game(shop, library):
    assert review_pages.sample_game(shop) == review_pages.sample_game(shop)
    assert (games.count(library), people.search(library)) == (1, [])


def test_the_command_keeps_its_flags_and_fields(kibitz, library, tmp_path):
    def run(*words):
        done = CliRunner().invoke(build(), ["report", "--name", NAME.lower(), *map(str, words)], catch_exceptions=False)
        return done.stdout

    assert "import some" in kibitz.error("report")
    add(library)
    assert json.loads(run("--games", 0, "--json"))["unreviewed"] == 1
    assert "1. Mate allowed: 1 mistake in 1 game" in run("--plot", tmp_path / "report.png")
    assert (tmp_path / "report.png").stat().st_size
    report = json.loads(run("--json"))
    assert set(report) >= RELEASED_FIELDS
    assert (report["overall"]["mistakes"], report["overall"]["verdict"]) == (1, "too few to tell")
    assert list(report["overall"]) == ["name", "games", "moves", "mistakes", "expected", "points", "verdict"]
    assert list(report["motifs"][0]) == ["name", "mistakes", "points", "avoided"]
    assert report["motifs"][0]["name"] == "mate allowed"
    with pytest.raises(KibitzError, match="--force"):
        run("--plot", tmp_path / "report.png")


def test_a_kill_loses_no_finished_review(kibitz, library, rated_games, wait_until):
    for number in range(60):
        adding.add(library, games.parsed(rated_games(1, 6).replace('[Round "0"]', f'[Round "{number}"]')))
    with kibitz.start("report", "--games", 60) as process:
        wait_until(lambda: games.count(library, Filter(reviewed=True)))
        process.kill()
    assert kibitz.json("report", "--games", 0)[0]["games"] == games.count(library, Filter(reviewed=True)) > 0
