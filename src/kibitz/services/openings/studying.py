"""Looking at a repertoire: its gaps, one position of it, what to add, and its traps."""

from dataclasses import dataclass

import chess
import chess.pgn

from kibitz.coach.openings.chapters import nodes_of, title_of, words_of
from kibitz.coach.openings.gaps import Gap
from kibitz.coach.openings.places import Place, key_after, numbered, place_of
from kibitz.coach.openings.repertoire import Edge, Node
from kibitz.coach.openings.suggestions import Suggestion, Trap, suggest, traps_of
from kibitz.errors import PositionError
from kibitz.library import positions
from kibitz.library.filters import Colour, Filter
from kibitz.services.openings.basis import judge_of, opponents_of, owner_of, repertoire_of
from kibitz.services.progress import Progress
from kibitz.services.workshop import Workshop

COVERED_MOVES = 12
_LIKELY, _CHOICES, _HABITS = 0.01, 20, 2
_GLYPHS = {1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!"}


@dataclass(frozen=True)
class ChapterEntry:
    title: str
    moves: int
    place: Place
    """Where its first variation branches off."""


@dataclass(frozen=True)
class OpenChoice:
    place: Place
    moves: list[str]


@dataclass(frozen=True, kw_only=True)
class RepertoireSummary:
    rating: int
    moves: int
    chapters: list[ChapterEntry]
    coverage: list[float]
    """The share of games in which the first own move is prepared, the first two, and so on."""
    gaps: list[Gap]
    choices: list[OpenChoice]
    """The likeliest of them."""
    choice_count: int


@dataclass(frozen=True, kw_only=True)
class RepertoireMove:
    san: str
    uci: str
    glyph: str = ""
    comment: str = ""
    is_listed: bool = False
    is_aside: bool = False
    is_answered: bool = False
    """For a reply: whether there is a prepared move after it, perhaps by transposition."""
    peers: float


@dataclass(frozen=True)
class DrawnArrow:
    start: str
    end: str
    colour: str


@dataclass(frozen=True, kw_only=True)
class RepertoirePosition:
    place: Place
    rating: int
    unsaved: int
    """How many of the moves that lead here are not in the repertoire."""
    moves: list[RepertoireMove]
    comment: str | None
    """On the last move, if the repertoire has it."""
    notes: list[str]
    """Other comments on this position: a chapter's opening words, and those of other orders of moves."""
    arrows: list[DrawnArrow]


@dataclass(frozen=True)
class SetTrap:
    trap: Trap
    share: float
    """Of all games."""


def _branching(chapter: chess.pgn.GameNode) -> Place:
    while len(chapter.variations) == 1 and chapter.variations[0].move:
        chapter = chapter.variations[0]
    return place_of(chapter.board())


def find_gaps(
    shop: Workshop, colour: Colour, most: int, rating: int | None = None, deepest: int | None = None
) -> tuple[list[Gap], list[float], int]:
    """With the coverage, move by move, and the rating that both are for."""
    with opponents_of(shop, colour, rating) as peers:
        flow = peers.through(repertoire_of(shop, colour))
    coverage = [flow.coverage(move + 1) for move in range(max(COVERED_MOVES, deepest or 0))]
    return flow.gaps(most, deepest), coverage, peers.rating


def open_choices(shop: Workshop, colour: Colour) -> list[OpenChoice]:
    """The earliest first."""
    repertoire = repertoire_of(shop, colour)
    boards = ((repertoire.boards[node.key], node) for node in repertoire.choices()[:_CHOICES])
    return [OpenChoice(place_of(board), [numbered(board, edge.move) for edge in node.lines]) for board, node in boards]


def summary_of(shop: Workshop, colour: Colour, most: int, rating: int | None, deepest: int | None) -> RepertoireSummary:
    repertoire = repertoire_of(shop, colour)
    gaps, coverage, rating = find_gaps(shop, colour, most, rating, deepest)
    return RepertoireSummary(
        rating=rating,
        moves=repertoire.size,
        chapters=[
            ChapterEntry(title_of(chapter.headers), sum(1 for _ in nodes_of(chapter)), _branching(chapter))
            for chapter in repertoire.chapters
        ],
        coverage=coverage,
        gaps=gaps,
        choices=open_choices(shop, colour),
        choice_count=len(repertoire.choices()),
    )


def _notes(node: Node, arrival: Edge | None) -> list[str]:
    own = arrival.sites if arrival else []
    texts = [site.comments for site in node.sites if site not in own] + [site.starting_comments for site in own]
    return [words for words in dict.fromkeys(map(words_of, texts)) if words]


def position_in(shop: Workshop, colour: Colour, board: chess.Board, rating: int | None = None) -> RepertoirePosition:
    """The repertoire's moves and, where the opponent is to move, the other replies that peers play."""
    repertoire, replay, arrival, unsaved = repertoire_of(shop, colour), board.root(), None, 0
    for move in board.move_stack:
        arrival = before.edges.get(move) if (before := repertoire.at(replay)) else None
        unsaved += arrival is None
        replay.push(move)
    node = repertoire.at(board) or Node(0, board.turn == repertoire.colour)
    with opponents_of(shop, colour, rating) as peers:
        shares = peers(board)
    counted, moves = [edge.move for edge in node.lines], []
    for move in dict.fromkeys([*counted, *node.edges] if node.is_own else shares):
        edge, to = node.edges.get(move), repertoire.nodes.get(key_after(replay, move))
        if edge or shares[move] >= _LIKELY:
            moves.append(
                RepertoireMove(
                    san=replay.san(move),
                    uci=move.uci(),
                    glyph=next((_GLYPHS[nag] for nag in sorted(edge.glyphs) if nag in _GLYPHS), "") if edge else "",
                    comment=edge.comment if edge else "",
                    is_listed=bool(edge),
                    is_aside=bool(edge) and move not in counted,
                    is_answered=bool(to and to.edges),
                    peers=shares[move],
                )
            )
    drawn = (arrow for site in node.sites for arrow in site.arrows())
    return RepertoirePosition(
        place=place_of(board),
        rating=peers.rating,
        unsaved=unsaved,
        moves=moves,
        comment=arrival.comment if arrival else None,
        notes=_notes(node, arrival),
        arrows=[DrawnArrow(chess.square_name(each.tail), chess.square_name(each.head), each.color) for each in drawn],
    )


def suggestions_for(shop: Workshop, colour: Colour, board: chess.Board, rating: int | None = None) -> list[Suggestion]:
    if board.turn != (colour == "white") or not any(board.legal_moves):
        raise PositionError(f"{colour.title()} has no move to choose in this position")
    with shop.library() as library:
        owner = owner_of(library)
        played = positions.continuations(library, board, Filter(person=owner.id, colour=colour)) if owner else []
    habits = [each.move for each in played[:_HABITS] if each.move]
    with opponents_of(shop, colour, rating) as peers, judge_of(shop) as judge:
        return suggest(board, repertoire_of(shop, colour), judge, peers, habits)


def find_traps(shop: Workshop, colour: Colour, progress: Progress, rating: int | None = None) -> list[SetTrap]:
    with opponents_of(shop, colour, rating) as peers, judge_of(shop) as judge:
        flow = peers.through(repertoire_of(shop, colour))
        return [SetTrap(*each) for each in traps_of(flow, judge, peers, progress.show)]
