"""Reports and summaries, from reviews whose facts are given, so that nothing here depends on a search."""

import re
from html.parser import HTMLParser

import pytest

from kibitz.coach.exporting import Exported, review_page
from kibitz.coach.reason import Reason
from kibitz.coach.reports.played import Played
from kibitz.coach.reports.report import make_report, turns_behind
from kibitz.coach.reviewed import MoveReview, Review
from kibitz.coach.story import story_of
from kibitz.coach.summary import summarise
from kibitz.coach.timing import loser_on_time, timings
from kibitz.formats.pgn.reading import read_games
from kibitz.models.human.model import HumanModel

RUY = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Nb8 d4 Nbd7 c4 c6 cxb5 axb5 Nc3 Bb7 Bg5 b4 Nb1 h6"
MARKUP = "<img src=x onerror=alert(1)></title><script>"


def game_of(moves=RUY, clocks=None, **tags):
    sans = moves.split()
    if clocks:
        sans = [f"{san} {{[%clk 0:{left // 60:02}:{left % 60:02}]}}" for san, left in zip(sans, clocks, strict=False)]
    head = "".join(f'[{name} "{value}"]\n' for name, value in {"Event": "?", **tags}.items())
    return next(read_games(f"{head}\n{' '.join(sans)}".encode())).detached()


def fault(chance, motif=None, kind="allowed", **facts):
    """A move after which White has this chance."""
    return {"chance": chance, "judgement": "blunder", "motif": motif, "kind": kind, **facts}


def review_of(game, faults=None):
    board, chance, moves = game.start(), 50.0, []
    for ply, move in enumerate(game.moves):
        facts, san = dict((faults or {}).get(ply, {})), board.san(move)
        motif, kind, after = facts.pop("motif", None), facts.pop("kind", None), facts.pop("chance", chance)
        lost = abs(after - chance) if facts.get("judgement") else 0.0
        said = Reason(motif=motif, kind=kind, form="old", fen=board.fen(), line=[san], said=f"It is a {motif}.")
        known = {
            "san": san,
            "uci": move.uci(),
            "fen": board.fen(),
            "colour": "white" if board.turn else "black",
            "number": board.fullmove_number,
            "phase": "opening" if ply < 12 else "middlegame",
            "clock": game.clocks[ply - 2] if ply > 1 else None,
            "quality": facts.get("judgement", "book" if ply < 5 else "good"),
            "reasons": [said] if motif else [],
            "better_line": [board.san(next(iter(board.legal_moves)))] if lost else None,
        }
        unknown = dict.fromkeys(("cp", "mate", "best", "best_uci"))
        moves.append(
            MoveReview(
                **known | unknown | {"usual_seconds": 8.0, "risk": 0.1} | facts,
                chance=after,
                lost=lost,
                accuracy=100 - lost,
            )
        )
        board.push(move)
        chance = after
    return Review({"white": 80.0, "black": 70.0}, moves, {"white": 1500, "black": 1500}, sorted(faults or {}))


def played(number, faults=None, colour="white", **game):
    made = game_of(**game)
    return Played(number, colour, f"2024-01-{number:02}", "Ruy Lopez: Closed", made, review_of(made, faults))


def report_on(*games):
    return make_report("Ann", list(games), 0, [("Ruy Lopez, as White", each.outcome) for each in games])


def test_the_report_leads_with_what_costs_most_and_keeps_missed_apart_from_allowed():
    games = [
        played(3, {4: fault(10, "fork"), 5: fault(60, "pin"), 14: fault(45, "fork", "missed")}),
        played(2, {4: fault(30, "fork"), 8: fault(5, "king's cover"), 12: fault(0, "pin")}),
        played(1, {20: fault(0)}),
    ]
    report = report_on(*games)
    assert [(each.title, each.mistakes, each.points) for each in report.priorities] == [
        ("Fork allowed", 2, 0.6),
        ("King's cover", 1, 0.25),
        ("Fork missed", 1, 0.15),
    ]
    example = report.priorities[0].example
    assert (example.game, example.ply, example.label, example.text) == (3, 5, "3.Bb5", "It is a fork.")
    assert [(each.kind, each.motif) for each in report.themes][:2] == [("allowed", "fork"), ("deep", None)]
    assert [(each.name, each.mistakes) for each in report.motifs][:2] == [("fork", 3), ("no single motif", 1)]
    assert sum(each.mistakes for each in report.themes) == report.overall.mistakes == 6  # the opponent's is not counted


def test_what_recurs_comes_before_one_costly_accident():
    report = report_on(played(3, {4: fault(0, "skewer")}), *(played(each, {4: fault(30, "pin")}) for each in (2, 1)))
    assert [each.title for each in report.priorities] == ["Pin allowed", "Skewer allowed"]


