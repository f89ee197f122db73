"""The repertoire as chapters and as a graph."""

import chess
import numpy as np
import pytest

from kibitz.coach.openings import chapters
from kibitz.coach.openings.chapters import read_chapters, title_of
from kibitz.coach.openings.checking import departure_of
from kibitz.coach.openings.gaps import follow
from kibitz.errors import FormatError, PositionError
from kibitz.formats.pgn.reading import read_games

STUDY = """[Event "My study: Italian"]
[ChapterName "Italian"]

{ The main weapon. } 1. e4 e5 2. Nf3 { Attacks e5. [%cal Gf3e5] } 2... Nc6 ( { Solid: } 2... d6 3. d4 $1 ) 3. Bc4 *

[Event "My study: Two Knights"]
[ChapterName "Two Knights"]
[FEN "r1bqkbnr/pppp1ppp/2n5/4p3/2B1P3/5N2/PPPP1PPP/RNBQK2R b KQkq - 3 3"]
[SetUp "1"]

3... Nf6 4. d3 { Ruhig, schön. } *

[White "Sicilian"]
[Black "Alapin"]

1. e4 c5 2. c3 *
"""


def moves_at(repertoire, board):
    return [board.san(edge.move) for edge in repertoire.at(board).lines]


def table(**shares):
    """A forecast that knows some moves by name, wherever they are legal."""

    def forecast(board):
        known = {move: shares[board.san(move)] for move in board.legal_moves if board.san(move) in shares}
        return {move: share / sum(known.values()) for move, share in known.items()}

    return forecast


def test_a_study_keeps_its_chapters_comments_and_glyphs(repertoire):
    first = repertoire(STUDY)
    assert [title_of(chapter.headers) for chapter in first.chapters] == ["Italian", "Two Knights", "Sicilian: Alapin"]
    text = "".join(first.texts())
    for kept in ("The main weapon.", "Attacks e5. [%cal Gf3e5]", "( { Solid: } 2... d6 3. d4 $1 )", "schön", "[FEN "):
        assert kept in text
    assert "".join(repertoire(text).texts()) == text


def test_lines_played_on_the_board_come_back_from_an_export_unchanged(repertoire, board):
    made = repertoire("1. d4 *")
    made.add_line(board("Kd2", "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"))
    made.add_line(board("d4 f5 g3"))
    assert (made.size, repertoire("".join(made.texts())).texts()) == (4, made.texts())


def test_adding_a_file_again_changes_nothing(repertoire):
    made = repertoire(STUDY)
    before = made.texts()
    made.add_chapters(read_chapters(STUDY.encode(), pytest.fail))
    assert made.texts() == before


def test_a_chapter_from_a_fen_joins_the_lines_that_reach_it(repertoire, board):
    made, reached = repertoire(STUDY), board("e4 e5 Nf3 Nc6 Bc4 Nf6")
    assert moves_at(made, reached) == ["d3"]
    assert made.boards[made.at(reached).key].move_stack == reached.move_stack


@pytest.mark.parametrize(
    ("moves", "kept", "causes"),
    [
        ("1. e4 e5 (1... c5 2. Qh8 d6) 2. Nf3 {fine} *", "1. e4 e5 ( 1... c5 ) 2. Nf3", ["2. Qh8"]),
        (
            "1. e4 e5 2. Ke3 {oops} (2. Nf3 $1 {a} Nc6) (2. Bc4) 2... d6 *",
            "1. e4 e5 2. Nf3 ( 2. Bc4 ) 2... Nc6",
            ["2. Ke3"],
        ),
        ("1. e4 e5 (1... e4 2. d4) (1... c5) 2. Nf3 *", "1. e4 e5 ( 1... c5 ) 2. Nf3", ["1... e4"]),
        (
            "1. e4 e5 (1... c5 2. Nf6) 2. Nf3 Nc6 3. Bb6 a6 (3... d6) *",
            "1. e4 e5 ( 1... c5 ) 2. Nf3 Nc6",
            ["Nf6", "Bb6"],
        ),
        ("1. e4 e5 2. Sf3 (2. Lc5) Sc6 3. Lb5 *", "1. e4 e5 2. Nf3 Nc6 3. Bb5", ["2. Lc5"]),
        ("1. e4 e5 2. what (2. Nf3) *", "1. e4 e5 2. Nf3", ["2. what"]),
    ],
)
def test_an_illegal_move_names_its_chapter_and_line_and_loses_nothing_else(moves, kept, causes):
    warnings = []
    text = f'[Event "First"]\n\n1. d4 *\n\n[Event "Second"]\n\n{moves}\n\n[Event "Third"]\n\n1. c4 *\n'
    _, mended, last = read_chapters(text.encode(), warnings.append)
    assert mended.accept(chess.pgn.StringExporter(headers=False, comments=False)) == f"{kept} *"
    assert title_of(last.headers) == "Third"
    for warning, cause in zip(warnings, causes, strict=True):
        assert warning.startswith("chapter 2 (Second), line 7: ")
        assert cause in warning
        assert cause.split()[-1] in str(mended).partition("Not read:")[2]  # as a comment
    for note in ("fine", "oops", "{ a }"):
        assert (note in str(mended)) == (note.replace(" ", "") in moves)


def test_each_fault_of_a_chapter_has_its_own_line():
    warnings = []
    read_chapters(b'[Event "E"]\n\n1. e4 e5\n(1... c5 2. Qh8\nd6 3. d4)\n2. Nf3 Nc6\n3. Bb6 a6 *\n', warnings.append)
    assert [warning.split(": ")[0] for warning in warnings] == ["chapter 1 (E), line 4", "chapter 1 (E), line 7"]


