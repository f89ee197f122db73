"""The game in progress, against a clock that the test turns."""

import gzip
from pathlib import Path

import chess
import pytest

from kibitz.errors import KibitzError
from kibitz.formats.time_control import pool_of
from kibitz.library import games, in_progress, people
from kibitz.library.errors import ConflictError
from kibitz.services.live.game import LiveGame
from kibitz.services.live.record import Terms
from kibitz.services.live.table import MOST_SET_ASIDE, Table
from kibitz.services.live.view import view_of
from kibitz.services.workshop import Workshop


class Room:
    """Two people at a table, unless the terms say otherwise."""

    def __init__(self, shop):
        self.shop, self.time = shop, 1000.0
        self.restart()

    def restart(self):
        self.table = Table(self.shop, lambda: self.time)

    def begin(self, **terms):
        self.number = self.table.begin(Terms(**{"opponent": None, **terms})).number

    def do(self, act):
        return self.table.change(self.number, act)

    def play(self, moves, seconds=0):
        for uci in moves.split():
            self.time += seconds
            self.do(lambda game, uci=uci: game.push(chess.Move.from_uci(uci)))

    @property
    def view(self):
        return view_of(self.table.game())

    @property
    def clocks(self):
        return self.view.white.seconds, self.view.black.seconds

    def stored(self):
        with self.shop.library() as library:
            return [games.game(library, row.id) for row in games.search(library, limit=None)]


@pytest.fixture
def room():
    with Workshop() as shop:
        yield Room(shop)


def test_first_moves_are_free_and_later_ones_earn_the_increment(room):
    room.begin(base=60, increment=2)
    room.play("e2e4 e7e5", seconds=100)
    assert room.clocks == (60, 60)
    room.play("g1f3", seconds=10)
    room.time += 7
    assert room.clocks == (52, 53)


def test_a_takeback_restores_both_clocks_and_asking_twice_takes_back_once(room):
    room.begin(base=60, increment=2, opponent="random")
    room.play("e2e4 e7e5 g1f3 b8c6 f1c4 g8f6", seconds=10)
    back_to = room.view.back_to
    assert (room.clocks, back_to) == ((44, 44), 4)
    room.do(lambda game: game.take_back(back_to))
    with pytest.raises(KibitzError, match="no move to take back"):
        room.do(lambda game: game.take_back(back_to))
    assert (room.clocks, len(room.view.moves)) == ((52, 52), 4)


@pytest.mark.parametrize("way", ["look", "move", "take back", "draw", "new game"])
def test_a_flag_that_fell_is_a_loss_however_the_game_is_left(room, way):
    room.begin(base=60)
    room.play("e2e4 e7e5")
    room.time += 61
    acts = {"move": lambda game: game.move("g1f3"), "take back": lambda game: game.take_back(1)}
    if way == "look":
        assert (room.view.over.reason, room.clocks) == ("Black wins on time", (0, 60))
    elif way == "new game":
        room.begin()
    else:
        with pytest.raises(ConflictError, match="over"):
            room.do(acts.get(way, LiveGame.agree_draw))
    (game,) = room.stored()
    assert (game.result, game.tags["Termination"], len(game.moves)) == ("0-1", "time forfeit", 2)
    assert room.table.set_aside() == []


def test_a_flag_against_a_bare_king_is_a_draw(room):
    room.begin(base=5, fen="4k3/8/8/8/8/8/8/R3K3 w - - 0 1")
    room.play("a1a2 e8e7")
    room.time += 6
    assert room.view.over.result == "1/2-1/2"


def test_a_restart_neither_refunds_the_clock_nor_charges_the_time_that_kibitz_was_down(room):
    room.begin(base=60)
    room.play("e2e4 e7e5")
    room.time += 40
    room.table.count_time()
    room.time += 3600
    room.restart()
    room.time += 5
    assert room.clocks == (15, 60)


def test_two_apps_on_one_library_share_the_game_and_its_clock(room):
    room.begin(base=60)
    room.play("e2e4 e7e5")
    other, stale = Table(room.shop, lambda: room.time), room.view.fen
    for table in (other, room.table, other):
        room.time += 5
        table.count_time()
    other.change(room.number, lambda game: game.move("g1f3"), stale)
    with pytest.raises(ConflictError, match="moved on"):
        room.table.change(room.number, lambda game: game.move("b8c6"), stale)
    assert (room.view.moves[-1], room.clocks) == ("g1f3", (45, 60))
    other.begin(Terms(opponent=None))
    with pytest.raises(ConflictError, match="another game"):
        room.do(lambda game: game.resign(chess.WHITE))
    assert [len(game.board.move_stack) for game in room.table.set_aside()] == [3]


def test_a_new_game_sets_the_old_one_aside_with_its_clock_stopped(room):
    room.begin(base=60)
    room.play("e2e4 e7e5")
    first, room.time = room.number, room.time + 20
    room.begin()
    room.play("d2d4", seconds=500)
    room.table.resume(first)
    assert (room.view.moves, room.clocks) == (["e2e4", "e7e5"], (40, 60))
    room.table.put_away(room.number)
    assert ([game.result for game in room.stored()], room.table.set_aside()) == (["*"], [])


