"""The bytes of a file, a pipe or an upload, whether it is compressed or not."""

import bz2
import gzip
import io
import lzma
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO

from kibitz.errors import FormatError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BLOCK = 1 << 20
_DAMAGE = EOFError, zlib.error, zstd.ZstdError, zipfile.BadZipFile, gzip.BadGzipFile, lzma.LZMAError, RuntimeError

Source = Path | str | bytes
"""A file's path, `-` for standard input, or a file's content."""


def rereadable(path: Path) -> Source:
    """For a reader that goes through its input twice, which a pipe does not allow."""
    if str(path) == "-":
        return sys.stdin.buffer.read()
    return path if path.is_file() else path.read_bytes()


def _blocks(name: str, file: io.BufferedIOBase | IO[bytes]) -> Iterator[bytes]:
    """Blocks of about BLOCK bytes. What was read before any damage is still given."""
    block, read = bytearray(), getattr(file, "read1", file.read)
    try:
        while piece := read(1 << 16):
            block += piece
            if len(block) >= BLOCK:
                yield bytes(block)
                block.clear()
    except (OSError, *_DAMAGE) as error:
        yield bytes(block)
        cause = "the file is cut short" if isinstance(error, EOFError) else error
        raise FormatError(f"{name} is damaged: {cause}") from None
    yield bytes(block)


def _decompressed(file: IO[bytes], magic: bytes) -> io.BufferedIOBase | IO[bytes]:
    if magic == b"\x28\xb5\x2f\xfd" or magic[1:] == b"\x2a\x4d\x18":  # the second is a skippable frame
        return zstd.ZstdFile(file)
    if magic.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=file)
    return bz2.BZ2File(file) if magic.startswith(b"BZh") else file


def unpacked(source: Source, suffixes: tuple[str, ...], name: str = "") -> Iterator[tuple[str, Iterator[bytes]]]:
    """The name and blocks of a file or, in a zip file, of each member with one of `suffixes`. Raises FormatError."""
    is_stdin = not isinstance(source, bytes) and str(source) == "-"
    name = name or ("the text" if isinstance(source, bytes) else "standard input" if is_stdin else str(source))
    raw = io.BytesIO(source) if isinstance(source, bytes) else sys.stdin.buffer if is_stdin else Path(source).open("rb")  # noqa: SIM115
    with nullcontext() if is_stdin else raw:
        file = raw if isinstance(raw, io.BufferedReader) else io.BufferedReader(raw)  # type: ignore[type-var]
        magic = file.peek(4)[:4]
        if magic == b"PK\3\4":
            yield from _zip_members(name, file if file.seekable() else io.BytesIO(file.read()), suffixes)
        else:
            yield name, _blocks(name, _decompressed(file, magic))


def _zip_members(name: str, file: IO[bytes], suffixes: tuple[str, ...]) -> Iterator[tuple[str, Iterator[bytes]]]:
    try:
        with zipfile.ZipFile(file) as archive:
            wanted = [
                each for each in archive.namelist() if each.lower().endswith(suffixes) and "__MACOSX/" not in each
            ]
            if not wanted:
                raise FormatError(f"{name} holds no {suffixes[0]} file")
            for member in wanted:
                with archive.open(member) as stream:
                    yield f"{name}/{member}", _blocks(f"{name}/{member}", stream)
    except _DAMAGE as error:
        raise FormatError(f"{name} cannot be unpacked: {error}") from None