def test_a_chapter_that_cannot_be_mended_is_named():
    warnings = []
    found = read_chapters(b'[Event "Bad"]\n[FEN "8/8 w"]\n\n1. e4 *\n\n[Event "Good"]\n\n1. e4 *', warnings.append)
    assert [title_of(each.headers) for each in found] == ["Good"]
    assert "(Bad)" in warnings[0]


def test_a_database_is_refused_as_a_repertoire(monkeypatch):
    monkeypatch.setattr(chapters, "MOST_MOVES", 5)
    with pytest.raises(FormatError, match="at most 5 moves"):
        read_chapters(STUDY.encode(), pytest.fail)


def test_two_own_moves_are_a_choice_which_survives_an_export(repertoire, board):
    made, here = repertoire("1. e4 e5 2. Nf3 {main} (2. Bc4 Nf6 3. d3) *"), board("e4 e5")
    assert made.choices() == [made.at(here)]
    made.choose(board("e4 e5 Bc4"))
    again = repertoire("".join(made.texts()))
    assert (again.choices(), moves_at(again, here), again.size) == ([], ["Bc4"], 6)
    again.choose(board("e4 e5 Nf3"))
    assert moves_at(again, here) == ["Nf3"]
    assert again.at(here).lines[0].comment == "main"
    assert again.at(board("e4 e5 Bc4 Nf6")) not in list(again.questions())


def test_a_move_shown_as_an_error_is_no_choice(repertoire, board):
    made = repertoire("1. e4 e5 2. Ba6?? (2. Nf3) *")
    assert (made.choices(), moves_at(made, board("e4 e5"))) == ([], ["Nf3"])


def test_a_comment_is_replaced_and_its_arrows_stay(repertoire, board):
    made = repertoire(STUDY)
    made.set_comment(board("e4 e5 Nf3"), "A } b\n[%aside]")
    edge = repertoire("".join(made.texts())).at(board("e4 e5")).lines[0]
    assert (edge.comment, edge.is_set_aside, len(edge.sites[0].arrows())) == ("A ) b [ %aside]", False, 1)


def test_removing_a_move_keeps_what_another_order_still_reaches(repertoire, board):
    made = repertoire("1. d4 Nf6 (1... e6 2. c4 Nf6) 2. c4 e6 (2... g6 3. Nc3) 3. Nf3 {kept} *")
    made.remove(board("d4 Nf6"))
    assert made.at(board("d4 e6 c4 Nf6")).lines[0].comment == "kept"
    assert made.size == 5
    with pytest.raises(PositionError):
        made.remove(board("d4 Nf6"))


def test_gaps_are_shares_of_games_and_transpositions_meet(repertoire):
    made = repertoire("1. d4 Nf6 (1... e6 2. c4) 2. c4 e6 3. Nf3 *")
    flow = follow(made, table(Nf6=2, e6=1, d5=1))
    gaps = {gap.place.line: gap.share for gap in flow.gaps(10)}
    # 1... e6 2. c4 Nf6 is not listed, but transposes: 1/2 * 1/2 + 1/4 * 2/3 of the games come to 3. Nf3.
    assert gaps == pytest.approx(
        {
            "1. d4 Nf6 2. c4 e6 3. Nf3 d5": 5 / 12,
            "1. d4 d5": 1 / 4,
            "1. d4 Nf6 2. c4 d5": 1 / 4,
            "1. d4 e6 2. c4 d5": 1 / 12,
        }
    )
    assert list(gaps.values()) == sorted(gaps.values(), reverse=True)
    assert [flow.coverage(move) for move in (1, 2, 3, 4)] == pytest.approx([1, 3 / 4, 5 / 12, 0], abs=1e-5)
    assert [gap.place.moves for gap in flow.gaps(10, deepest=2)] == [["d4", "d5"]]


def test_a_listed_reply_with_no_answer_is_a_gap_for_black(repertoire):
    flow = follow(repertoire("1. e4 (1. d4) 1... c5 *", chess.BLACK), table(e4=3, d4=1))
    assert [(gap.place.moves, gap.share) for gap in flow.gaps(9, deepest=1)] == [(["d4"], 0.25)]
    assert flow.coverage(1) == 0.75


@pytest.mark.parametrize("others", [{}, {"d5": 1}])
def test_a_cycle_hangs_nothing(repertoire, board, others):
    made = repertoire("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 *")
    flow = follow(made, table(Nf6=1, Ng8=1, **others))
    assert sum(gap.share for gap in flow.gaps(10)) == pytest.approx(len(others), abs=1e-4)
    assert (made.size, len(list(made.questions()))) == (4, 2)
    made.remove(board("Nf3 Nf6"))
    assert made.size == 1


@pytest.mark.parametrize(
    ("game", "left_by", "played", "prepared"),
    [
        ("d4 Nf6 Bf4 e6", "you", "2. Bf4", ["2. c4"]),
        ("d4 d5 c4", "opponent", "1... d5", ["1... Nf6"]),
        ("d4 Nf6 c4 e6 Nf3 b6", "end", "3... b6", []),
        ("c4 e6 d4 Nf6 Nc3", "you", "3. Nc3", ["3. Nf3"]),
        ("d4 Nf6", "nobody", None, ["2. c4"]),
    ],
)
def test_where_a_game_leaves(repertoire, game, left_by, played, prepared):
    codes = np.array(next(read_games(game.encode())).codes)
    found = departure_of(repertoire("1. d4 Nf6 2. c4 e6 3. Nf3 *"), codes)
    assert (found.left_by, found.played, found.prepared) == (left_by, played, prepared)
