import chess

from kibitz.formats.pgn.reading import read_games
from kibitz.library import adding, cards, games, people
from kibitz.library.cards import NewCard
from kibitz.practice.sitting import MOST, PACE, share_out
from kibitz.services import solving, today

MISSED = '[White "Ann"]\n[Black "Bob"]\n[FEN "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 w - - 0 30"]\n\n30. Ne3 Kd7 *'


def test_a_sitting_takes_about_a_quarter_of_an_hour_whatever_is_waiting():
    for waiting in ({}, {"mistakes": 1}, {"games": 1, "repertoire": 300}, dict.fromkeys(MOST, 1000)):
        assert 13 <= sum(PACE[stage] * size for stage, size in share_out(waiting).items()) / 60 <= 17


def test_a_sitting_goes_through_its_stages_and_ends(shop, library, reviewed):
    person, (game,) = people.set_user(library, "Ann", 1200).id, read_games(MISSED.encode())
    number = adding.add(library, game)
    cards.put(library, person, [NewCard(kind="repertoire", key="start", board=chess.Board(), answers=["e2e4", "d2d4"])])
    assert not today.today(library).plan.is_begun
    assert today.step(library).game.id == today.step(library).game.id == number
    reviewed(MISSED)
    assert today.step(library).task.kind == "mistake"
    task = today.step(library, skip=True).task
    assert not solving.answer(shop, task.card, solving.Try(0), "g1f3").is_right  # however sound
    forks = []
    while task := today.step(library).task:
        assert today.step(library).task == task
        forks.append("fork" in cards.get(library, task.card).source["themes"])
        solving.give_up(shop, task.card, solving.Try(task.attempts))
    assert all(forks[::2])
    now = today.today(library)
    assert [(row.stage, row.done) for row in now.plan.stages] == [
        ("games", 1),
        ("mistakes", 1),
        ("repertoire", 1),
        ("puzzles", len(forks)),
    ]
    assert (now.plan.is_over, now.plan.topic, now.plan.tried, now.growth.days) == (True, "Fork", len(forks) + 1, 1)
    assert now.growth.ratings[-1] == now.growth.rating.rating == 1200 + now.plan.rating_change
    assert today.step(library, afresh=True).task.kind == "mistake"
    games.delete(library, number)
    assert today.step(library).stage == "puzzles"
