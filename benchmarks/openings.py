"""The explorer's counts and speed, how well gaps and briefings foretell later games, and a large repertoire's speed.

PLAYERS are files of one account each, oldest game first, and named after it.
"""

import heapq
import itertools
import math
import os
import random
import statistics
import time
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import chess
import chess.pgn
import numpy as np
import typer
from measuring import KIBITZ, run, share

from kibitz.coach.openings import building
from kibitz.coach.openings.gaps import follow
from kibitz.coach.openings.habits import MET_GAMES, Habits, Played
from kibitz.coach.openings.peers import Peers
from kibitz.coach.openings.places import after
from kibitz.coach.openings.repertoire import Repertoire
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.ratings import within_range
from kibitz.formats.time_control import pool_of, time_control_of
from kibitz.library import adding, people
from kibitz.library.filters import COLOURS, Filter
from kibitz.library.positions import key_of
from kibitz.models.human.model import HumanModel, Setting
from kibitz.services.openings.explorer import explore
from kibitz.services.workshop import Workshop

app = typer.Typer()
BANDS = 0.03, 0.01, 0.003, 0.001, 0.0003, 0
TOP = 10


def name_of(file):
    return file.name.partition(".")[0]


def games_with(file, colour):
    side = "White" if colour else "Black"
    found = (game for game in read_games(file) if len(game.codes) and "FEN" not in game.tags)
    return [game.detached() for game in found if game.tags.get(side) == name_of(file)]


def habits_in(games, colour):
    return Habits(
        colour, [Played(game.number, game.codes, None, 0, game.rating(not colour)) for game in reversed(games)]
    )


def peers_after(games, colour, model):
    """As the app would have them on the day of the last of these games."""
    controls = Counter(time_control_of(game.tags) for game in games[-50:])
    rating, pool = within_range(games[-1].rating(colour)), pool_of(games[-1].tags)
    return Peers(model, Setting(rating=rating, pool=pool, time_control=controls.most_common(1)[0][0]))


def splits(players, later):
    for file, colour in itertools.product(players, chess.COLORS):
        games = games_with(file, colour)
        cut = round(len(games) * (1 - later))
        yield f"{name_of(file)} {chess.COLOR_NAMES[colour]}", colour, games[:cut], games[cut:]


