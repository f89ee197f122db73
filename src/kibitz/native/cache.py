"""Compiled code on disk."""

import hashlib
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from kibitz.files import cache_home, replacing
from kibitz.native import machine

DAY = 24 * 60 * 60
KEPT_DAYS, KEPT_DAYS_OF_OTHERS = 180, 14
"""How long a file stays unused before it is pruned: in this compiler's folder, and in those of other versions."""
_COMPILER = "bits", "frontend", "kernels", "layout", "machine", "memory", "references"


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


@cache
def _folder_name() -> str:
    sources = [Path(__file__).with_name(f"{name}.py").read_bytes() for name in _COMPILER]
    toolchain = sys.version, version("numba"), version("llvmlite"), version("numpy")
    return digest((sources, toolchain, machine.IDENTITY))


def cache_folder() -> Path:
    """One folder for each processor, toolchain and version of this package's compiler."""
    return cache_home() / _folder_name()


def cached(name: str, make: Callable[[], bytes]) -> bytes:
    """The bytes stored under `name`, made anew if they are missing or damaged."""
    path = cache_folder() / name
    with suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[32:]).digest() == stored[:32]:
            with suppress(OSError):  # many disks keep no time of access
                if time.time() - path.stat().st_mtime > DAY:
                    path.touch()
            return stored[32:]
    content = make()
    with suppress(OSError), replacing(path) as draft:  # with nowhere to write, every start compiles
        draft.write_bytes(hashlib.sha256(content).digest() + content)
    _prune(path.parent)
    return content


@cache
def _prune(current: Path) -> None:
    """Once in a process that makes the cache grow. Only what the compiler wrote is removed."""
    for folder in current.parent.glob("[0-9a-f]" * 16):
        oldest = time.time() - DAY * (KEPT_DAYS if folder == current else KEPT_DAYS_OF_OTHERS)
        with suppress(OSError):  # another process may be pruning too
            for path in (*folder.glob("*.o"), *folder.glob("*.ll"), *folder.glob(".draft-*")):
                if max((status := path.stat()).st_mtime, status.st_atime) < oldest:
                    path.unlink()
            if folder != current:
                folder.rmdir()
