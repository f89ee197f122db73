from dataclasses import replace

import chess
import chess.pgn
import numpy as np
import pytest

from kibitz.arena.endings import by_rules
from kibitz.evaluation.chances import win_percent
from kibitz.evaluation.scores import PAWN_SCORE
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.time_control import TimeControl
from kibitz.formats.weights import SHIPPED, save_weights
from kibitz.models.human.file import read_model
from kibitz.models.human.fitting import fit_profile
from kibitz.models.human.model import HumanModel, Setting
from kibitz.models.human.person import person_in
from kibitz.models.human.searching import SEARCHED_NUMBERS, _describe
from kibitz.native import flat
from kibitz.players.control import Control
from kibitz.players.protocol import Context, Limits
from kibitz.players.registry import make_player

HANGING_QUEEN = "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3"


def game(spec, board=None, plies=400):
    board = board or chess.Board()
    with make_player(spec) as player:
        while not by_rules(board) and board.ply() < plies:
            board.push(player.play(board).move)
    return board


def test_a_seed_repeats_a_game_and_openings_vary():
    assert game("human,seed=5", plies=40).move_stack == game("human,seed=5", plies=40).move_stack
    assert len({game(f"human,seed={seed}", plies=4).fen() for seed in range(1, 9)}) >= 5


def test_stronger_players_take_a_queen_more_often_and_blunder_less(kibitz):
    weak, strong = kibitz.json("predict", HANGING_QUEEN, "--rating", 600, "--rating", 2200)
    assert 0.4 < weak["moves"]["Nxh4"] < strong["moves"]["Nxh4"]
    assert weak["blunder"] > strong["blunder"]
    assert strong["wdl"][0] > 0.7


def test_the_context_counts_unless_an_option_overrides_it():
    def chances(spec, **context):
        with make_player(spec) as player:
            return player.play(chess.Board(HANGING_QUEEN), None, Context(**context)).probabilities

    usual = chances("human")
    assert chances("human", rating=900) == chances("human:900", rating=2000) != usual
    assert chances("human", opponent_rating=900) == chances("human,opponent=none 900 human Someone") != usual
    assert chances("human", pool="fide") == chances("human,ratingpool=FIDE") != usual
    assert chances("human", time_control="60") == chances("human,timecontrol=60") != usual


@pytest.mark.parametrize("rating", [800, 1500, 2200])
def test_a_won_ending_is_finished(rating):
    assert game(f"human:{rating},seed=1", chess.Board("8/8/3k4/8/8/8/8/R3K3 w - - 0 1")).is_checkmate()


def test_it_resigns_and_takes_a_draw_only_when_lost():
    board = chess.Board("6k1/5ppp/8/8/8/8/QQ3PPP/6K1 b - - 0 40")
    with make_player("human:2400") as player:
        assert [player.play(board).resigns for _ in range(3)][-1]
        assert [player.accepts_draw(board, colour) for colour in (chess.WHITE, chess.BLACK)] == [False, True]
        assert not player.play(chess.Board()).resigns


def test_human_time_is_kept_within_the_clock():
    board = chess.Board("r1bq1rk1/pp2bppp/2n1pn2/3p4/3P1B2/2NB1N2/PPP2PPP/R2Q1RK1 w - - 4 9")
    longest = {}
    with make_player("human,humantime=true,seed=1") as player:
        for clock in (1800, 20, 1):
            control, waits = Control(), []
            control.wait = waits.append
            for _ in range(30):
                player.play(board, Limits(clock=clock), control=control)
            longest[clock] = max(waits)
    assert longest[1] == 0
    assert 0.3 < longest[20] < 3 < longest[1800]


@pytest.fixture(scope="module")
def flank_player(tmp_path_factory):
    """Forty games by someone who always opens 1. h4."""
    games = []
    with make_player("human,seed=1") as player:
        for number in range(40):
            board = chess.Board()
            board.push_san("h4")
            while board.ply() < 12 and not board.is_game_over():
                board.push(player.play(board).move)
            games.append(chess.pgn.Game.from_board(board))
            games[-1].headers.update(White="Flank, Fan", Black=f"Rival {number}", WhiteElo="1300", Site="lichess.org")
    (path := tmp_path_factory.mktemp("flank") / "games.pgn").write_text("\n\n".join(map(str, games)))
    return path


def test_a_profile_learns_an_opening(kibitz, flank_player, tmp_path):
    profile = tmp_path / "fan.profile"
    (found,) = kibitz.json("personalise", flank_player, "--name", "flank fan", "--out", profile)
    gain = found["held_out"]["all moves"]
    assert (found["name"], found["rating"], found["games"], gain["games"]) == ("Flank, Fan", 1300, 40, 8)
    assert gain["after"] > gain["before"]
    assert game(f"human,profile={profile},style=typical", plies=1).peek().uci() == "h2h4"
    refusal = kibitz.error("personalise", flank_player, "--name", "nobody", "--out", profile, "--force")
    assert "Flank, Fan (40)" in refusal


