"""Weight files: safetensors, labelled with what they hold and the version of its layout."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from kibitz.errors import FormatError
from kibitz.files import replacing

Tensors = dict[str, NDArray[Any]]
SHIPPED = Path(__file__).parent.parent / "weights"


def save_weights(path: Path, kind: str, version: int, tensors: Tensors, notes: Mapping[str, str] | None = None) -> None:
    """Write `tensors` atomically. `notes` record such things as the data and the recipe."""
    with replacing(path) as draft:
        draft.write_bytes(save(tensors, {**(notes or {}), "kind": kind, "version": str(version)}))


def load_weights(path: Path, kind: str, version: int) -> tuple[Tensors, dict[str, str]]:
    """Return the tensors and notes of a file of this `kind`, no newer than `version`. Raises FormatError."""
    try:
        with safe_open(path, "numpy") as file:
            notes: dict[str, str] = file.metadata() or {}
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
    except FileNotFoundError:
        raise FormatError(f"{path}: no such file") from None
    except (OSError, SafetensorError, TypeError) as error:
        raise FormatError(f"{path} is not a Kibitz {kind} file: {error}") from None
    if notes.get("kind") != kind or not notes.get("version", "").isdecimal():
        raise FormatError(f"{path} is not a Kibitz {kind} file (it holds: {notes.get('kind', 'something else')})")
    if int(notes["version"]) > version:
        raise FormatError(f"{path} has format version {notes['version']}, and needs a newer Kibitz")
    return tensors, notes
