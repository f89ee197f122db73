"""Weight files: safetensors, labelled with what they hold, the version of its layout and a checksum."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from kibitz.errors import FormatError
from kibitz.files import replacing

Tensors = dict[str, NDArray[Any]]
SHIPPED = Path(__file__).parent.parent / "weights"
_CHECKSUM = "checksum"


def _checksum(tensors: Tensors, notes: Mapping[str, str]) -> str:
    """SHA-256 of the notes, and of each tensor's name, type, shape and bytes."""
    digest = hashlib.sha256(ascii(sorted(notes.items())).encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(ascii((name, tensor.dtype.name, tensor.shape)).encode())
        digest.update(tensor.reshape(-1).view(np.uint8).data)
    return digest.hexdigest()


def save_weights(path: Path, kind: str, version: int, tensors: Tensors, notes: Mapping[str, str] | None = None) -> None:
    """Write `tensors` atomically. `notes` record such things as the data and the recipe."""
    tensors = {name: np.asarray(tensor, order="C") for name, tensor in tensors.items()}
    labels = {**(notes or {}), "kind": kind, "version": str(version)}
    with replacing(path) as draft:
        draft.write_bytes(save(tensors, {**labels, _CHECKSUM: _checksum(tensors, labels)}))


def _ends_in_zeros(path: Path) -> bool:
    """What a copy or a download leaves that was cut short: all that shows in a file from before checksums."""
    content = path.read_bytes()
    data = content[8 + int.from_bytes(content[:8], "little") :]
    return len(data.rstrip(b"\0")) < 0.6 * len(data)


def load_weights(path: Path, kind: str, version: int) -> tuple[Tensors, dict[str, str]]:
    """Return the tensors and notes of a file of this `kind`, no newer than `version`. Raises FormatError."""
    try:
        with safe_open(path, "numpy") as file:
            notes: dict[str, str] = file.metadata() or {}
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
    except FileNotFoundError:
        raise FormatError(f"{path}: no such file") from None
    except (OSError, SafetensorError, TypeError, ValueError) as error:
        raise FormatError(f"{path} is damaged, or is not a Kibitz {kind} file: {error}") from None
    if notes.get("kind") != kind or not notes.get("version", "").isdecimal():
        raise FormatError(f"{path} is not a Kibitz {kind} file (it holds: {notes.get('kind', 'something else')})")
    if int(notes["version"]) > version:
        raise FormatError(f"{path} has format version {notes['version']}, and needs a newer Kibitz")
    if checksum := notes.pop(_CHECKSUM, None):
        if checksum != _checksum(tensors, notes):
            raise FormatError(f"{path} is damaged: its content does not match its checksum")
    elif not kind.endswith("checkpoint") and _ends_in_zeros(path):  # an optimiser's state begins as zeros
        raise FormatError(f"{path} is damaged: its last part is all zeros")
    return tensors, notes
