"""What the commands that train with PyTorch share."""

import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Annotated, Protocol, TypeVar

import typer

from kibitz.apps.cli.console import err
from kibitz.apps.cli.progress import progress_bar
from kibitz.errors import CheckpointError, KibitzError, OutputError
from kibitz.files import check_output, is_stream

T = TypeVar("T")
CHECKPOINT_SECONDS = 300
Threads = Annotated[int, typer.Option(min=1, help="For PyTorch.")]


def _whole_lanes(width: int | None) -> int | None:
    if width and width % 32:
        raise typer.BadParameter("must be a multiple of 32")
    return width


Width = Annotated[int | None, typer.Option(min=32, max=512, callback=_whole_lanes, help="Filters in a layer.")]


class Run(Protocol):
    seen: int

    def train(self) -> Iterator[float]: ...

    def validate(self) -> tuple[float, float] | None: ...

    def save(self) -> None: ...

    def export(self, path: Path) -> None: ...


def check_weights_output(file: Path, force: bool, inputs: Iterable[Path | None]) -> None:
    if is_stream(file):
        raise OutputError(f"{file} is not a file: a trainer writes its weights many times")
    check_output(file, force, inputs)


def claim(file: Path, force: bool, inputs: list[Path | None]) -> Path:
    """The rule for outputs, where weights with a checkpoint beside them are a run's own. Returns the checkpoint."""
    checkpoint = Path(f"{file}.checkpoint")
    check_weights_output(file, force or checkpoint.exists(), inputs)
    check_output(checkpoint, True, inputs)
    return checkpoint


def resumed(start: Callable[[], T], force: bool, forget: Callable[[], None]) -> T:
    """Go on from the checkpoint. One of another run is refused or, with --force, forgotten."""
    try:
        return start()
    except CheckpointError:
        if not force:
            raise
    forget()
    return start()


def require_torch(threads: int) -> None:
    try:
        from kibitz.training.optimisers import use_threads
    except ImportError:
        raise KibitzError("this trainer needs PyTorch: in the clone, run pip install '.[train]'") from None
    use_threads(threads)


def follow(run: Run, positions: int, file: Path) -> None:
    """Train to the end, with progress. Every few minutes, and at the end, validate and write both files."""

    def keep() -> None:
        run.save()
        run.export(file)
        if figures := run.validate():
            err.print(f"{run.seen:,} positions: top-1 {figures[0]:.2%} and log-loss {figures[1]:.4f} on held-out games")

    kept, losses = time.monotonic(), list[float]()
    with progress_bar("Training") as show:
        for loss in run.train():
            losses = [*losses[-99:], loss]
            show(run.seen / positions, f"{run.seen:,} positions, log-loss {fmean(losses):.4f}")
            if time.monotonic() - kept > CHECKPOINT_SECONDS:
                keep()
                kept = time.monotonic()
    keep()
