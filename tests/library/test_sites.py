"""Against a mock of each site's API, on loopback."""

import threading

import pytest

from kibitz.library import games, people
from kibitz.library.database import Library
from kibitz.library.people import Account
from kibitz.library.sites.connection import SiteError
from kibitz.services.progress import Progress, StoppedError
from kibitz.services.sites import fetch_games

SITES = pytest.mark.parametrize("name", ["lichess", "chess.com"])


class Listener(Progress):
    def __init__(self):
        self.warnings, self.pauses = [], []
        super().__init__(warn=self.warnings.append)

    def pause(self, seconds):
        self.pauses.append(seconds)


@pytest.fixture
def heard():
    return Listener()


@pytest.fixture
def fetch(library, site, heard):
    def run(name, user="Me", contact="me@example.org", **options):
        return fetch_games(library, name, user, heard, contact=contact, **options)

    return run


def days(library):
    return [row.moment for row in games.search(library, limit=None)]


def test_lichess_resumes_and_then_fetches_only_what_is_new(library, site, mocks, fetch):
    site.cut = 130
    with pytest.raises(SiteError, match="again"):
        fetch("lichess")
    assert (days(library)[0], len(days(library))) == ("2023-09-07", 130)
    rest = fetch("lichess")
    assert (rest.added, rest.known) == (120, 0)
    site.games += [mocks.record(250, status="started"), mocks.record(251)]
    assert fetch("lichess").added == 1
    site.games[250]["status"] = "mate"
    late = fetch("lichess")
    assert (late.added, late.known) == (1, 0)
    site.heard.clear()
    assert (fetch("lichess").known, len(site.heard)) == (0, 1)


@SITES
def test_newest_first_with_since_and_most(library, site, mocks, fetch, name):
    if name == "chess.com":
        site.months, site.games = {"2023/01": site.games[:31], "2023/02": site.games[31:59]}, []
    del site.games[59:]
    assert fetch(name, most=3).added == 3
    assert days(library) == ["2023-02-28", "2023-02-27", "2023-02-26"]
    assert fetch(name, most=2).added == 2
    assert fetch(name, since="20.02.2023").added == 4
    assert days(library)[-1] == "2023-02-20"
    assert not any("2023/01" in path for path, _ in site.heard)
    assert fetch(name).added == 50


def test_an_account_with_no_games_yet_is_asked_again(site, mocks, fetch):
    site.games = []
    assert fetch("lichess").added == 0
    site.games = [mocks.record(0)]
    assert fetch("lichess").added == 1


def test_a_429_is_waited_out_but_not_for_ever(site, fetch, heard):
    site.busy = 2
    assert fetch("lichess").added == 250
    assert heard.pauses == [60, 120]
    site.busy = 99
    with pytest.raises(SiteError, match="429"):
        fetch("chess.com")


@pytest.mark.parametrize(
    ("user", "message"), [("nobody", "no user called"), ("hidden", "token"), ("a/b", "not a user name")]
)
def test_lichess_refusals(library, fetch, user, message):
    with pytest.raises(SiteError, match=message):
        fetch("lichess", user, mine=True)
    assert people.user(library) is None


def test_chess_com_is_asked_only_for_months_that_may_have_changed(site, mocks, fetch):
    site.months["2020/01"] = [mocks.record(900), {"rules": "bughouse"}]
    with pytest.raises(SiteError, match="--contact"):
        fetch("chess.com", contact="")
    assert fetch("chess.com").added == 251
    site.heard.clear()
    assert fetch("chess.com").added == 0
    assert [status for _, status in site.heard] == [200, 304]
    site.games.append(mocks.record(250))
    assert fetch("chess.com").added == 1


@pytest.mark.parametrize("fault", [404, 410, 500, "<html>", '{"games": null}', "no pgn"])
def test_a_bad_month_is_named_and_tried_again(site, mocks, fetch, heard, fault):
    good = [mocks.record(1), mocks.record(2)]
    bad = [good[0], good[1] | {"pgn": None}] if fault == "no pgn" else fault
    site.games, site.months = [], {"2020/01": [mocks.record(0)], "2020/02": bad, "2020/03": [mocks.record(3)]}
    first = fetch("chess.com")
    (warning,) = heard.warnings
    assert (first.added, first.unread) == (2 + (fault == "no pgn"), 1)
    assert "2020/02" in warning
    assert "user" not in warning
    site.months["2020/02"] = good
    assert first.added + fetch("chess.com").added == 4


def test_a_redirect_is_followed_only_on_the_same_host(site, mocks, fetch):
    with mocks.mock_sites() as other:
        site.moved = other.address
        with pytest.raises(SiteError, match="301"):
            fetch("chess.com")
        assert not other.heard
    site.moved = site.address
    assert fetch("chess.com").added == 250


@pytest.mark.parametrize("flag", ["--lichess", "--chesscom"])
def test_variants_are_counted_in_one_line_and_aborted_games_left_out(site, mocks, command, flag):
    atomic = {"variant": "atomic", "rules": "crazyhouse", "pgn": '[Variant "Atomic"]\n\n1. e4 1-0'}
    aborted = {"status": "aborted", "pgn": '[White "Me"]\n\n*'}
    noted = mocks.record(0)["pgn"].replace("e5", "e5 {one\u2028line}")
    site.games = [mocks.record(n, **fields) for n, fields in enumerate([{"pgn": noted}, atomic, atomic, aborted])]
    (line,) = command("import", flag, "me", "--contact", "me@example.org").splitlines()
    assert line == "Added 1 game. Left out 2 variant games. The library has 1."


@SITES
def test_a_deleted_game_comes_back_only_when_all_is_fetched_again(library, site, mocks, fetch, name):
    site.games = site.games[:5]
    fetch(name)
    games.delete(library, games.search(library)[0].id)
    site.games.append(mocks.record(5))
    assert (fetch(name).added, games.count(library)) == (1, 5)
    again = fetch(name, again=True)
    assert (again.added, again.known) == (1, 5)


def test_an_account_is_the_users_only_if_they_say_so(library, fetch):
    ana = people.set_user(library, "Ana")
    fetch("lichess", most=2)
    assert people.user(library).games == 0
    fetch("lichess", "https://lichess.org/@/Me/all", most=1, mine=True)
    user = people.user(library)
    assert (user.id, user.name, user.games, user.accounts) == (ana.id, "Ana", 3, (Account("lichess", "me"),))


@pytest.mark.parametrize("is_silent", [True, False], ids=["silent", "pausing"])
def test_an_import_stops_while_it_waits_for_the_site(site, is_silent):
    progress, site.busy = Progress(), 1
    if is_silent:
        site.awake.clear()
    threading.Thread(target=lambda: (site.asked.wait(), progress.control.stop()), daemon=True).start()
    with Library() as library, pytest.raises(StoppedError):
        fetch_games(library, "lichess", "me", progress)
    assert len(site.heard) <= (0 if is_silent else 1)
