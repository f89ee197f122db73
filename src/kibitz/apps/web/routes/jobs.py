"""What the server is busy with, which every page shows."""

from fastapi import APIRouter, Request

from kibitz.apps.web.common import Model, Shop
from kibitz.services.jobs import Job

router = APIRouter()


class Status(Model):
    warming: str | None
    """What to tell the user until the engine is ready."""
    jobs: list[Job]


@router.get("/status")
def status(shop: Shop, request: Request) -> Status:
    return Status(warming=request.app.state.warming, jobs=shop.jobs.all())


@router.get("/jobs/{name}")
def job(shop: Shop, name: str) -> Job:
    return shop.jobs.find(name)


@router.delete("/jobs/{name}")
def stop_job(shop: Shop, name: str) -> Job:
    return shop.jobs.stop(name)
