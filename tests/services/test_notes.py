"""Trees of moves on their way to and from the pages, drafts, and what is kept of them."""

from dataclasses import replace

import chess
import pytest

from kibitz.errors import KibitzError
from kibitz.library import games
from kibitz.library.database import Library
from kibitz.library.errors import ConflictError, MainLineError, NotFoundError
from kibitz.services import notes
from kibitz.services.trees import MOST_NODES, Node, pgn_of, read_pasted

GAME = '[White "Ana"]\n[Black "Bo"]\n[Result "1-0"]\n\n1. e4 e5 2. Nf3 1-0'


@pytest.fixture
def library():
    with Library() as made:
        yield made


def tree(text):
    return read_pasted(text).tree


def movetext(text):
    return pgn_of(tree(text)).strip().splitlines()[-1]


@pytest.mark.parametrize(
    ("sign", "glyph"),
    (
        {"±": 16, "+/-": 16, "+/\u2212": 16, "∓": 17, "-/+": 17, "+=": 14, "+/=": 14, "⩲": 14, "=+": 15, "⩱": 15}
        | {"=": 10, "∞": 13, "=/∞": 44, "+-": 18, "+\u2013": 18, "-+": 19, "□": 7, "→": 40, "⇆": 132}
    ).items(),
)
def test_a_sign_after_a_move_is_its_glyph(sign, glyph):
    for written in (f"e5 {sign}", f"e5{sign}"):
        assert movetext(f"1. e4 {written} 2. Nf3 *") == f"1. e4 e5 ${glyph} 2. Nf3 *"
    assert movetext(f"1. e4 e5!?{sign} (1... c5 {sign}) *") == f"1. e4 e5 $5 ${glyph} ( 1... c5 ${glyph} ) *"


def test_checks_promotions_passes_and_offers_are_no_signs():
    assert movetext("1. e4 N f6 2. Qh5+= g6 3. -- (=) a6 *") == "1. e4 $146 f6 2. Qh5+ $10 g6 3. -- a6 *"
    assert movetext("1. e4 f6 2. Qh5++- *").endswith("Qh5+ $18 *")
    assert movetext("1. e4 f6 2. Qh5+- *").endswith("Qh5+ $18 *")
    assert movetext("1. e4 f6 2. Qh5++ *").endswith("Qh5+ *")
    assert movetext('[FEN "7k/P7/8/8/8/8/8/K7 w - - 0 1"]\n\n1. a8=Q+ *') == "1. a8=Q+ *"


def test_a_comment_before_a_variation_stays_before_it():
    text = "1. e4 e5 ( { Safer is } 1... c6 { and Black is fine. } ) *"
    assert movetext(text) == text


def test_what_the_user_types_stays_text():
    typed = replace(tree("1. e4 *"), tags={"White": 'A"]\n[Black "B'})
    typed.nodes[1].comments.append('} 1-0\n[White "C"] {')
    read = read_pasted(pgn_of(typed))
    assert (read.games, read.tree.tags["White"], read.tree.tags["Black"]) == (1, 'A"] [Black "B', "?")
    assert read.tree.nodes[1].comments == [') 1-0 [White "C"] (']


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"nodes": [Node(), Node(0, "e2e5")]}, "not a legal move"),
        ({"nodes": [Node(), Node(1, "e2e4")]}, "comes before"),
        ({"nodes": [Node(), Node(-1, "e2e4")]}, "comes before"),
        ({"nodes": [Node(), Node(0, "e2e4", nags=[-1])]}, "glyph"),
        ({"nodes": [Node(), *(Node(index, "0000") for index in range(2001))]}, "2,000 plies"),
        ({"nodes": [Node()] * (MOST_NODES + 1)}, "20,000"),
        ({"tags": {"Two words": ""}}, "name of a tag"),
        ({"fen": "8/8/8/8/8/8/8/8"}, "king"),
    ],
)
def test_a_bad_tree_is_refused(change, message):
    with pytest.raises(KibitzError, match=message):
        pgn_of(replace(tree("start"), **change))


@pytest.mark.parametrize(
    "form", ["{}", '"{}"\n', '[FEN "{}"]', "https://lichess.org/analysis/{}", '{} bm Kb6; id "1. e4";']
)
def test_a_position_is_told_from_a_game(form):
    fen = "k7/8/2K5/8/8/8/8/7R w - - 0 1"
    assert tree(form.format(fen.replace(" ", "_") if "//" in form else fen)).fen == fen


def test_pasted_text_with_no_good_game_names_the_fault():
    with pytest.raises(KibitzError, match=r"illegal move 2\. Ke3"):
        read_pasted("1. e4 e5 2. Ke3")
    assert read_pasted(f"{GAME}\n\n1. d4 *", 1).tree.main_line() == ["d2d4"]


def test_a_stale_draft_becomes_a_new_one(library):
    first = notes.save_draft(library, tree("1. e4 *"))
    same = notes.save_draft(library, tree("1. e4 c5 *"), first.name, first.revision)
    other = notes.save_draft(library, tree("1. d4 *"), first.name, first.revision)
    assert (same.name, same.title) == (first.name, "Sicilian Defense")
    assert [notes.draft(library, each.name).tree.main_line() for each in (same, other)] == [["e2e4", "c7c5"], ["d2d4"]]


def test_only_the_latest_drafts_stay(library, monkeypatch):
    monkeypatch.setattr(notes, "MOST_DRAFTS", 2)
    oldest, *rest = (notes.save_draft(library, tree("1. e4 *")) for _ in range(3))
    assert notes.drafts(library) == rest[::-1]
    with pytest.raises(NotFoundError):
        notes.draft(library, oldest.name)


def test_what_is_kept_is_a_game_only_if_it_was_played(library):
    played = tree(GAME)
    draft = notes.save_draft(library, played)
    row = notes.keep(library, played, draft.name, draft.revision)
    assert (row.kind, row.white, notes.drafts(library)) == ("game", "Ana", [])
    row = notes.keep(library, replace(played, nodes=tree("1. e4 c5 *").nodes))
    assert (row.kind, row.white, row.result, row.event) == ("analysis", "?", "*", "Analysis of Ana \u2013 Bo")
    assert notes.keep(library, tree("k7/8/2K5/8/8/8/8/7R w")).plies == 0
    with pytest.raises(KibitzError, match="nothing to keep"):
        notes.keep(library, tree(chess.STARTING_FEN))
    assert games.count(library) == 3


def test_notes_are_saved_on_a_game_but_its_moves_stay(library):
    row = notes.keep(library, tree(GAME))
    noted = tree(GAME.replace("e5", "e5 {Solid} (1... c5)"))
    revision = notes.save_tree(library, row.id, noted, row.revision)
    assert notes.stored_tree(library, row.id).tree == noted
    with pytest.raises(ConflictError):
        notes.save_tree(library, row.id, tree(GAME), row.revision)
    with pytest.raises(MainLineError):
        notes.save_tree(library, row.id, tree(GAME.replace("e5", "c5")), revision)