@app.command()
def counts(players: list[Path], positions: int = 150):
    """Against python-chess, in each player's commonest positions, in repeated ones and in random ones."""
    for file in players:
        with TemporaryDirectory() as home, Workshop(Path(home)) as shop:
            with shop.library() as library:
                adding.add_all(library, read_games(file), adding.Imported())
                person = people.choose(library, name_of(file)).id
            for colour in COLOURS:
                tally, repeated = defaultdict(Counter), set()
                for game in games_with(file, colour == "white"):
                    won, lost = ("1-0", "0-1") if colour == "white" else ("0-1", "1-0")
                    result = {won: "wins", lost: "losses", "1/2-1/2": "draws"}.get(game.result)
                    board, seen = chess.Board(), set()
                    for move in (*game.moves, None):
                        if (epd := board.epd()) in seen:
                            repeated.add(epd)
                        else:
                            seen.add(epd)
                            tally[epd]["games"] += 1
                            tally[epd].update((move.uci(), field) for field in ("games", result) if move and field)
                        if move:
                            board.push(move)
                common = sorted(tally, key=lambda epd: -tally[epd]["games"])[:positions]
                others = [*sorted(repeated)[: positions // 3], *random.Random(1).sample(list(tally), positions // 3)]
                wrong = 0
                for epd in (asked := {*common, *others}):
                    found = explore(shop, chess.Board(epd), Filter(person=person, colour=colour))
                    fields = itertools.product(found.moves, ("games", "wins", "draws", "losses"))
                    ours = Counter(
                        {(move.uci, field): getattr(move, field) for move, field in fields}, games=found.games
                    )
                    wrong += ours != tally[epd]
                print(f"{name_of(file)} {colour}: {wrong} of {len(asked)} positions differ")


@app.command()
def explorer(files: list[Path], games: int = 100_000):
    """A whole answer, with the human model's shares, as the page asks for it."""
    with TemporaryDirectory() as home, Workshop(Path(home)) as shop:
        with shop.library() as library:
            every = itertools.chain.from_iterable(map(read_games, files))
            adding.add_all(library, itertools.islice(every, games), tally := adding.Imported())
            busiest = people.choose(library, None)
        filters = {
            "the library": Filter(),
            "its blitz": Filter(speed="blitz"),
            f"one player's {busiest.games:,} games": Filter(person=busiest.id, colour="white"),
        }
        explore(shop, chess.Board(), Filter())
        for title, wanted in filters.items():
            board, times = chess.Board(), []
            for san in ["e4", "e5", "Nf3", "Nc6", "Bc4", "Bc5", "c3", "Nf6", "d4", "exd4", "cxd4", "Bb4+"]:
                started = time.perf_counter()
                explore(shop, board, wanted)
                times.append(1000 * (time.perf_counter() - started))
                board.push_san(san)
            print(
                f"{tally.added:,} games, {title}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms"
            )


def leavings(repertoire, games):
    """The games that left at each gap: as counted, and as a share had the player always kept to the repertoire.

    Where the player strays, the weight of those games passes to the others in that position. Just dropping them would
    favour the shallow gaps, before which there is less chance to stray.
    """
    counted, weights = Counter(), Counter()
    walking = [(chess.Board(), game.moves, 1 / len(games)) for game in games]
    while walking:
        groups, ply = defaultdict(list), walking[0][0].ply()
        for each in walking:
            groups[key_of(each[0])].append(each)
        walking = []
        for key, group in groups.items():
            node, weight = repertoire.nodes.get(key), sum(each[2] for each in group)
            if group[0][0].turn == repertoire.colour and not (node and node.edges):
                counted[key], weights[key] = counted[key] + len(group), weights[key] + weight
                continue
            kept = [each for each in group if ply < len(each[1]) and (not node.is_own or each[1][ply] in node.edges)]
            for board, moves, own in kept:
                board.push(moves[ply])
                walking.append((board, moves, own * weight / sum(each[2] for each in kept)))
    return counted, weights


@app.command()
def gaps(players: list[Path], later: float = 0.3, depth: int = 6, model_alone: bool = False):
    """Repertoires to move `depth` from each player's earlier games, against their later games."""
    model, bands, caught, covered, total = HumanModel(), defaultdict(Counter), Counter(), Counter(), 0
    for title, colour, earlier, rest in splits(players, later):
        repertoire, habits = Repertoire(colour), habits_in(earlier, colour)
        building.build(repertoire, habits, building.usual_least(len(earlier)), depth)
        peers = peers_after(earlier, colour, model)
        met = (game for game in habits.games[:MET_GAMES] if game.is_against(peers.setting.rating) and not model_alone)
        flow = follow(repertoire, Habits(colour, met).forecast(peers))
        counted, weights = leavings(repertoire, rest)
        lost = 1 - weights.total()  # where no game at all kept to the repertoire
        for key in {*flow.unanswered, *weights}:
            band = bands[next(least for least in BANDS if flow.share(key) >= least)]
            band.update(gaps=1, games=counted[key])
            band.update(predicted=flow.share(key) * len(rest), seen=weights[key] / (1 - lost) * len(rest))
        plies = {key: stream.board().ply() for key, stream in flow.unanswered.items()}
        likeliest = sorted(plies, key=flow.share, reverse=True)
        by_depth = sorted(likeliest, key=plies.get)
        # Gaps of one depth tie, so "depth alone" is the mean over every order of them.
        ties = {
            ply: statistics.fmean(counted[key] for key in same) for ply, same in itertools.groupby(by_depth, plies.get)
        }
        own = {
            "likeliest": sum(counted[key] for key in likeliest[:TOP]),
            "shallowest": sum(ties[plies[key]] for key in by_depth[:TOP]),
            "shallowest, ties to the likelier": sum(counted[key] for key in by_depth[:TOP]),
        }
        caught.update(own)
        total += len(rest)
        for move in range(2, depth + 1):
            left = sum(weight for key, weight in weights.items() if plies.get(key, math.inf) // 2 < move) / (1 - lost)
            covered.update(
                {(move, "predicted"): flow.coverage(move) * len(rest), (move, "seen"): (1 - left) * len(rest)}
            )
        print(
            f"{title}: {repertoire.size} moves, {len(rest)} later games;",
            {name: round(n, 1) for name, n in own.items()},
        )
    for name, games in caught.items():
        print(f"the {TOP} {name}: {share(round(games), total)}")
    for least in BANDS:
        if band := bands[least]:
            seen = band["seen"] / total
            error = 1.96 * seen / math.sqrt(max(band["games"], 1))
            print(
                f"gaps from {least:.2%}: {band['gaps']:,}, predicted {band['predicted'] / total:.1%} of games, "
                f"seen {seen:.1%} +- {error:.1%}"
            )
    for move in range(2, depth + 1):
        print(
            f"covered to move {move}:", *(f"{kind} {covered[move, kind] / total:.1%}" for kind in ("predicted", "seen"))
        )


def foretold(forecast, games, colour, moves):
    """For each game, how many of the player's first moves were the likeliest, their log-loss, and their number."""
    rows = []
    for game in games:
        board, hits, loss, count = chess.Board(), 0, 0.0, 0
        for move in game.moves[: 2 * moves]:
            if board.turn == colour:
                shares = forecast(board)
                hits, loss, count = hits + (next(iter(shares)) == move), loss - math.log(shares[move]), count + 1
            board.push(move)
        rows.append((hits, loss, count))
    return rows


@app.command()
def briefing(players: list[Path], later: float = 0.3, games: int = 100, moves: int = 8):
    """A player's first moves in the `games` that follow the briefing, by how many games it had."""
    model, rows = HumanModel(), defaultdict(list)
    for _, colour, earlier, rest in splits(players, later):
        peers = peers_after(earlier, colour, model)
        for known in (0, 5, 20, 100, len(earlier)):
            forecast = habits_in(earlier[len(earlier) - known :], colour).forecast(peers)
            rows["all" if known == len(earlier) else known] += foretold(forecast, rest[:games], colour, moves)
    for known, each in rows.items():
        hits, loss, count = np.array(each).T
        gain = hits - np.array(rows[0])[:, 0]
        error = 1.96 * math.sqrt(len(gain)) * gain.std() / count.sum()
        print(
            f"from {known} games: top-1 {hits.sum() / count.sum():.1%} ({100 * gain.sum() / count.sum():+.1f} +- "
            f"{100 * error:.1f} points), log-loss {loss.sum() / count.sum():.3f}, of {count.sum():,.0f} moves"
        )


def large_repertoire(moves):
    """For White, with a comment on every tenth move. It has the likeliest lines, so that all of it must be searched."""
    repertoire, peers, order = Repertoire(chess.WHITE), Peers(HumanModel(), Setting()), itertools.count()
    waiting = [(-1.0, 0, chess.Board(), None)]
    while len(repertoire.nodes) <= moves:
        weight, _, board, reply = heapq.heappop(waiting)
        board = after(board, reply) if reply else board
        if not ((node := repertoire.at(board)) and node.edges) and peers(board):
            repertoire.add_line(board := after(board, next(iter(peers(board)))))
            for reply, part in peers(board).items():
                heapq.heappush(waiting, (weight * part, next(order), board, reply))
    for number, node in enumerate(list(repertoire.nodes.values())[::10]):
        node.sites[0].comments.append(f"Note {number}, on the plans of both sides.")
    return repertoire


@app.command()
def size(moves: int = 5000):
    """Whole commands, with their start."""
    repertoire = large_repertoire(moves)
    with TemporaryDirectory() as folder:
        Path(folder, "0.pgn").write_text("".join(repertoire.texts()), "utf-8")

        def command(turn, *words):
            home = {**os.environ, "KIBITZ_HOME": f"{folder}/{turn}"}
            return run(*KIBITZ, "repertoire", *words, "--colour", "white", env=home).seconds

        for turn in (0, 1):  # the first compiles what is needed
            adding_took, gaps_took = command(turn, "add", f"{folder}/{turn}.pgn"), command(turn, "gaps")
            command(turn, "export", f"{folder}/{turn + 1}.pgn")
        texts = {Path(folder, f"{turn}.pgn").read_text("utf-8") for turn in range(3)}
    print(f"{repertoire.size:,} moves: add {adding_took:.1f} s, gaps {gaps_took:.1f} s;", end=" ")
    print("export and import change nothing" if len(texts) == 1 else "EXPORT AND IMPORT DIFFER")


app()
