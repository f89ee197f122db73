"""Players' names, and the words by which games are found."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from kibitz.errors import KibitzError

UNKNOWN = "?"
NAMES_LISTED = 12
# Letters that Unicode does not take apart into a base and an accent, and every kind of apostrophe.
_PLAIN = str.maketrans(
    dict(zip("øłđðħ\u0131", "olddhi", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("'`\u00b4\u2018\u2019\u02bc", "")
)


def _whole(text: str) -> str:
    """A stray byte in a command's arguments arrives as half a character, which SQLite refuses."""
    return text.encode(errors="replace").decode()


@lru_cache(4096)
def name_key(name: str) -> str:
    """What two spellings of one name share, whatever their letter case and spacing."""
    return re.sub(r"[\s,]+", " ", unicodedata.normalize("NFKC", _whole(name))).strip().casefold()


def fold(text: str) -> str:
    """As it is typed in a hurry: with no case, accents or apostrophes."""
    if text.isascii():
        return text.lower().replace("'", "").replace("`", "")
    letters = unicodedata.normalize("NFKD", _whole(text).translate(_PLAIN)).casefold().translate(_PLAIN)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


@lru_cache(4096)
def loose_key(name: str) -> str:
    """What `Pérez, Ana` and `Ana Perez` share."""
    return " ".join(sorted(words_of(name)))


def _may_be_one_word(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    return short == long or (len(short) <= 2 and short.isalpha() and long.startswith(short))


def may_be_one_name(first: str, second: str) -> bool:
    """Also where a source cuts the given names short, as in `Carlsen,M`."""
    fewer, more = sorted((loose_key(first).split(), loose_key(second).split()), key=len)
    share_a_surname = any(len(word) > 1 and word in more for word in fewer)
    return fewer == more or (
        share_a_surname and all(any(_may_be_one_word(word, other) for other in more) for word in fewer)
    )


def unknown_name(name: str, names: Counter[str]) -> KibitzError:
    listed = "; ".join(f"{each} ({count})" for each, count in names.most_common(NAMES_LISTED))
    more = f"; and {len(names) - NAMES_LISTED} more" if len(names) > NAMES_LISTED else ""
    return KibitzError(f"no game is by {name!r}. The names found, with their games: {listed or 'none'}{more}")
