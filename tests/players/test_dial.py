"""How the dial turns people's shares into its own, and how it is calibrated."""

from dataclasses import replace

import chess
import numpy as np
import pytest

from kibitz.formats.time_control import TimeControl
from kibitz.models.human.file import read_model
from kibitz.models.human.model import HumanModel, Setting
from kibitz.players.human_dial import Notch, choose, notch_for, weigh
from kibitz.players.registry import make_player
from kibitz.training.human.blundering import Survey
from kibitz.training.human.sparring import score_of

PEOPLE, LOST = np.array([0.4, 0.25, 0.2, 0.1, 0.05]), np.array([3.0, 0, 14, 6, 40])
PLAIN, BLITZ = Notch(1, 0, 1, 0, 5, 30), TimeControl(300)


@pytest.fixture(scope="module")
def model():
    return HumanModel()


@pytest.mark.parametrize(
    ("notch", "shares"),
    [
        (PLAIN, PEOPLE),
        (Notch(0.7, 0.0, 1.3, -0.02, 5, 30), [0.3107, 0.2236, 0.2449, 0.1178, 0.103]),
        (Notch(1.9, 0.12, 1.12, 0.01, 5, 16), [0.4551, 0.2671, 0.2138, 0.0228, 0.0412]),
        (Notch(2.0, 0.55, 1.8, 0.22, 5, 12), [0.2738, 0.5568, 0.166, 0.0033, 0.0001]),
        (Notch(1.5, 1.0, 0.35, 0.45, 8, 8), [0.0901, 0.8941, 0.0152, 0.0006, 0.0]),
    ],
)
def test_how_often_each_move_is_played(notch, shares):
    assert weigh(PEOPLE, LOST, notch).tolist() == pytest.approx(shares, abs=1e-4)


@pytest.mark.parametrize("seconds", [300, 600])
def test_the_shipped_dial_makes_fewer_gross_blunders_at_each_step(model, seconds):
    notches = [notch_for(model.dial, rating, TimeControl(seconds)) for rating in range(800, 2401, 400)]
    assert (np.diff([weigh(PEOPLE, LOST, notch)[-1] for notch in notches]) < 0).all()


def test_a_speed_between_the_two_tables_has_some_of_each():
    dial = {
        speed: np.array([[600, 0, low, 0, 1, 0, 5, 9], [2600, 0, low + 2, 0, 1, 0, 5, 9]])
        for speed, low in (("blitz", 1), ("rapid", 2))
    }
    controls = TimeControl(60), BLITZ, TimeControl(250, 5), TimeControl(5400)
    assert [notch_for(dial, 1100, each).sharpness for each in controls] == [1.5, 1.5, 2, 2.5]


def chosen(model, board, notch):
    (people,) = model.predict(board, [Setting()], searches=True)
    choice = choose(model.seeker.team, board, people.moves, people.scores, notch)
    return {board.san(move): pair for move, *pair in zip(choice.moves, choice.shares, choice.centipawns, strict=True)}


def test_a_strong_setting_mates_at_once_though_anything_wins(model):
    board = chess.Board("6k1/5ppp/8/8/8/1Q6/5PPP/R5K1 w - - 0 40")
    assert (
        sum(share for san, (share, _) in chosen(model, board, replace(PLAIN, guidance=1)).items() if "#" in san) > 0.99
    )


def test_a_weak_setting_does_not_shun_the_mate():
    shares = weigh(np.array([0.5, 0.5]), np.zeros(2), replace(PLAIN, guidance=-0.2), np.array([0, 15]))
    assert shares[0] > shares[1]


def test_a_move_that_repeats_the_position_counts_as_a_draw(model):
    board = chess.Board("6k1/5pp1/8/8/8/8/q4PP1/3R2K1 b - - 0 40")
    for san in ("Kh7", "Rf1", "Kg8", "Rd1"):
        board.push_san(san)
    move = board.parse_san("Kh7")
    choice = choose(model.seeker.team, board.copy(), {move: 1}, {move: 100}, PLAIN)
    assert choice.centipawns == [0]


def test_the_factor_gives_peoples_rate_of_blunders():
    shares, lost = np.tile([0.8, 0.2], (100, 1)), np.tile([0, 20.0], (100, 1))
    survey = Survey(np.full(100, 1500), shares, lost, lost > 10, np.arange(100) < 10)
    for share in (1, 0.5):
        notch = replace(PLAIN, blunders=survey.factor_for(1500, PLAIN, share))
        assert weigh(shares, lost, notch)[0, 1] == pytest.approx(share / 10, rel=0.02)


def test_taking_out_luck_keeps_the_mean_and_narrows_it():
    dice = np.random.default_rng(0)
    luck = dice.normal(0, 0.2, (400, 100, 1))
    points = 0.6 + luck + dice.normal(0, 0.05, luck.shape)
    scores = np.array([score_of(rows) for rows in np.concatenate([points, luck], 2)])
    assert scores.mean() == pytest.approx(0.6, abs=0.002)
    assert scores.std() < points.mean(1).std() / 2


def test_calibrating_writes_a_dial_into_the_weights(kibitz, rated_games, tmp_path, model):
    (games := tmp_path / "games.pgn").write_text(rated_games(6).replace('[Site "?"]', '[Site "lichess.org"]'))
    options = "--anchor", "random", "--games", 1, "--rapid-games", 0, "--positions", 20, "--out", tmp_path / "human"
    assert kibitz("train", "dial", games, *options).returncode == 0
    assert HumanModel(tmp_path / "human").identity == model.identity
    # It beats an anchor that is said to be rated 1498, so it is turned down.
    assert read_model(tmp_path / "human").dial["blitz"][:, 1].mean() < model.dial["blitz"][:, 1].mean()
    assert "--force" in kibitz.error("train", "dial", games, *options)


def test_a_seed_repeats_a_game_and_another_seed_does_not():
    def game(human, seed):
        human.set_option("Seed", seed)
        board = chess.Board()
        while board.ply() < 12 and not board.is_game_over():
            board.push(human.play(board).move)
        return board.move_stack

    with make_player("human:1200") as one, make_player("human:1200") as other:
        assert game(one, 8) != game(one, 7) == game(other, 7)
