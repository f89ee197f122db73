"""The motifs that puzzles can be chosen by, under the review's names and under Lichess's."""

from collections.abc import Iterable

from kibitz.coach import motifs

DEFENCE, TEMPTATION = "defence", "temptation"
THEMES = {
    motifs.HANGING: "hangingPiece",
    motifs.FORK: "fork",
    motifs.PIN: "pin",
    motifs.SKEWER: "skewer",
    motifs.DISCOVERY: "discoveredAttack",
    motifs.TRAP: "trappedPiece",
    motifs.DEFENDER: "capturingDefender",
    motifs.DEFLECTION: "deflection",
    motifs.DECOY: "attraction",
    motifs.OVERLOAD: "overloadedPiece",
    motifs.INTERFERENCE: "interference",
    motifs.IN_BETWEEN: "intermezzo",
    motifs.ZUGZWANG: "zugzwang",
    motifs.PROMOTION: "promotion",
    motifs.BACK_RANK: "backRankMate",
    motifs.MATE_FOUND: "mate",
    motifs.MATE_THREAT: "mateThreat",
    motifs.DOUBLE_ATTACK: "doubleAttack",
    motifs.SOUND_SACRIFICE: "sacrifice",
    DEFENCE: "defensiveMove",
    TEMPTATION: "temptation",
}
HOLDS = "equality"
"""The theme of a puzzle whose solution saves the game, and does not win it."""

_TOPICS = {theme: topic for topic, theme in THEMES.items()}
_TITLES = {DEFENCE: "Seeing the threat", TEMPTATION: "Too good to be true"}
_REMEDIES = {
    motifs.MATE_ALLOWED: motifs.MATE_FOUND,
    motifs.MATE_MISSED: motifs.MATE_FOUND,
    motifs.HANGING_PAWN: motifs.HANGING,
    motifs.EXCHANGE: motifs.HANGING,
    motifs.IGNORED_THREAT: DEFENCE,
    motifs.UNGUARDED: motifs.OVERLOAD,
    motifs.OPENED_LINE: motifs.DISCOVERY,
    motifs.MISCOUNT: TEMPTATION,
    motifs.SACRIFICE: TEMPTATION,
}


def topic_for(motif: str) -> str | None:
    """The puzzles that train a motif of the review, if any do."""
    return motif if motif in THEMES else _REMEDIES.get(motif)


def topics_of(themes: Iterable[str]) -> list[str]:
    return [_TOPICS[theme] for theme in themes if theme in _TOPICS]


def themes_of(found: Iterable[str]) -> tuple[str, ...]:
    """For the motifs of a solution."""
    named = (motifs.MATE_FOUND if motif == motifs.MATE_MISSED else motif for motif in found)
    return tuple(dict.fromkeys(THEMES[motif] for motif in named if motif in THEMES))


def title(topic: str) -> str:
    return _TITLES.get(topic) or motifs.title(topic)