def test_a_chance_that_stays_open_is_one_lesson():
    again = {4: fault(20, "fork", "missed"), 5: fault(50, "fork"), 6: fault(20, "fork", "missed", repeats=4)}
    report = report_on(played(1, again))
    assert (report.overall.mistakes, report.themes[0].mistakes, report.priorities[0].mistakes) == (2, 1, 1)


def test_every_count_leads_to_as_many_positions():
    clocks = [300, 300, 299, 290, 298, 280, 100, 270, 25, 260, 24, 250, 20, 240, 10, 230]
    faults = {4: fault(40, "fork"), 6: fault(30, "pin"), 12: fault(20, "fork"), 14: fault(5)}
    games = [played(2, faults, clocks=clocks, TimeControl="300"), played(1, {5: fault(90, "fork")}, "black")]
    report = report_on(*games)
    groups = {"all": [report.overall], "phase": report.phases, "opening": report.openings}
    groups |= {"clock": report.clocks, "pace": report.paces}
    counts = [(by, each.name, each.mistakes) for by, own in groups.items() for each in own]
    counts += [("theme", each.title, each.mistakes) for each in report.themes]
    counts += [(each.by, each.name, each.mistakes) for each in report.priorities]
    assert {by for by, _, count in counts if count} == {*groups, "theme"}
    assert [(by, name, len(turns_behind(games, by, name))) for by, name, _ in counts] == counts


def test_haste_is_a_priority_only_if_it_brings_more_mistakes():
    def games(seconds):
        clocks = [600 - sum(seconds(each) for each in range(ply % 2, ply + 1, 2)) for ply in range(30)]
        faults = {4: fault(35, "fork"), 8: fault(20, "pin"), 12: fault(5, "skewer")}
        return report_on(played(1, faults, clocks=clocks, TimeControl="600"))

    assert games(lambda ply: 1 if ply in (4, 8, 12) else 10).priorities[0].title == "Moving too fast"
    assert "Moving too fast" not in [each.title for each in games(lambda ply: 1 if ply in (6, 10) else 10).priorities]


def test_haste_is_not_blamed_for_positions_that_are_hard_at_any_pace():
    clocks = [600 - sum(1 if each in (4, 8, 12) else 10 for each in range(ply % 2, ply + 1, 2)) for ply in range(30)]
    hard = {ply: fault(45 - 3 * ply, "fork", risk=0.9) for ply in (4, 8, 12)}
    report = report_on(played(1, hard | {16: fault(5, "pin"), 20: fault(0, "pin")}, clocks=clocks, TimeControl="600"))
    assert report.paces[0].mistakes == 3
    assert [each.title for each in report.priorities] == ["Fork allowed", "Pin allowed"]


def test_won_positions_that_slip_and_lost_ones_that_are_saved():
    games = [
        played(4, {5: fault(95), 10: fault(85), 16: fault(40)}, Result="1/2-1/2"),
        played(3, {5: fault(95)}, Result="0-1", Termination="Time forfeit"),
        played(2, {5: fault(95), 6: fault(50)}, Result="0-1"),  # the chance was never taken
        played(1, {4: fault(5), 9: fault(90)}, Result="1-0"),
    ]
    report = report_on(*games)
    assert (report.winning.games, report.winning.wins, report.winning.draws) == (3, 1, 1)
    assert (report.losing.games, report.losing.wins, report.clock_use.lost_on_time) == (1, 1, 1)
    assert [(turn.played.number, turn.index) for turn in turns_behind(games, "slipped", "")] == [(4, 16), (3, 28)]
    assert [(turn.played.number, turn.index) for turn in turns_behind(games, "saved", "")] == [(1, 10)]
    assert (report.results[0].wins, report.results[0].draws, report.results[0].losses) == (1, 1, 2)


def test_change_over_time_runs_from_the_oldest_game():
    games = [
        played(number, {4: fault(20, "fork")} if number <= 13 else None, moves="e4 e5 Nf3 Nc6 Bb5")
        for number in range(26, 0, -1)
    ]
    report = report_on(*games)
    assert (len(report.trend), sum(each.games for each in report.trend)) == (12, 26)
    assert (report.trend[0].start, report.trend[0].mistakes, report.trend[-1].mistakes) == ("2024-01-01", 2, 0)
    assert (report.priorities[0].earlier, report.priorities[0].later) == (1, 0)


def test_a_report_on_no_games_is_empty():
    report = report_on()
    assert (report.accuracy, report.priorities, report.trend, report.overall.verdict) == (
        None,
        [],
        [],
        "too few to tell",
    )


def test_time_used_counts_the_increment_and_skips_a_new_period():
    game = game_of(clocks=[180, 180, 181, 162, 20, 600, 15], TimeControl="180+2")
    found = [each and (each.seconds, each.pace) for each in timings(game, review_of(game))]
    assert found == [None, None, (1, "haste"), (20, None), (163, None), None, (7, "time trouble")]


