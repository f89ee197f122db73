import chess
import pytest

from kibitz.errors import KibitzError
from kibitz.library import cards, documents, games, in_progress, people, profiles
from kibitz.library.database import Library
from kibitz.library.errors import ConflictError, LibraryError, NotFoundError
from kibitz.services.people import introduce, merge_names


def card(library, person, key, game=None):
    new = cards.NewCard(kind="mistake", key=key, board=chess.Board(), answers=["e2e4"], game=game)
    (number,) = cards.put(library, person.id, [new])
    cards.record(library, number, 1.0, "e2e4", True)
    return number


def test_any_of_many_players_can_be_found(library, add, pgn):
    add("".join(pgn(White=f"Pupil {number}", Black="Coach") for number in range(80)) + pgn(White="Zoë", Black="?"))
    assert [each.name for each in people.search(library, "zoe")] == ["Zoë"]
    assert people.choose(library, "pupil 79").games == 1
    assert [each.games for each in people.search(library, limit=2)] == [80, 1]
    assert "?" not in [each.name for each in people.search(library, limit=999)]


def test_whom_no_name_means(library, add, pgn):
    with pytest.raises(NotFoundError, match="import some"):
        people.choose(library, None)
    add(
        pgn(White="You", Black="Human 1500")
        + pgn(Black="Bo")
        + pgn(Black="Cy")
        + pgn(White="Di", Black="Cy", Round="2", Date="2020")
    )
    people.ensure_user(library)
    assert people.choose(library, None).name == "Ana"
    people.mark_opponent(library, people.find(library, "Ana").id)
    assert people.choose(library, None).name == "Cy"
    user = introduce(library, "bo")
    assert (people.choose(library, None), user.games) == (user, 2)
    assert [row.colour for row in games.search(library)] == [None, "black", "white", None]


def test_a_rating_is_the_latest_games_until_one_is_given(library, add, pgn):
    add(pgn(WhiteElo="1400", Date="2023") + pgn(White="Bo", Black="Ana", BlackElo="1450", Site="https://lichess.org/x"))
    add(pgn(Date="2025"))
    ratings = [introduce(library, "Ana", *given) for given in ((), (1700, "FIDE"), (), (0,))]
    assert [(each.rating, each.pool) for each in ratings] == [
        (1450, "lichess.org"),
        (1700, "fide"),
        (1700, "fide"),
        (1450, "lichess.org"),
    ]
    with pytest.raises(KibitzError, match="rating"):
        introduce(library, "Other", 9000)
    assert people.user(library).name == "Ana"


def test_merging_joins_all_that_two_names_have_and_splitting_undoes_it(library, add, pgn):
    add(pgn() + pgn("1. d4", White="ana99"))
    ana, account = people.find(library, "Ana"), introduce(library, "ana99", 1600)
    shared, own = card(library, ana, "shared"), card(library, account, "2/0", game=2)
    card(library, account, "shared")
    profiles.path_for(library, account).write_text("profile")
    merged = merge_names(library, "ana", "ANA99")
    assert (merged.id, merged.names, merged.games) == (ana.id, ("Ana", "ana99"), 2)
    assert (merged.is_user, merged.rating, profiles.find(library, merged).read_text()) == (True, 1600, "profile")
    assert [each.id for each in cards.of(library, ana.id)] == [shared, own]
    assert [each.card for each in cards.attempts(library, ana.id)] == [shared, own, shared]
    add(pgn("1. c4", White="Ana99"))
    apart = people.split(library, "ana99")
    assert (apart.games, people.user(library).games, cards.get(library, own).person) == (2, 1, apart.id)
    with pytest.raises(LibraryError, match="several names"):
        people.split(library, "ana99")


def test_a_name_that_is_taken_is_not_given_away(library, add, pgn):
    add(pgn())
    with pytest.raises(LibraryError, match="merge"):
        people.update(library, people.find(library, "Ana").id, name="BO")
    for name in ("", " ? ", "x" * 201):
        with pytest.raises(LibraryError, match="a name has"):
            people.set_user(library, name)


def test_the_people_command(command, add, pgn):
    add(pgn() + pgn("1. d4", White="ana99"))
    command("people", "--merge", "Ana", "ana99")
    command("people", "--me", "Ana", "--rating", 1500, "--pool", "lichess")
    command("people", "bo", "--rating", 900)
    listed = [(each["names"], each["is_user"], each["rating"]) for each in command("people", "--json")]
    assert listed == [(["Ana", "ana99"], True, 1500), (["Bo"], False, 900)]


def test_a_second_app_cannot_overwrite_a_game_in_progress_or_a_document(library):
    first = in_progress.begin(library, {"moves": []})
    with Library() as other:
        second = in_progress.begin(other, {"moves": ["d2d4"]})
        in_progress.save(other, first.id, {"moves": ["e2e4"]}, first.revision)
        documents.save(other, "draft", "theirs", 0)
    with pytest.raises(ConflictError):
        in_progress.save(library, first.id, {"moves": ["c2c4"]}, first.revision)
    with pytest.raises(ConflictError):
        documents.save(library, "draft", "ours", 0)
    assert [each.record["moves"] for each in in_progress.all_games(library)] == [["d2d4"], ["e2e4"]]
    assert (in_progress.all_games(library)[0].id, documents.load(library, "draft").value) == (second.id, "theirs")
