"""What the routes share."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Annotated

from fastapi import Depends
from starlette.requests import HTTPConnection

from kibitz.apps.web.jobs import Jobs
from kibitz.apps.web.live_game import Table
from kibitz.apps.web.opponents import Opponents
from kibitz.coach.library import Library
from kibitz.coach.review import Reviewer
from kibitz.models.human.model import HumanModel

MOST_ANALYSES = 3


class Workshop:
    def __init__(self, home: Path, specs: list[str]) -> None:
        self.home, self.jobs, self.opponents = home, Jobs(), Opponents(home, specs)
        self.analyses = threading.BoundedSemaphore(MOST_ANALYSES)
        self._thinking, self._predicting = threading.Lock(), threading.Lock()
        self.table = Table(self.library, self.opponents)

    def library(self) -> Library:
        return Library(self.home / "library.sqlite")

    @cached_property
    def _reviewer(self) -> Reviewer:
        return Reviewer()

    @cached_property
    def _model(self) -> HumanModel:
        return HumanModel()

    @contextmanager
    def adviser(self) -> Iterator[Reviewer]:
        """For a short search, such as a hint. Whole reviews use their own."""
        with self._thinking:
            yield self._reviewer

    @contextmanager
    def model(self) -> Iterator[HumanModel]:
        with self._predicting:
            yield self._model


def _workshop(connection: HTTPConnection) -> Workshop:
    found: Workshop = connection.app.state.workshop
    return found


Shop = Annotated[Workshop, Depends(_workshop)]
