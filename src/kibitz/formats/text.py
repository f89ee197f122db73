"""Files of text as people have them. Whatever the encoding, readers get UTF-8."""

import codecs
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

import chardet

from kibitz.errors import FormatError, SpecError
from kibitz.formats.unpacking import Source as Source
from kibitz.formats.unpacking import unpacked

LONGEST_LINE = 1 << 16
_FIELDS = re.compile(rb"([\r\n]+| (?=[{\[]))")
_UNICODE = "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"
_CODE_PAGES = "cp1250", "cp1251", "cp1253", "cp1254", "cp932", "cp949", "gb18030"
"""Besides Windows-1252. A few names are little to go by, so each further candidate costs some of its files."""


class EncodingGuess(UserWarning):
    """Some text of a file is not Unicode, so its encoding had to be guessed."""

    def __init__(self, name: str, encoding: str) -> None:
        super().__init__(name, encoding)
        self.name, self.encoding = name, encoding

    def __str__(self) -> str:
        return (
            f"{self.name} has text that is not Unicode, which was read as {self.encoding}. "
            "If names look wrong, give the right encoding with --encoding"
        )


def known_encoding(name: str) -> str:
    """Python's name for an encoding of text. Raises SpecError."""
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise SpecError(f"{name!r} is no encoding: try utf-8, windows-1252, windows-1250 or windows-1251") from None


@dataclass(frozen=True)
class Decoding:
    """How a reader turns bytes into text."""

    encoding: str | None = None
    """The user's word, which is then followed to the letter."""
    on_guess: Callable[[EncodingGuess], object] = warnings.warn
    """Hears once of each file whose encoding was guessed."""


DETECTED = Decoding()


def decode(raw: bytes) -> str:
    """A part of what `members` gave. It may have been cut in the middle of a letter."""
    return raw.decode("utf-8", "replace")


def _detect(raw: bytes, encodings: tuple[str, ...]) -> str:
    return chardet.detect(raw, include_encodings=("cp1252", *encodings))["encoding"] or "cp1252"


def _is_utf8(raw: bytes) -> bool:
    return raw.isascii() or decode(raw).encode() == raw


def _transcoded(name: str, blocks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    try:
        yield from map(str.encode, codecs.iterdecode(blocks, known_encoding(encoding)))
    except UnicodeError as error:
        raise FormatError(f"{name} is not in {encoding}: {getattr(error, 'reason', error)}") from None


def _whole_words(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """The same bytes, cut after a line if there is one, and otherwise after a word."""
    rest = b""
    try:
        for block in blocks:
            text = rest + block
            cut = max(text.rfind(b"\n"), text.rfind(b"\r")) + 1 or text.rfind(b" ") + 1 or len(text)
            rest = text[cut:]
            yield text[:cut]
    except FormatError:
        yield rest
        raise
    yield rest


def _as_utf8(name: str, blocks: Iterator[bytes], decoding: Decoding) -> Iterator[bytes]:
    """Collections are pasted together from many sources, so each line, tag or comment that is UTF-8 stays as it is."""
    first = next(blocks)
    blocks = chain([first], blocks)
    encoding = decoding.encoding or _detect(first[:256], _UNICODE)
    if decoding.encoding or encoding.lower().startswith(("utf-16", "utf-32")):
        yield from _transcoded(name, blocks, encoding)
        return
    guess = ""
    for block in _whole_words(blocks):
        if _is_utf8(block):
            yield block
            continue
        fields = _FIELDS.split(block)
        foreign = [index for index, field in enumerate(fields) if not _is_utf8(field)]
        if not guess:
            guess = _detect(b" ".join(fields[index] for index in foreign), _CODE_PAGES)
            decoding.on_guess(EncodingGuess(name, guess))
        for index in foreign:
            fields[index] = fields[index].decode(guess, "replace").encode()
        yield b"".join(fields)


def members(
    source: Source, suffixes: tuple[str, ...], name: str = "", decoding: Decoding = DETECTED
) -> Iterator[tuple[str, Iterator[bytes]]]:
    """The name and blocks of UTF-8 of a file or, in a zip file, of each member with one of `suffixes`.

    Raises FormatError.
    """
    for member, blocks in unpacked(source, suffixes, name):
        yield member, _as_utf8(member, blocks, decoding)


def lines_of(name: str, blocks: Iterator[bytes]) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, each with its number and its line end. Raises FormatError."""
    rest, number = b"", 1
    for block in chain(blocks, [None]):
        text = rest + (block or b"")
        # A final CR may be half of a CRLF.
        cut = len(text) if block is None else max(text.rfind(b"\n"), text.rfind(b"\r", 0, -1)) + 1
        whole, rest = text[:cut], text[cut:]
        if whole.isspace():
            number += whole.count(b"\n") or whole.count(b"\r")
        else:
            for line in whole.splitlines(keepends=True):  # of bytes, for which U+2028 is no line end
                if not line.isspace():
                    yield number, decode(line).removeprefix("\ufeff")
                number += 1
        if len(rest) > LONGEST_LINE:
            raise FormatError(f"{name}: line {number} is over {LONGEST_LINE:,} bytes long")
