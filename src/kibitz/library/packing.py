"""Texts and reviews are stored compressed."""

import sys

from kibitz.library.errors import LibraryError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_CHECKED = {int(zstd.CompressionParameter.checksum_flag): 1}


def pack(text: str) -> bytes:
    return zstd.compress(text.encode(errors="replace"), options=_CHECKED)


def unpack(packed: bytes) -> str:
    try:
        return zstd.decompress(packed).decode()
    except zstd.ZstdError as error:
        raise LibraryError(f"the library is damaged ({error}): restore a backup") from None
