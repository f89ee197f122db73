"""What the commands about openings share."""

from dataclasses import asdict, replace
from typing import Annotated, Any

import typer

from kibitz.formats.ratings import STRONGEST, WEAKEST
from kibitz.library.filters import Filter
from kibitz.services.games import Query, filter_of, parse_colour
from kibitz.services.openings.basis import owner_of
from kibitz.services.workshop import Workshop

_COLOUR = typer.Option("--colour", "--color", metavar="white|black")
Side = Annotated[str, _COLOUR]
AnySide = Annotated[str | None, _COLOUR]
Name = Annotated[str | None, typer.Option(help="The player. By default you.")]
Speed = Annotated[str | None, typer.Option(help="Only games at this speed, such as blitz.")]
Since = Annotated[str | None, typer.Option(metavar="DATE", help="Only games from this day on.")]
Until = Annotated[str | None, typer.Option(metavar="DATE", help="Only games up to this day.")]
Peer = Annotated[
    int | None, typer.Option(min=WEAKEST, max=STRONGEST, help="Of the people to expect. By default the player's own.")
]


def filter_for(
    shop: Workshop,
    name: str | None,
    colour: str | None,
    speed: str | None,
    since: str | None,
    until: str | None,
    *,
    everyone: bool = False,
) -> Filter:
    """With no name it is for the user's games, if there are any."""
    with shop.library() as library:
        wanted = filter_of(library, Query(name=name, speed=speed, since=since, until=until))
        owner = None if name or everyone else owner_of(library)
    return replace(wanted, person=owner.id if owner else wanted.person, colour=parse_colour(colour) if colour else None)


def flat(record: Any) -> dict[str, Any]:
    """A dataclass for JSON, with the fields of the parts that only group them, such as `place`, among its own."""

    def joined(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        fields = dict(pairs)
        parts = [fields.pop(name) for name in ("place", "briefing", "departure") if name in fields]
        return {name: value for part in (*parts, fields) for name, value in part.items()}

    return asdict(record, dict_factory=joined)
