"""Saving what the user annotates: on a stored game, or in a draft that is not in the list of games yet."""

import secrets
import time
from dataclasses import asdict, dataclass, replace

from kibitz.formats.openings import opening_of
from kibitz.library import adding, documents, games
from kibitz.library.database import Library
from kibitz.library.errors import LibraryError, NotFoundError
from kibitz.library.games import GameRow
from kibitz.services.trees import Node, Tree, game_of, pgn_of, title_of, tree_of

MOST_DRAFTS = 100
_DRAFTS = "drafts"


@dataclass(frozen=True)
class StoredTree:
    row: GameRow
    tree: Tree


@dataclass(frozen=True)
class DraftRow:
    name: str
    title: str
    moves: int
    """With those of the variations."""
    updated: float
    revision: int


@dataclass(frozen=True)
class Draft:
    name: str
    revision: int
    tree: Tree


def stored_tree(library: Library, number: int) -> StoredTree:
    # The revision is read first: if a save comes between, the next one from this reader is refused.
    return StoredTree(games.row(library, number), tree_of(games.game(library, number).to_game()))


def save_tree(library: Library, number: int, tree: Tree, revision: int) -> int:
    """Returns the new revision. Raises ConflictError if `revision` is stale, and MainLineError for a played game."""
    return adding.save(library, number, games.parsed(pgn_of(tree)), revision)


def drafts(library: Library) -> list[DraftRow]:
    """The latest first."""
    listed = documents.load(library, _DRAFTS)
    return [DraftRow(**each) for each in listed.value] if listed else []


def _key(name: str) -> str:
    return f"draft {name}"


def _list(library: Library, rows: list[DraftRow]) -> None:
    for old in rows[MOST_DRAFTS:]:
        documents.remove(library, _key(old.name))
    documents.save(library, _DRAFTS, [asdict(each) for each in rows[:MOST_DRAFTS]])


def draft(library: Library, name: str) -> Draft:
    if not (found := documents.load(library, _key(name))):
        raise NotFoundError("this draft is gone: it was deleted, or kept among the games")
    tree = Tree(**found.value | {"nodes": [Node(**each) for each in found.value["nodes"]]})
    return Draft(name, found.revision, tree)


def save_draft(library: Library, tree: Tree, name: str | None = None, revision: int = 0) -> DraftRow:
    """A draft that has changed since `revision`, as in another tab, stays as it is, and this becomes a new one."""
    game = game_of(tree)
    opening = opening_of(game.board(), game.mainline_moves())
    title = title_of(tree.tags) or (opening.name if opening else "From a position" if "FEN" in game.headers else "")
    with library.writing():
        rows = drafts(library)
        if name is None or not any((each.name, each.revision) == (name, revision) for each in rows):
            name = secrets.token_hex(4)
        revision = documents.save(library, _key(name), asdict(tree))
        row = DraftRow(name, title[:200] or "Analysis", max(len(tree.nodes) - 1, 0), time.time(), revision)
        _list(library, [row, *(each for each in rows if each.name != name)])
    return row


def delete_draft(library: Library, name: str) -> None:
    with library.writing():
        documents.remove(library, _key(name))
        _list(library, [each for each in drafts(library) if each.name != name])


def keep(library: Library, tree: Tree, draft_name: str | None = None, revision: int = 0) -> GameRow:
    """Store a draft among the games: as a game if its main line is the one that was played, and else as an analysis.

    An analysis that has left a game's moves loses the players' names and their result, and is titled after them.
    """
    is_played = bool(tree.played) and tree.played == tree.main_line()
    if tree.played and not is_played:
        tree = replace(tree, tags={"Event": f"Analysis of {title_of(tree.tags)}"})
    if "?" in tree.tags.get("Date", "?")[:4] and not is_played:
        tree = replace(tree, tags=tree.tags | {"Date": time.strftime("%Y.%m.%d")})
    game = games.parsed(pgn_of(tree))
    if not (len(game.codes) or "FEN" in game.tags or any(node.comments for node in tree.nodes)):
        raise LibraryError("there is nothing to keep yet: make a move, or set up a position")
    with library.writing():
        number = adding.add(library, game) if is_played else adding.add_analysis(library, game)
        if draft_name and any((each.name, each.revision) == (draft_name, revision) for each in drafts(library)):
            delete_draft(library, draft_name)
    return games.row(library, number)
