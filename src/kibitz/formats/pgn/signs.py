"""The signs that books print after a move, such as `+=`, as the glyphs that stand for them in PGN."""

import re

_SPELLINGS = {
    7: "□",
    10: "=",
    13: "∞ ~ ~~",
    14: "⩲ += +/=",
    15: "⩱ =+ =/+",
    16: "± +/-",
    17: "∓ -/+",
    18: "+-",
    19: "-+",
    20: "+--",
    21: "--+ -++",
    22: "⨀ ⊙",
    32: "⟳",
    36: "↑",
    40: "→",
    44: "=∞ =/∞ ∞/= ⯹",
    132: "⇆ ⇄",
    138: "⊕ ⨁",
    140: "∆",
    146: "N",
}
_GLYPHS = {sign: glyph for glyph, signs in _SPELLINGS.items() for sign in signs.split()}
_PLAIN = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-") | dict.fromkeys("!?#"))


def glyph_in(word: str, *, is_check: bool) -> int | None:
    """That of a sign that stands alone, or at the end of a move. `Qh5+=` is a check and `=` if the move checks."""
    word = word.translate(_PLAIN)
    sign = word if word in _GLYPHS else re.split(r"[\w\u2654-\u265f]", word)[-1]
    readings = [sign.removeprefix("+"), sign] if is_check and sign != word else [sign]
    return next((_GLYPHS[each] for each in readings if each in _GLYPHS), None)
