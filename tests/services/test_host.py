"""The opponent and the coach, who act by themselves."""

import chess
import pytest

from kibitz.library import adding, games, people
from kibitz.players.protocol import Decision
from kibitz.players.random_mover import RandomMover
from kibitz.players.registry import PLAYERS
from kibitz.services.live.coaching import hints_for
from kibitz.services.live.game import LiveGame
from kibitz.services.live.host import Host
from kibitz.services.live.record import Terms
from kibitz.services.live.view import view_of
from kibitz.services.openings.editing import add_line
from kibitz.services.opponents import Opponents, profile_key
from kibitz.services.personalising import make_profile
from kibitz.services.progress import Progress
from kibitz.services.workshop import Workshop


class Sitting:
    def __init__(self, shop, wait_until):
        self.shop, self.host, self._wait_until = shop, shop.shared(Host), wait_until

    def begin(self, **terms):
        self.number = self.host.table.begin(Terms(**terms)).number

    def do(self, act):
        return self.host.table.change(self.number, act)

    def move(self, uci):
        return self.do(lambda game: game.move(uci))

    @property
    def view(self):
        return view_of(self.host.table.game(), self.host.trouble)

    def until(self, condition):
        self._wait_until(lambda: condition(self.view))
        return self.view


@pytest.fixture
def sitting(wait_until):
    with Workshop() as shop:
        yield Sitting(shop, wait_until)


def test_every_player_is_offered_with_a_plain_name_a_line_and_a_strength():
    offered = Opponents(Workshop()).all()
    assert {each.key for each in offered} == {name for name, entry in PLAYERS.items() if not entry.needs}
    assert all(each.summary and each.strength and each.name.casefold() != each.key for each in offered)


def test_the_opponent_moves_unasked_and_turns_an_early_draw_down(sitting):
    sitting.begin(colour="black")
    sitting.until(lambda view: view.moves)
    assert sitting.do(LiveGame.offer_draw).record.offer is chess.BLACK
    assert sitting.until(lambda view: view.declined).over is None


def test_the_opponent_takes_a_draw_when_it_is_lost(sitting):
    sitting.begin(fen="4k3/pppp4/8/8/8/8/PPPPPPPP/RNBQKBNR w KQ - 0 30")
    sitting.do(LiveGame.offer_draw)
    assert sitting.until(lambda view: view.over).over.reason == "Draw by agreement"


@pytest.mark.parametrize(("fen", "resigns"), [("", True), ("4k3/8/8/8/8/8/8/3QK3 b - - 0 1", False)])
def test_the_opponent_plays_out_a_position_that_was_set_up(sitting, monkeypatch, fen, resigns):
    monkeypatch.setattr(RandomMover, "decide", lambda _, turn: Decision(move=turn.moves[0], resigns=True))
    sitting.begin(opponent="random", fen=fen, colour="white" if fen else "black")
    assert bool(sitting.until(lambda view: view.moves or view.over).over) == resigns


@pytest.mark.parametrize(("book", "is_own_move"), [("repertoire", False), (None, True)])
def test_with_a_repertoire_the_opponent_plays_as_peers_do_until_it_ends(sitting, monkeypatch, book, is_own_move):
    decided = []
    monkeypatch.setattr(RandomMover, "decide", lambda _, turn: decided.append(turn) or Decision(move=turn.moves[0]))
    line = chess.Board()
    for san in ("e4", "e5", "Nf3"):
        line.push_san(san)
    add_line(sitting.shop, "white", line)
    sitting.begin(opponent="random", book=book)
    sitting.move("e2e4")
    sitting.until(lambda view: len(view.moves) == 2)
    assert len(decided) == is_own_move
    sitting.move("a2a3")
    sitting.until(lambda view: len(view.moves) == 4)
    assert len(decided) == is_own_move + 1


def test_a_takeback_and_closing_each_stop_the_thinking(sitting, monkeypatch, wait_until):
    turns = []

    def think(_, turn):
        turns.append(turn)
        turn.control.wait()
        return Decision(move=turn.moves[0])

    monkeypatch.setattr(RandomMover, "decide", think)
    sitting.begin(opponent="random")
    sitting.move("e2e4")
    wait_until(lambda: turns)
    sitting.do(lambda game: game.take_back(0))
    sitting.move("d2d4")
    wait_until(lambda: len(turns) == 2)
    sitting.host.close()
    assert [turn.control.stopped for turn in turns] == [True, True]
    assert sitting.view.moves == ["d2d4"]


def test_the_flag_falls_with_no_page_open(sitting, wait_until):
    def results():
        with sitting.shop.library() as library:
            return [row.result for row in games.search(library)]

    sitting.begin(opponent=None, base=0.2)
    sitting.move("e2e4")
    sitting.move("e7e5")
    wait_until(lambda: results() == ["0-1"])


def test_an_opponent_that_fails_says_so_and_can_be_asked_again(sitting, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(RandomMover, "decide", lambda *_: 1 / 0)
        sitting.begin(opponent="random", colour="black")
        assert "division" in sitting.until(lambda view: view.trouble).trouble
    sitting.do(LiveGame.play_on)
    assert sitting.until(lambda view: view.moves).trouble is None


def test_the_coach_stops_at_a_blunder_and_only_then(sitting):
    sitting.begin(opponent="random", coach=True, base=600, moves=["e2e4", "e7e5", "g1f3", "b8c6"])
    sitting.move("f3g5")
    view = sitting.until(lambda view: view.warning)
    assert (view.warning.squares, view.ticking, len(view.moves)) == (["g5"], False, 5)
    assert "knight" in "".join(part.text for part in view.warning.summary)
    sitting.do(lambda game: game.take_back(view.back_to))
    sitting.move("f1c4")
    assert sitting.until(lambda view: len(view.moves) == 6).warning is None


def test_hints_end_with_the_move(sitting):
    sitting.begin(fen="6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1")
    first, *_, last = hints_for(sitting.shop, sitting.host.table.game())
    assert ("Rd8" in first.text, "Rd8" in last.text) == (False, True)


def test_a_profile_learns_from_all_of_a_persons_names_and_the_game_stays_the_users(sitting, rated_games):
    pgns = rated_games(4).replace("Elo", "Note").split("\n\n[")
    with sitting.shop.library() as library:
        people.set_user(library, "Ada")
        for number, text in enumerate(pgns):
            text = "[" + text.removeprefix("[")
            adding.add(library, games.parsed(text.replace("First", "first_online") if number % 2 else text))
        both = people.merge(library, people.find(library, "First").id, people.find(library, "first_online").id)
        people.update(library, both.id, rating=900)
    fitted = make_profile(sitting.shop, both.id, Progress())
    assert (fitted.profile.name, fitted.profile.games, fitted.profile.rating) == ("First", 4, 900)
    sitting.begin(opponent=profile_key(fitted.path), colour="black")
    view = sitting.until(lambda view: view.moves)
    assert (view.white.name, view.black.name) == ("Like First", "Ada")
