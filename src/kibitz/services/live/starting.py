"""From the user's terms to the record of a new game."""

import datetime
import random

import chess

from kibitz.arena.endings import by_rules, side
from kibitz.errors import PositionError
from kibitz.formats.fen import parse_fen
from kibitz.formats.pgn.writing import tag_text
from kibitz.formats.ratings import USUAL_RATING, within_range
from kibitz.formats.time_control import POOLS, TimeControl
from kibitz.library.people import Person
from kibitz.services.live.record import Path, Record, Terms
from kibitz.services.opponents import SPARRING_PARTNER, Opponent
from kibitz.services.positions import legal


def _board(terms: Terms, opponent: Opponent | None) -> chess.Board:
    if terms.fen.strip() or terms.moves:
        board = parse_fen(terms.fen.strip() or "start", chess960=terms.chess960)
    elif opponent and opponent.start:
        board = chess.Board(opponent.start).mirror() if terms.colour == "white" else chess.Board(opponent.start)
    else:
        board = chess.Board.from_chess960_pos(random.randrange(960)) if terms.chess960 else chess.Board()
    for uci in terms.moves:
        board.push(legal(board, uci))
    if ending := by_rules(board, claim_draws=False):
        raise PositionError(f"that position is over: {ending.reason}")
    if opponent:
        opponent.player().admit(board)
    return board


def _tags(terms: Terms, opponent: Opponent | None, user: Person) -> dict[str, str]:
    now, own, other = datetime.datetime.now(datetime.UTC), side(terms.colour == "white"), side(terms.colour != "white")
    tags = {
        "Event": "Kibitz game",
        "Site": "Kibitz",
        "Date": f"{now.astimezone():%Y.%m.%d}",
        "UTCDate": f"{now:%Y.%m.%d}",
        "UTCTime": f"{now:%H:%M:%S}",
        "TimeControl": str(TimeControl(terms.base, terms.increment)) if terms.base else "-",
        "RatingPool": user.pool or POOLS[0],
        own: tag_text(user.name),
        other: opponent.name if opponent else tag_text(terms.other_name) or "Guest",
    }
    if user.rating:
        tags[f"{own}Elo"] = str(user.rating)
    if terms.opponent == SPARRING_PARTNER:
        tags |= {other: f"Kibitz {terms.rating}", f"{other}Elo": str(terms.rating)}
    return tags


def new_record(terms: Terms, opponent: Opponent | None, user: Person) -> Record:
    """The game is the user's, under their own name and rating, whoever the opponent is. Raises KibitzError."""
    colour = random.choice(("white", "black")) if terms.colour == "random" else terms.colour
    terms = terms.model_copy(update={"colour": colour})
    board = _board(terms, opponent)
    return Record(
        terms=terms,
        path=Path(fen=board.root().fen(), chess960=board.chess960, moves=[move.uci() for move in board.move_stack]),
        tags=_tags(terms, opponent, user),
        rating=within_range(user.rating or USUAL_RATING),
        pool=user.pool or POOLS[0],
    )
