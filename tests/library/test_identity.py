"""When two copies are one game, and what becomes of their notes."""

import chess
import pytest

from kibitz.library import adding, games, positions, reviews
from kibitz.library.errors import ConflictError, MainLineError
from kibitz.library.filters import Filter
from kibitz.services.games import Query, find_games

RUY = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5"
LONG = f"{RUY} 7. Bb3 d6 8. c3 O-O 9. h3 Nb8 10. d4 Nbd7 11. Nbd2 Bb7 12. Bc2 Re8 13. Nf1 Bf8 14. Ng3 g6 15. a4 c5"
TIMED = {"UTCDate": "2024.03.09", "UTCTime": "18:05:00"}


def check(case, library, add):
    for text in case["input"]:
        add(text)
    expected = case["expected"]
    found = find_games(library, Query(words=expected.get("query", "")))
    assert found.total == len(found.games) == expected.get("count", found.total) > 0
    for name, values in expected.get("columns", {}).items():
        assert [getattr(row, name) for row in found.games] == values
    assert all(part in "".join(games.export(library)) for part in expected.get("export_has", []))


def test_library_cases(library_case, library, add):
    check(library_case, library, add)


def test_opening_cases(opening_case, library, add):
    check(opening_case, library, add)


@pytest.mark.parametrize(
    ("moves", "first", "second"),
    [
        ("1. e4 e5", {}, {"White": "ANA", "Event": "Club", "Round": "3"}),
        ("1. e4 e5", {"White": "Pérez, Ana"}, {"White": "Ana Perez"}),
        (RUY, {"White": "Pérez, Ana"}, {"White": "Perez,A."}),
        (RUY, TIMED, {"Date": "09.03.2024"}),
        (RUY, TIMED | {"Date": "2024.03.08"}, {"Date": "2024.03.08"}),
        (RUY, {}, {"Date": "2024.??.??"}),
        (RUY, {}, {"result": "*"}),
        (RUY, {}, {"FEN": chess.STARTING_FEN}),
        (LONG, {}, {"Date": "????.??.??"}),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_one_game_from_two_sources(library, add, pgn, moves, first, second, order):
    first, second = [first, second][::order]
    assert (add(pgn(moves, **first)), add(pgn(moves, **second))) == ((1, 0), (0, 1))
    (row,) = games.search(library)
    assert (row.result, row.moment[:9]) == ("1-0", "2024-03-0")


@pytest.mark.parametrize(
    ("moves", "first", "second"),
    [
        (RUY, TIMED, TIMED | {"UTCTime": "18:25:00"}),
        (LONG, {"Round": "1"}, {"Round": "2"}),
        (LONG, {}, {"Date": "2024.03.10"}),
        (RUY, {}, {"Date": ""}),
        (RUY, {}, {"result": "0-1"}),
        (LONG, {}, {"White": "Bo", "Black": "Ana"}),
        (LONG, {"White": "Pérez, Ana"}, {"White": "Pérez, Luis"}),
        (LONG, {"White": "knight_1"}, {"White": "knight_12"}),
        (RUY, {"result": "*", "ChapterName": "One"}, {"result": "*", "ChapterName": "Two"}),
        ("", {"Event": "Exercise 1"}, {"Event": "Exercise 2"}),
    ],
)
def test_two_games_with_the_same_moves(add, pgn, moves, first, second):
    both = pgn(moves, **first) + pgn(moves, **second)
    assert (add(both), add(both)) == ((2, 0), (0, 2))


def test_an_annotated_copy_adds_its_notes_once(library, add, pgn):
    add(pgn("1. e4 {[%clk 0:05:00]} e5 $6 {Mine.} 2. Nf3"))
    reviews.keep(library, 1, {"kept": True}, 2, {"white": 90, "black": 80})
    copy = pgn(
        "{Intro} 1. e4 $1 {[%clk 0:05:00] Best.} e5 $2 $14 ({Or} 1... c5 2. c3 (2. Nf3)) 2. Nf3", WhiteElo="1600"
    )
    for gained in (1, 0):
        adding.add_all(library, [games.parsed(copy)], tally := adding.Imported())
        assert (tally.added, tally.known, tally.annotated) == (0, 1, gained)
    tree = games.game(library, 1).to_game()
    first, (reply, sicilian) = tree.next(), tree.next().variations
    assert (tree.comments, first.comments, first.nags) == (["Intro"], ["[%clk 0:05:00]", "Best."], {1})
    assert (reply.comments, reply.nags) == (["Mine."], {6, 14})
    assert (sicilian.starting_comments, [each.san() for each in sicilian.variations]) == (["Or"], ["c3", "Nf3"])
    assert (games.row(library, 1).white_rating, reviews.get(library, 1).data) == (1600, {"kept": True})


def test_a_plainer_copy_changes_nothing(library, add, pgn):
    add(noted := pgn("1. e4   {Mine.}\ne5"))
    add(pgn("1. e4 e5") + pgn("1. e4 {Mine.} e5"))
    assert (games.text(library, 1), games.row(library, 1).revision) == (noted.strip(), 1)


def save_notes(library, number, text, revision):
    return adding.save(library, number, games.parsed(text), revision)


def test_a_second_window_cannot_overwrite_notes(library, add, pgn):
    add(pgn())
    assert save_notes(library, 1, pgn("1. e4 {First tab} e5 (1... c5)"), 1) == 2
    with pytest.raises(ConflictError):
        save_notes(library, 1, pgn("1. e4 {Second tab} e5"), 1)
    with pytest.raises(MainLineError):
        save_notes(library, 1, pgn("1. e4 c5 (1... e5)"), 2)
    assert add(pgn()) == (0, 1)
    assert "First tab" in "".join(games.export(library))


def test_an_analysis_is_nobodys_game_and_may_change(library, add, pgn):
    number = adding.add_analysis(library, games.parsed(pgn()))
    assert add(pgn()) == (1, 0)
    reviews.keep(library, number, {}, 2, {"white": None, "black": None})
    save_notes(library, number, pgn("1. d4 d5", Event="Study"), 1)
    after = chess.Board()
    after.push_san("d4")
    assert reviews.get(library, number) is None
    assert [row.id for row in games.search(library, Filter(board=after, words="study"))] == [number]
    assert find_games(library, Query(name="ana")).total == 1
    assert [each.games for each in positions.continuations(library, chess.Board())] == [1]


def test_notes_are_taken_from_a_copy_on_one_line(library, add, pgn):
    add(pgn())
    add(pgn("1. e4 {Best by test [%clk 0:05:00]} e5").replace("\n", " "))
    assert games.game(library, 1).to_game().next().comments == ["[%clk 0:05:00] Best by test"]
