"""Cards from a reviewed game: each player's mistakes, and the won position that one of them let slip."""

from collections.abc import Iterator

import chess
import chess.pgn

from kibitz.coach.annotating import add_line
from kibitz.coach.reviewed import MoveReview, Review
from kibitz.formats.pgn.game import Game
from kibitz.formats.pgn.writing import pgn_text, tag_text
from kibitz.library import cards, games
from kibitz.library.cards import Card, NewCard
from kibitz.library.database import Library
from kibitz.practice.kinds import MISTAKE, SPOILT

WON, SLIPPED = 82, 68
"""Points of win chance."""
_KEPT_TAGS = "Site", "Date", "White", "Black"
_WINS = {chess.WHITE: "1-0", chess.BLACK: "0-1"}


def _board_at(game: Game, ply: int) -> chess.Board:
    board = game.start()
    for move in game.moves[:ply]:
        board.push(move)
    return board


def _mistakes(number: int, game: Game, review: Review) -> Iterator[NewCard]:
    tags = {name: game.tags[name] for name in _KEPT_TAGS if name in game.tags}
    for ply, move in enumerate(review.moves):
        if move.is_lesson and move.best_uci:
            is_missed_chance = any(reason.missed for reason in move.reasons[:1])
            yield NewCard(
                kind=MISTAKE,
                key=f"{number}/{ply}",
                board=_board_at(game, ply),
                answers=[move.best_uci],
                source=move.stored() | {"tags": tags},
                game=number,
                ply=ply,
                priority=cards.mistake_priority(move.avoided, move.lost, is_missed_chance),
            )


def _spoilt(number: int, game: Game, review: Review, colour: chess.Color) -> Iterator[NewCard]:
    """The last position from which a player who did not win threw a win away."""
    if game.result in ("*", _WINS[colour]):
        return
    for ply, move in reversed(list(enumerate(review.moves))):
        left = move.chance if colour else 100 - move.chance
        if move.colour == chess.COLOR_NAMES[colour] and left < SLIPPED and left + move.lost >= WON:
            other = chess.COLOR_NAMES[not colour]
            source = {
                "opponent": game.tags.get(other.title(), "?"),
                "rating": review.ratings[other],
                "played": move.label,
            }
            board = _board_at(game, ply)
            yield NewCard(
                kind=SPOILT,
                key=f"{number}/{ply}",
                board=board,
                answers=[],
                source=source,
                game=number,
                ply=ply,
                priority=number,
            )
            return


def add_mistakes(library: Library, number: int, game: Game, review: Review) -> None:
    """For both players. When a review is redone, cards that were tried keep their schedule, whatever it now says."""
    made = [*_mistakes(number, game, review)]
    made += [card for colour in chess.COLORS for card in _spoilt(number, game, review, colour)]
    with library.writing():
        row, kept = games.row(library, number), set[int]()
        for colour, person in ((chess.WHITE, row.white_person), (chess.BLACK, row.black_person)):
            if person:
                kept.update(cards.put(library, person, (card for card in made if card.board.turn == colour)))
        for card in [*cards.of_game(library, number, MISTAKE), *cards.of_game(library, number, SPOILT)]:
            if card.id not in kept and card.due is None and not card.dropped:
                cards.delete(library, card.id)


def mistake_of(card: Card) -> MoveReview:
    return MoveReview.from_stored({name: value for name, value in card.source.items() if name != "tags"})


def mistake_pgn(card: Card) -> str:
    """A game from the position, with the solution as its main line."""
    mistake, game = mistake_of(card), chess.pgn.Game()
    game.setup(card.board.copy(stack=False))
    game.headers.update({name: tag_text(value) for name, value in card.source["tags"].items()})
    game.headers["Event"] = f"Find a better move than {mistake.san}"
    add_line(game, mistake.best_line or [card.board.san(chess.Move.from_uci(card.answers[0]))])
    add_line(game, [mistake.san, *(mistake.refutation or [])])
    game.variations[-1].comments += filter(None, [mistake.explanation])
    game.variations[-1].nags.add(chess.pgn.NAG_MISTAKE)
    return pgn_text(game)
