import json
from contextlib import closing
from dataclasses import replace

import chess
import pytest
from chess.engine import Cp, Mate, MateGiven

import kibitz
from kibitz.coach.judging import chance, game_accuracy, judgement, move_accuracy
from kibitz.coach.lessons import key_moments, with_repeats
from kibitz.coach.probing import ReviewStopped
from kibitz.coach.review import Reviewer
from kibitz.coach.reviewed import Review
from kibitz.coach.wording import plain
from kibitz.formats.pgn.reading import read_games
from kibitz.library.old_reviews import convert
from kibitz.models.human.model import Setting
from kibitz.players.protocol import Line

TRAP = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Nd4 4. Nxe5 Qg5 5. Nxf7 Qxg2 6. Rf1 Qxe4+ 7. Be2 Nf3# 0-1"


@pytest.fixture(scope="module")
def reviewer():
    with closing(Reviewer(2_000_000)) as made:
        yield made


@pytest.fixture(scope="module")
def trap(reviewer):
    return reviewer.review(game_of(TRAP))


def game_of(text):
    return next(read_games(text.encode()))


def after(sans, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for san in sans.split():
        board.push_san(san)
    return board


def explained(reviewer, board, san):
    return reviewer.explain(board, board.parse_san(san))


def test_lichess_formulas():
    assert [chance(Cp(cp)) for cp in (100, 300, 1000, 5000)] == pytest.approx([59.10, 75.11, 97.54, 97.54], abs=0.01)
    assert [move_accuracy(60, 60 - lost) for lost in (-1, 5, 10)] == pytest.approx([100, 80.82, 64.58], abs=0.01)
    assert game_accuracy([50, 40, 40], True) == {"white": pytest.approx(64.58, abs=0.01), "black": 100}


@pytest.mark.parametrize(
    ("before", "now", "expected"),
    [
        (Cp(0), Cp(-50), None),
        (Cp(0), Cp(-60), "inaccuracy"),
        (Cp(0), Cp(-115), "mistake"),
        (Cp(0), Cp(-170), "blunder"),
        (Mate(2), Mate(9), None),
        (Mate(1), Mate(1), "inaccuracy"),
        (Mate(1), MateGiven, None),
        (Mate(2), Cp(1200), "inaccuracy"),
        (Mate(2), Cp(800), "mistake"),
        (Mate(2), Mate(-2), "blunder"),
        (Cp(-1200), Mate(-3), "inaccuracy"),
        (Cp(-100), Mate(-3), "blunder"),
        (Mate(-9), Mate(-2), None),
        (Mate(-9), Mate(-1), "inaccuracy"),
        (Mate(-1), Mate(-1), None),
    ],
)
def test_judgements(before, now, expected):
    assert judgement(before, now) == expected


def test_the_coachs_cases(review_case):
    expected = review_case["expected"]
    with closing(Reviewer()) as reviewer:
        move = reviewer.review(game_of(review_case["input"])).moves[expected["ply"]]
    said = move.explanation or ""
    assert move.judgement in expected["judgements"]
    assert move.accuracy >= expected.get("least_accuracy", 0)
    assert any(words in said for words in expected.get("says_one_of", [""])), said
    assert not any(words in said for words in expected.get("says_none_of", [])), said


@pytest.mark.parametrize(
    ("board", "san", "motifs", "words"),
    [
        (after("e4 e5 Nf3"), "Qg5", ["hanging piece"], "2...Qg5 puts the queen where it has no defender"),
        (after("e4 e5 Qh5 Nc6 Bc4"), "Nf6", ["mate allowed", "ignored threat"], "already threatening mate"),
        (after("e4 e5 Nf3 Nc6 d3 Nf6"), "Nxe5", ["hanging piece"], "a knight for a pawn: the knight on c6 guards e5"),
        (after("", "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w"), "h3", ["back rank"], "There was a back-rank mate in one"),
        (after("", "7k/8/6K1/8/8/8/8/5Q2 w"), "Qf7", ["stalemate", "mate missed"], "is stalemate"),
        (after("", "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w"), "h3", ["fork"], "1.Nc7+ would have won"),
        (after("", "4r1k1/pp3pp1/7p/8/4N3/5P2/PP4PP/R5K1 w"), "f4", ["hanging piece", "abandoned guard"], "guarding"),
        (after("", "3r2k1/5ppp/8/8/3B4/7P/3N1PP1/6K1 w"), "Bb2", ["hanging piece", "opened line"], "opens the line"),
    ],
)
def test_a_mistake_is_told_with_its_cause(reviewer, board, san, motifs, words):
    move = explained(reviewer, board, san)
    assert move.motifs[: len(motifs)] == motifs
    assert words in move.explanation


def test_what_was_missed_is_told_from_what_was_allowed(reviewer):
    board = after("e4 e5 Nf3 Qg5")
    (missed,) = [reason for reason in explained(reviewer, board, "a3").reasons if reason.motif == "hanging piece"]
    board.pop()
    allowed = explained(reviewer, board, "Qg5")
    assert (missed.missed, missed.line[0], missed.squares) == (True, "Nxg5", ["g5"])
    assert (allowed.reasons[0].kind, allowed.reasons[0].line) == ("allowed", ["Qg5", "Nxg5"])
    assert "your queen" in plain(allowed.told(you=True).summary)
    assert allowed.avoided > 0.8


def test_a_pawn_ending_is_told_in_its_own_terms(reviewer):
    move = explained(reviewer, chess.Board("8/8/4k3/8/8/4K3/4P3/8 w"), "Kd2")
    assert move.judgement
    assert move.motif in ("zugzwang", "opposition")


def test_threats(reviewer):
    threat = reviewer.threat(after("e4 e5 Qh5 Nc6 Bc4"))
    assert (threat.line, threat.text) == (["--", "Qxf7#"], "White threatens mate in one: 4.Qxf7#.")
    assert reviewer.threat(chess.Board()) is None
    assert reviewer.threat(after("e4 f6 Qh5+")) is None


def test_hints_go_from_the_idea_to_the_move(reviewer):
    idea, piece, move = reviewer.hints(chess.Board("r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w"))
    assert (idea.text, idea.squares, piece.squares) == ("Look for a fork.", [], ["d5"])
    assert (move.arrows[0].start, move.arrows[0].end) == ("d5", "c7")
    assert reviewer.hints(after("f3 e5 g4 Qh4#")) == []


def test_answers(reviewer):
    board = chess.Board("r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 30")
    assert reviewer.check_answer(board, board.parse_san("Re8+")) is None
    assert reviewer.check_answer(board, board.parse_san("h3")).is_lesson
    assert reviewer.check_answer(chess.Board(), chess.Move.from_uci("g1f3")) is None
    with pytest.raises(kibitz.PositionError):
        reviewer.check_answer(board, chess.Move.from_uci("e2a3"))


def test_an_answer_as_good_as_the_engines_is_accepted():
    board = chess.Board("6k1/pb1n1pp1/2q1p2p/2p5/1PP1p3/P1N4P/2Q1BPP1/6K1 b - - 0 24")
    with closing(Reviewer()) as reviewer:
        assert reviewer.check_answer(board, board.parse_san("f5")) is None


def test_a_sound_sacrifice_that_peers_miss_is_praised(reviewer):
    board = chess.Board("r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w - - 1 15")
    move = reviewer.explain(board, board.parse_san("Qd8+"), Setting(rating=800))
    assert (move.quality, move.motifs[0]) == ("brilliant", "sacrifice")
    assert explained(reviewer, after("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6"), "dxc6").quality in ("book", "best")


def test_a_game_is_judged_and_explained(trap):
    moves = {move.san: move for move in trap.moves}
    assert trap.accuracy["white"] < trap.accuracy["black"]
    assert (moves["Nxf7"].judgement, moves["Nxf7"].best, moves["e5"].quality) == ("blunder", "Bxf7+", "book")
    assert (moves["Be2"].motif, moves["Be2"].refutation) == ("mate allowed", ["Nf3#"])
    assert moves["Rf1"].threat
    assert 0 < moves["Nxf7"].found_by <= moves["Nxf7"].avoided < 1
    assert trap.moves.index(moves["Nxf7"]) in trap.key_moments
    assert trap.moves.index(moves["Be2"]) not in trap.key_moments  # the game was long decided


def test_a_review_is_stored_as_facts_and_comes_back_whole(trap):
    stored = json.dumps(trap.stored())
    assert Review.from_stored(json.loads(stored)) == trap
    assert not any(move.explanation in stored for move in trap.moves if move.judgement)


def test_a_chance_that_stays_open_is_one_lesson(reviewer):
    review = reviewer.review(game_of("1. e4 e5 2. Nf3 Qg5 3. a3 a6 4. b3 b6 5. Nxg5 *"))
    assert [move.repeats for move in review.moves[4:8]] == [None, None, 4, 5]
    assert review.key_moments == [3, 4, 5]
    unmarked = [replace(move, repeats=None) for move in review.moves]
    assert key_moments(with_repeats(unmarked)) != key_moments(unmarked)


def test_a_review_can_be_stopped_and_the_reviewer_goes_on(reviewer):
    control = kibitz.Control()
    with pytest.raises(ReviewStopped):
        reviewer.review(game_of(TRAP), lambda _: control.stop(), control)
    assert reviewer.threat(after("e4 e5 Qh5 Nc6 Bc4"))


def test_a_review_of_the_first_version_keeps_what_it_said():
    said = "This misses a chance to win a pawn: 1.d4 takes nothing."
    old = {"san": "e4", "uci": "e2e4", "colour": "white", "number": 1, "phase": "opening", "clock": None, "cp": -90}
    old |= {"mate": None, "chance": 41.8, "lost": 10.0, "accuracy": 64.0, "risk": 0.1, "best": "d4", "best_uci": "d2d4"}
    old |= {"judgement": "mistake", "motif": "fork", "explanation": said, "best_line": ["d4"], "refutation": ["e5"]}
    old |= {"found_by": 0.3, "played_by": 0.5}
    whole = {"accuracy": {"white": 64.0, "black": None}, "ratings": {"white": 1500, "black": 1500}, "key_moments": [0]}
    review = Review.from_stored(convert(whole | {"moves": [old]}, game_of("1. e4 *")))
    assert not review.is_current
    assert review.moves[0].reasons[0].missed
    assert old.items() <= review.to_json()["moves"][0].items()


def test_the_public_function_has_the_fields_of_the_command():
    review = kibitz.review(next(kibitz.read_pgn(b"1. f3 e5 2. g4 Qh4# 0-1")), nodes=200_000)
    move = review.moves[2]
    assert (move.judgement, move.quality, move.motif) == ("blunder", "blunder", "mate allowed")
    assert move.reasons[0].text in move.explanation
    assert all(hasattr(move, name) for name in move.to_json())


def test_a_mistake_where_a_draw_could_already_be_claimed(reviewer):
    move = explained(reviewer, after("Kf8 Kf1 Kg8 Kg1 " * 2, "r5k1/5ppp/8/8/8/8/5PPP/1R4K1 b"), "Rb8")
    assert "Rxb8#" in move.explanation


def test_a_piece_that_moves_away_does_not_defend_itself(reviewer):
    board = chess.Board("r1b2rk1/1pp3pp/2n2n2/2qp4/8/PPBBPN1P/5PP1/R2QR1K1 w")
    best = Line(moves=(board.parse_san("Bb4"),), score=Cp(200))
    reply = Line(moves=(chess.Move.from_uci("c5c3"),), score=Cp(300))
    move = reviewer._judged(board, board.parse_san("b4"), best, reply, Setting())
    assert "Qxc3" in move.explanation
    assert "defended" not in " ".join([move.explanation, *move.more])


def test_a_piece_that_was_lost_before_is_no_part_of_the_price(reviewer):
    board = after("Bxf2", "5rk1/Q5pp/2p5/3p4/PP4q1/2P1Br2/5b2/R3RK2 w")
    assert "for a bishop" not in explained(reviewer, board, "Rxf2+").explanation
