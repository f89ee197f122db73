"""How long the app's jobs take to stop: `stopping.py games.pgn NAME`, with many games of that player.

A job can stop whenever it reports its progress, and a search at any time. So reviews are stopped at several moments,
and the jobs that do not search are run whole, to find their longest silence.
"""

import argparse
import time
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from kibitz.library import people
from kibitz.library.filters import Filter
from kibitz.services.games import import_files
from kibitz.services.personalising import make_profile
from kibitz.services.progress import Progress
from kibitz.services.reviews import review_games, waiting
from kibitz.services.workshop import Workshop

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("games", type=Path)
parser.add_argument("name")
parser.add_argument("--stops", type=int, default=5)
arguments = parser.parse_args()


def longest_silence(work):
    heard = [time.perf_counter()]
    work(Progress(lambda *_: heard.append(time.perf_counter())))
    return max(later - earlier for earlier, later in pairwise([*heard, time.perf_counter()]))


def slowest_stop(shop, work):
    waits = []
    for number in range(arguments.stops):
        job = shop.jobs.start("Work", work)
        time.sleep(1 + 0.7 * number)
        started = time.perf_counter()
        shop.jobs.stop(job.id)
        assert shop.jobs.wait(job.id).state == "stopped"
        waits.append(time.perf_counter() - started)
    return max(waits)


with TemporaryDirectory() as folder, Workshop(Path(folder)) as shop:
    with shop.library() as library:
        silence = longest_silence(lambda progress: import_files(library, [arguments.games], progress))
        person = people.choose(library, arguments.name)
        batch = waiting(library, Filter(person=person.id))
    print(f"An import: {silence:.2f} s at most")
    silence = longest_silence(lambda progress: make_profile(shop, person.id, progress))
    print(f"A profile, with {person.games:,} games stored: {silence:.2f} s at most")

    def review(progress):
        review_games(shop, batch, progress)

    if arguments.stops:
        print(f"A batch of reviews: {slowest_stop(shop, review):.2f} s, the slowest of {arguments.stops} stops")