def test_the_oldest_unfinished_games_go_to_the_library(room):
    for file in "abcdefgh":
        room.begin()
        room.play(f"{file}2{file}4")
    assert len(room.table.set_aside()) == MOST_SET_ASIDE
    assert sorted(game.moves[0].uci() for game in room.stored()) == ["a2a4", "b2b4"]


def test_an_old_game_that_was_just_resumed_is_not_the_one_to_make_room(room):
    numbers = []
    for file in "abcdefgh"[: MOST_SET_ASIDE + 1]:
        room.begin()
        room.play(f"{file}2{file}4", seconds=1)
        numbers.append(room.number)
    room.table.resume(numbers[0])
    room.time += 1
    room.begin()
    assert room.table.set_aside()[0].number == numbers[0]
    assert [game.moves[0].uci() for game in room.stored()] == ["b2b4"]


def test_terms_that_are_refused_leave_the_game_on_the_board(room):
    room.begin()
    room.play("e2e4")
    for terms in ({"fen": "7k/5Q2/6K1/8/8/8/8/8 b"}, {"moves": ["e2e5"]}, {"moves": ["0000"]}, {"opponent": ""}):
        with pytest.raises(KibitzError):
            room.begin(**terms)
    assert room.view.moves == ["e2e4"]


def test_the_game_is_saved_under_the_users_own_name_and_rating(room):
    with room.shop.library() as library:
        people.set_user(library, "Ada", 1100, "chess.com")
    room.begin(opponent="human", rating=2000, colour="black")
    room.play("e2e4")
    with pytest.raises(KibitzError, match="your own side"):
        room.do(lambda game: game.resign(chess.WHITE))
    room.do(lambda game: game.resign(chess.BLACK))
    (game,) = room.stored()
    assert (game.tags["Black"], game.rating(chess.BLACK), pool_of(game.tags)) == ("Ada", 1100, "chess.com")
    assert (game.tags["White"], game.result) == ("Kibitz 2000", "1-0")


def test_of_two_people_either_may_resign_whoever_is_to_move(room):
    room.begin()
    room.play("e2e4")
    room.do(lambda game: game.resign(chess.WHITE))
    assert room.view.over.reason == "White resigns"


def test_a_repetition_is_announced_and_claimed(room):
    room.begin()
    room.play("g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1")
    with pytest.raises(KibitzError, match="no draw to claim"):
        room.do(LiveGame.claim_draw)
    room.play("f6g8")
    assert room.view.claim == "repetition"
    room.do(LiveGame.claim_draw)
    assert [game.result for game in room.stored()] == ["1/2-1/2"]


def test_the_user_cannot_accept_their_own_offer(room):
    room.begin(opponent="random")
    room.do(LiveGame.offer_draw)
    room.do(LiveGame.offer_draw)
    with pytest.raises(KibitzError, match="no draw is on offer"):
        room.do(LiveGame.agree_draw)
    assert (room.view.offer, room.view.over) == ("white", None)


def test_moves_that_a_game_began_with_have_no_clocks_and_stay(room):
    room.begin(base=60, moves=["e2e4", "c7c5", "g1f3"])
    assert room.view.back_to is None
    room.play("d7d6 d2d4 c5d4", seconds=10)
    room.do(lambda game: game.resign(chess.WHITE))
    assert room.stored()[0].clocks == [None, None, None, 60, 60, 50]


def test_a_record_of_the_first_version_goes_on(room):
    terms = {"opponent": "human", "rating": 1300, "colour": "white", "name": "Ada", "other_name": "", "base": 300.0}
    record = {
        "version": 1,
        "terms": terms | {"increment": 3.0, "human_time": True, "fen": "", "chess960": False},
        "path": {"fen": chess.STARTING_FEN, "chess960": False, "moves": ["e2e4", "e7e5", "g1f3", "b8c6"]},
        "tags": {"White": "Ada", "Black": "Human 1300", "BlackElo": "1300"},
        "clocks": [300.0, 300.0, 290.0, 280.0],
        "offer": None,
        "ending": None,
        "saved": None,
    }
    with room.shop.library() as library:
        room.number = in_progress.begin(library, record).id
    assert (room.clocks, room.view.black.name) == ((290, 280), "Human 1300")
    room.do(lambda game: game.move("f1c4"))
    assert room.clocks == (293, 280)


def test_the_game_in_progress_of_the_first_releases_library_can_be_played_on(home):
    home.mkdir()
    packed = Path(__file__).parents[1] / "library/fixtures/library-1.sqlite.gz"
    (home / "library.sqlite").write_bytes(gzip.decompress(packed.read_bytes()))
    with Workshop() as shop:
        room = Room(shop)
        game = room.table.game()
        room.number, before = game.number, len(room.stored())
        room.play(next(iter(game.board.legal_moves)).uci())
        room.do(lambda game: game.resign(game.user))
        assert len(room.view.moves) == len(game.board.move_stack) + 1 > 1
        assert len(room.stored()) == before + 1
