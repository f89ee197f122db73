"""The user, pupils and opponents: their ratings, names, accounts and profiles."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import Field

from kibitz.apps.web.common import Model, Number, Shop, Text, Words
from kibitz.library import people, profiles
from kibitz.library.people import Person
from kibitz.services.jobs import Job, Outcome
from kibitz.services.opponents import profile_key
from kibitz.services.people import introduce, rate
from kibitz.services.personalising import make_profile
from kibitz.services.progress import Progress

router = APIRouter()
Id = Annotated[int, Field(ge=1, lt=2**62)]


class Me(Model):
    person: Person | None
    """None until the first visit has asked, or a game has been played."""


class PersonDetails(Model):
    name: Text
    rating: int | None = None
    """Zero is that of their latest game, and None leaves it as it is."""
    pool: Literal["lichess.org", "chess.com", "fide"] | None = None


class OtherPerson(Model):
    person: Id


class OneName(Model):
    name: Text


class SiteAccount(Model):
    site: Literal["lichess", "chess.com"]
    user: Annotated[str, Field(pattern=r"^[\w-]{1,60}$")]


class ProfileOf(Model):
    opponent: str | None
    """The key of the opponent who plays like them, once there is one."""


@router.get("/me")
def me(shop: Shop) -> Me:
    with shop.library() as library:
        return Me(person=people.user(library))


@router.put("/me")
def set_me(shop: Shop, details: PersonDetails) -> Person:
    with shop.library() as library:
        return introduce(library, details.name.strip() or people.ANONYMOUS, details.rating, details.pool)


@router.get("/people")
def search_people(shop: Shop, words: Words = "") -> list[Person]:
    with shop.library() as library:
        return people.search(library, words)


@router.post("/people")
def add_person(shop: Shop, given: OneName) -> Person:
    with shop.library() as library:
        return people.ensure(library, given.name)


@router.post("/people/split")
def split_name(shop: Shop, given: OneName) -> Person:
    with shop.library() as library:
        return people.split(library, given.name)


@router.get("/people/{id}")
def person(shop: Shop, id: Number) -> Person:
    with shop.library() as library:
        return people.get(library, id)


@router.put("/people/{id}")
def update_person(shop: Shop, id: Number, details: PersonDetails) -> Person:
    with shop.library() as library, library.writing():
        people.update(library, id, name=details.name)
        return rate(library, id, details.rating, details.pool)


@router.post("/people/{id}/merge")
def merge_people(shop: Shop, id: Number, other: OtherPerson) -> Person:
    with shop.library() as library:
        return people.merge(library, id, other.person)


@router.post("/people/{id}/accounts")
def add_account(shop: Shop, id: Number, account: SiteAccount) -> Person:
    with shop.library() as library:
        return people.add_account(library, id, account.site, account.user)


@router.get("/people/{id}/profile")
def profile(shop: Shop, id: Number) -> ProfileOf:
    with shop.library() as library:
        path = profiles.find(library, people.get(library, id))
    return ProfileOf(opponent=profile_key(path) if path else None)


@router.post("/profiles")
def start_profile(shop: Shop, whose: OtherPerson) -> Job:
    def work(progress: Progress) -> Outcome:
        fitted = make_profile(shop, whose.person, progress)
        text, gain = f"You can now play against “Like {fitted.profile.name}”.", fitted.gains.get("all moves")
        if gain and gain.is_clear:
            text += f" It guesses {gain.after:.0%} of their moves, and their rating alone {gain.before:.0%}."
        return Outcome(text, f"/play?like={whose.person}")

    title = f"Learning how {person(shop, whose.person).name} plays"
    return shop.jobs.start(title, work, key=f"profile {whose.person}")