def test_random_moves_are_rated_low_whatever_the_tags_say(kibitz, tmp_path, rated_games):
    (path := tmp_path / "games.pgn").write_text(rated_games(6))
    (found,) = kibitz.json("rating", path, "--name", "first", "--pool", "lichess.org")
    assert found["low"] < found["rating"] < 1000


def test_a_prediction_does_not_depend_on_what_was_asked_before(random_game):
    model, board = HumanModel(), chess.Board(HANGING_QUEEN)
    (first,) = model.predict(board, [Setting()], searches=True)
    model.predict(random_game(1, 30), [Setting(rating=900)], searches=True)
    assert model.predict(board, [Setting()], searches=True) == [first]
    assert max(first.scores, key=first.scores.get) == board.parse_san("Nxh4")
    assert first.worth > 500
    assert not model.predict(board, [Setting()])[0].scores


def test_searched_candidates_are_described_by_what_they_lose():
    """The second looks as good as the first, but drops two pawns."""
    worth, shallow, deep = (np.float32(each) * PAWN_SCORE for each in ([2], [2, 2], [2, 0]))
    rows = np.zeros((2, SEARCHED_NUMBERS), np.float32)
    _describe(flat(worth), flat(shallow), flat(deep), flat(np.int32([0, 2])), 1, flat(rows))
    lost = float(win_percent(200)) - 50
    assert rows[0] == pytest.approx([1, 0, 0, 0, 0, 0, 1, 0, np.tanh(-2.5), lost / 25, 0, 0], abs=1e-5)
    assert rows[1, [1, 3, 4, 5, 9, 10]] == pytest.approx([0, 0, np.log(6) / 2, lost / 20, 0, -lost / 10], abs=1e-5)


def test_one_who_has_been_thinking_long_is_expected_to_go_on(random_game):
    usual = Setting(time_control=TimeControl(900), clock=600, opponent_clock=600)
    settings = [replace(usual, seconds=(5, own, 5, own)) for own in (1, 40)]
    quick, slow = HumanModel().predict(random_game(2, 30), settings)
    assert slow.seconds > 1.3 * quick.seconds


def test_weights_of_the_first_version_still_play(tmp_path):
    """They had fewer layers and no dial, and a step for each row of a table."""
    contents, tensors = read_model(SHIPPED / "human.safetensors"), {}
    for name, weight in contents.network.items():
        if name.startswith(("form", "plan", "thought", "advice", "sight", "searched")):
            continue
        tensors[f"model/{name}"] = weight
        if name.endswith("_table"):
            tensors[f"steps/{name}"] = steps = (abs(weight).max(1, keepdims=True) / 127).clip(1e-4).astype("f2")
            tensors[f"model/{name}"] = (weight / steps).round().clip(-127, 127).astype("i1")
    tensors |= {f"net/{name}": each for name, each in contents.net.items()} | {"book": contents.book}
    save_weights(tmp_path / "first", "human", 1, tensors)
    with make_player(f"human:2000,weights={tmp_path / 'first'},seed=1") as player:
        assert player.play(chess.Board(HANGING_QUEEN)).move.uci() == "f3h4"


def test_a_style_counts_only_with_the_weights_that_it_was_fitted_for(flank_player):
    model = HumanModel()
    profile = fit_profile(model, person_in(read_games(flank_player), "flank fan", 20))[0]
    output, plain = model.run(chess.Board(HANGING_QUEEN), [Setting()]), replace(profile, style=0 * profile.style)
    assert not np.allclose(profile.adjust(output, model.identity), plain.adjust(output, model.identity))
    assert np.allclose(profile.adjust(output, model.identity + 1), plain.adjust(output, model.identity))


@pytest.mark.parametrize(("spec", "seconds"), [("human,humantime=true", (7, 32, 5, 12)), ("human", ())])
def test_one_who_takes_its_time_is_told_how_long_the_last_moves_took(spec, seconds, monkeypatch):
    predict, asked, board, control = HumanModel.predict, [], chess.Board(), Control()
    control.wait = lambda _: None

    def watched(model, board, settings, *others, **options):
        asked.extend(settings)
        return predict(model, board, settings, *others, **options)

    monkeypatch.setattr(HumanModel, "predict", watched)
    with make_player(spec) as player:
        for clocks, moves in (((300, 300), "e4 e5"), ((290, 297), "Nf3 Nc6"), ((260, 292), "")):
            player.play(
                board, None, Context(time_control="300+2", clock=clocks[0], opponent_clock=clocks[1]), control=control
            )
            for san in moves.split():
                board.push_san(san)
    assert asked[-1].seconds == seconds
