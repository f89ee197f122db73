"""Puzzles for a person: the next one, their rating, and mining their games."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from kibitz.errors import KibitzError
from kibitz.formats.counts import counted
from kibitz.formats.pgn.game import Game
from kibitz.library import cards, documents, games, people
from kibitz.library.cards import Card
from kibitz.library.database import Library
from kibitz.library.errors import NotFoundError
from kibitz.library.filters import Filter
from kibitz.library.imported import ImportedPuzzles
from kibitz.practice import kinds, puzzles, skill, topics
from kibitz.practice.labelling import puzzle_of
from kibitz.practice.oracle import Oracle
from kibitz.practice.own import mine_game
from kibitz.practice.puzzles import Origin
from kibitz.practice.skill import Skill
from kibitz.services.progress import Progress
from kibitz.services.reports import weakest_motifs
from kibitz.services.solving import Task, results_of, task_of
from kibitz.services.workshop import Workshop

MINED_GAMES = 20
_LEANED_ON = 3
_OPEN, _MINED = "open puzzle", "mined games"


@dataclass(frozen=True)
class TopicSkill:
    topic: str
    title: str
    rating: int
    puzzles: int
    is_weak: bool
    """Whether the person's games show them missing it."""


@dataclass(frozen=True)
class Standing:
    skill: Skill
    topics: list[TopicSkill]
    shipped: int
    imported: int


@dataclass(frozen=True)
class NextPuzzle:
    task: Task | None
    topic: str | None


@dataclass(frozen=True)
class Mined:
    games: int
    puzzles: int

    def __str__(self) -> str:
        return f"Found {counted(self.puzzles, 'new puzzle')} in {counted(self.games, 'game')}."


def weak_topics(library: Library, person: int) -> dict[str, float]:
    """By the report, costliest first. It is asked again only when more games have been reviewed."""
    key, reviewed = f"weak topics/{person}", games.count(library, Filter(person=person, reviewed=True))
    kept = documents.load(library, key)
    if kept and kept.value["reviewed"] == reviewed:
        return dict(kept.value["topics"])
    costs = Counter[str]()
    for motif, points in weakest_motifs(library, person):
        if topic := topics.topic_for(motif):
            costs[topic] += round(100 * points)
    weak: dict[str, float] = dict(costs.most_common(_LEANED_ON))
    documents.save(library, key, {"reviewed": reviewed, "topics": weak})
    return weak


def standing(library: Library, person: int) -> Standing:
    results, weak = results_of(library, person), weak_topics(library, person)
    general, listed = skill.overall(results, people.get(library, person).rating), []
    with ImportedPuzzles(library.home) as imported:
        for topic, theme in topics.THEMES.items():
            if theme in puzzles.shipped_themes() or imported.has(theme):
                own = skill.by_topic(results, topic, general)
                listed.append(TopicSkill(topic, topics.title(topic), own.rating, own.puzzles, topic in weak))
        return Standing(general, listed, len(puzzles.shipped()), len(imported))


def puzzle_card(
    library: Library, person: int, topic: str | None, origin: Origin | None, dice: random.Random | None = None
) -> Card | None:
    """Near the person's rating. With no topic, it leans to those that their games show them missing."""
    dice, results = dice or random.Random(), results_of(library, person)
    general = skill.overall(results, people.get(library, person).rating)
    for each in [topic] if topic else dict.fromkeys([puzzles.leaning(weak_topics(library, person), dice), None]):
        rating = skill.by_topic(results, each, general).rating if each else general.rating
        if card := puzzles.next_puzzle(library, person, rating, each, origin, dice):
            return card
    return None


def _left_open(library: Library, person: int, choice: list[str | None]) -> Card | None:
    """The last puzzle that was set, until it is tried: a reload does not change it."""
    kept = documents.load(library, _OPEN)
    card = (
        cards.find(library, person, kinds.PUZZLE, kept.value["key"])
        if kept and kept.value["choice"] == choice
        else None
    )
    return card if card and card.due is None and not card.dropped else None


def next_puzzle(library: Library, motif: str | None = None, origin: Origin | None = None) -> NextPuzzle:
    """For the user. `motif` may be any of the review's that puzzles can train. Raises KibitzError."""
    person, topic = people.ensure_user(library).id, topics.topic_for(motif) if motif else None
    if motif and not topic:
        raise KibitzError(f"there are no puzzles on {motif!r}; there are on: {', '.join(topics.THEMES)}")
    with library.writing():
        card = _left_open(library, person, [topic, origin]) or puzzle_card(library, person, topic, origin)
        documents.save(library, _OPEN, {"choice": [topic, origin], "key": card and card.key})
    return NextPuzzle(task_of(library, card) if card else None, topic)


def _mine(shop: Workshop, library: Library, game: Game, number: int | None, progress: Progress) -> int:
    person = people.ensure_user(library).id
    with shop.engine() as engine, shop.model() as model:
        finds = mine_game(Oracle(engine), game, progress.check)
        made = [puzzles.new_card(puzzle_of(model, board, find), "own", number, ply) for ply, board, find in finds]
    with library.writing():
        if number:
            games.row(library, number)  # it may have been deleted meanwhile
        new = [card for card in made if not cards.find(library, person, kinds.PUZZLE, card.key)]
        return len(set(cards.put(library, person, new)))


def mine_library(shop: Workshop, name: str | None, most: int, progress: Progress) -> Mined:
    """A player's newest games that have not been mined. The puzzles, from both sides' chances, are for the user."""
    with shop.library() as library:
        person, kept = people.choose(library, name).id, documents.load(library, _MINED)
        done, found = set(kept.value if kept else ()), 0
        numbers = [row.id for row in games.search(library, Filter(person=person), None) if row.id not in done][:most]
        for index, number in enumerate(numbers):
            progress.show(index / len(numbers), f"game {index + 1} of {len(numbers)}")
            try:
                found += _mine(shop, library, games.game(library, number), number, progress)
            except NotFoundError:
                continue
            done.add(number)
            documents.save(library, _MINED, sorted(done))
    return Mined(len(numbers), found)


def mine_games(shop: Workshop, played: Iterable[Game], progress: Progress) -> Mined:
    """Games that need not be in the library."""
    count = found = 0
    with shop.library() as library:
        for count, game in enumerate(played, 1):
            progress.show(None, f"game {count}")
            found += _mine(shop, library, game, None, progress)
    return Mined(count, found)
