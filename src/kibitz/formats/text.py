"""Files of text as people have them: compressed or not, and in the encodings that chess programs write."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

import chardet
import zstandard

from kibitz.errors import FormatError

BLOCK = 1 << 20
_WIDE = ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
# A few names are too little to tell Latin code pages apart, so the one that PGN prescribes stands for all of them.
_NARROW = ["utf-8", "utf-8-sig", "cp1252", "cp1251"]
_CYRILLIC_WORD = re.compile(rb"[\xc0-\xff]{3}")  # a lone accent, as in Maróczy, is no reason to think of Russian
_DAMAGE = EOFError, zlib.error, zstandard.ZstdError, zipfile.BadZipFile, gzip.BadGzipFile, lzma.LZMAError, RuntimeError

Source = Path | str | bytes
"""A file's path, `-` for standard input, or a file's content."""


def _encoding(raw: bytes, encodings: list[str]) -> str:
    return chardet.detect(raw, include_encodings=encodings, compat_names=False)["encoding"] or "utf-8"


def decode(raw: bytes) -> str:
    """Only the words that are not ASCII say anything of the encoding; moves and tags would drown them."""
    words = (word for word in re.findall(rb"[\w\x80-\xff]+", raw) if not word.isascii())
    encodings = _NARROW if _CYRILLIC_WORD.search(raw) else _NARROW[:-1]
    return raw.decode("ascii" if raw.isascii() else _encoding(b" ".join(words), encodings), "replace")


def _zstandard_blocks(file: IO[bytes]) -> Iterator[bytes]:
    """The library's own reader ends in silence where a file is cut short."""
    frame = zstandard.ZstdDecompressor().decompressobj()
    while data := file.read(1 << 12):
        while data:
            frame = zstandard.ZstdDecompressor().decompressobj() if frame.eof else frame
            yield frame.decompress(data)
            data = frame.unused_data
    if not frame.eof:
        raise EOFError("the file is cut short")


def _blocks(name: str, pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Pieces gathered into blocks of about BLOCK bytes. What was read before any damage is still given."""
    block = bytearray()
    try:
        for piece in pieces:
            block += piece
            if len(block) >= BLOCK:
                yield bytes(block)
                block.clear()
    except (OSError, *_DAMAGE) as error:
        yield bytes(block)
        raise FormatError(f"{name} is damaged: {error}") from None
    yield bytes(block)


def _narrowed(name: str, pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Blocks in which ASCII is itself: UTF-16 and UTF-32 become UTF-8."""
    blocks = _blocks(name, pieces)
    first = next(blocks)
    encoding, whole = _encoding(first[:256], _NARROW + _WIDE), chain([first], blocks)
    return map(str.encode, codecs.iterdecode(whole, encoding, "replace")) if encoding in _WIDE else whole


def _pieces(file: io.BufferedIOBase | IO[bytes]) -> Iterator[bytes]:
    return iter(partial(getattr(file, "read1", file.read), 1 << 16), b"")


def members(source: Source, suffixes: tuple[str, ...], name: str = "") -> Iterator[tuple[str, Iterator[bytes]]]:
    """The name and blocks of a file or, in a zip file, of each member with one of `suffixes`. Raises FormatError."""
    is_stdin = not isinstance(source, bytes) and str(source) == "-"
    name = name or ("the text" if isinstance(source, bytes) else "standard input" if is_stdin else str(source))
    raw = io.BytesIO(source) if isinstance(source, bytes) else sys.stdin.buffer if is_stdin else Path(source).open("rb")  # noqa: SIM115
    with nullcontext() if is_stdin else raw:
        file = raw if isinstance(raw, io.BufferedReader) else io.BufferedReader(raw)  # type: ignore[type-var]
        magic = file.peek(4)[:4]
        if magic.startswith(b"PK\3\4"):
            yield from _zip_members(name, file if file.seekable() else io.BytesIO(file.read()), suffixes)
        elif magic == zstandard.FRAME_HEADER or magic[1:] == b"\x2a\x4d\x18":  # the second is a skippable frame
            yield name, _narrowed(name, _zstandard_blocks(file))
        else:
            packed = (
                gzip.GzipFile(fileobj=file)
                if magic[:2] == b"\x1f\x8b"
                else bz2.BZ2File(file)
                if magic[:3] == b"BZh"
                else file
            )
            yield name, _narrowed(name, _pieces(packed))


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
                    yield f"{name}/{member}", _narrowed(f"{name}/{member}", _pieces(stream))
    except _DAMAGE as error:
        raise FormatError(f"{name} cannot be unpacked: {error}") from None