@pytest.mark.parametrize(
    ("termination", "loser"),
    [("Time forfeit", "black"), ("Ann won on time", "black"), ("time_lord won by resignation", None), ("Normal", None)],
)
def test_a_loss_on_time_as_each_site_writes_it(termination, loser):
    assert loser_on_time(game_of(Result="1-0", Termination=termination)) == loser


@pytest.mark.parametrize(
    ("game", "faults", "reader", "story"),
    [
        (
            {"Result": "0-1"},
            {5: fault(90), 14: fault(10)},
            "white",
            "You were winning at the end of the opening. "
            "You were winning until 8.c3, after which your opponent stayed on top. Your opponent won after 15 moves.",
        ),
        (
            {"Result": "0-1", "Termination": "Time forfeit"},
            {15: fault(95)},
            None,
            "The position was about level at the end of the opening. "
            "Black won on time after 15 moves, although White was winning.",
        ),
        (
            {"Result": "1/2-1/2"},
            {3: fault(70), 4: fault(30), 13: fault(70), 20: fault(50)},
            None,
            "Black was better at the end of the opening. The lead changed hands twice. It was drawn on move 15.",
        ),
        (
            {"moves": "f3 e5 g4 Qh4#", "Result": "0-1"},
            {2: fault(0)},
            "black",
            "The game turned on 2.g4, after which you stayed on top. You gave mate on move 2.",
        ),
        (
            {"moves": "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", "Result": "1/2-1/2"},
            {},
            None,
            "It was drawn by repetition on move 4.",
        ),
        (
            {"Result": "1-0"},
            {5: fault(90)},
            None,
            "The game turned on 3...a6, after which White stayed on top. White won after 15 moves.",
        ),
        ({"moves": "e4"}, {}, None, "The game stops at move 1, where the position was about level."),
    ],
)
def test_the_story_of_a_game(game, faults, reader, story):
    made = game_of(**game)
    assert " ".join(story_of(made, review_of(made, faults), reader)) == story


@pytest.fixture(scope="module")
def model():
    return HumanModel()


def test_the_one_thing_to_work_on_is_what_peers_would_have_seen(model):
    game = game_of()
    faults = {
        14: fault(10, "deflection", avoided_by=0.1),
        15: fault(50),
        20: fault(25, "hanging piece", avoided_by=0.9),
    }
    assert summarise(game, review_of(game, faults), model).white.focus.title == "Hanging piece"


def test_the_summary_of_a_game(model):
    game = game_of(White="Ann", WhiteElo="1500")
    summary = summarise(game, review_of(game, {14: fault(35, "pin"), 20: fault(0), 24: fault(0, "fork")}), model)
    white, black = summary.white, summary.black
    assert (summary.opening.split(":")[0], summary.book_plies, white.name, black.name) == (
        "Ruy Lopez",
        5,
        "Ann",
        "Black",
    )
    assert white.phases["opening"] == 100 > white.phases["middlegame"]
    assert (white.focus.title, white.focus.plies, white.qualities["blunder"], black.focus) == (
        "Pin allowed",
        [15],
        3,
        None,
    )


def test_book_moves_look_stronger_than_random_ones_and_a_few_moves_say_nothing(model, rated_games):
    def estimate(game):
        return summarise(game, review_of(game), model).white.played_like

    strong, weak = estimate(game_of()), estimate(next(read_games(rated_games(1, 30).encode())))
    assert weak.low <= weak.rating < strong.rating - 300 < strong.high
    assert estimate(game_of("e4 e5 Nf3")) is None


class Elements(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_exported_page_needs_nothing_else_and_keeps_names_as_text(model):
    games = [
        game_of(White=MARKUP, Event=MARKUP),
        game_of("e4 {Mind <b>f7</b> [%csl Rf7]} -- d4"),
        game_of("*", FEN="4k3/8/8/8/8/8/8/R3K3 b Q - 0 9"),
    ]
    reviews = [review_of(games[0], {14: fault(20, "pin"), 17: fault(70)}), *map(review_of, games[1:])]
    page = review_page(Exported(*each, summarise(*each, model)) for each in zip(games, reviews, strict=True))
    found = Elements(page)
    assert MARKUP in found.text
    assert all(words in found.text for words in ("It is a pin.", "Mind <b>f7</b>", "After 9...Nb8"))
    assert "%csl" not in page
    names = [tag for tag, _ in found.tags]
    assert (names.count("script"), names.count("img"), names.count("article")) == (1, 0, 3)
    links = {each[name] for _, each in found.tags for name in ("href", "src") if name in each}
    ids = {f"#{each['id']}" for _, each in found.tags if "id" in each}
    assert links - ids == {"data:,"}
    assert not re.search(r"https?:|@import", page)
