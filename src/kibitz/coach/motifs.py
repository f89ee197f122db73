"""The names of the reasons. They are fixed in JSON; `title` words them for people."""

HANGING, HANGING_PAWN, FORK, PIN, SKEWER = "hanging piece", "hanging pawn", "fork", "pin", "skewer"
DISCOVERY, TRAP, DEFENDER = "discovered attack", "trapped piece", "removed defender"
DEFLECTION, DECOY, OVERLOAD, INTERFERENCE = "deflection", "decoy", "overloaded piece", "interference"
IN_BETWEEN, ZUGZWANG, PROMOTION = "in-between move", "zugzwang", "promotion"
BACK_RANK, MATE_ALLOWED, MATE_MISSED, MATE_FOUND = "back rank", "mate allowed", "mate missed", "mate"
EXCHANGE, MISCOUNT, SACRIFICE = "lost exchange", "miscounted exchange", "unsound sacrifice"
DOUBLE_ATTACK, MATE_THREAT, COMBINATION = "double attack", "mate threat", "combination"
IGNORED_THREAT, UNGUARDED, OPENED_LINE = "ignored threat", "abandoned guard", "opened line"
PERPETUAL, STALEMATE, REPETITION, FIFTY_MOVES = "perpetual check", "stalemate", "repetition", "fifty moves"
SOUND_SACRIFICE, ONLY_MOVE = "sacrifice", "only move"

KING_COVER, KING_ATTACK, CASTLING = "king's cover", "attack on the king", "castling"
TEMPO, SHUT_IN, DEVELOPMENT, ACTIVITY = "loss of time", "shut-in piece", "development", "piece activity"
PASSED_PAWN, STRUCTURE, CENTRE = "passed pawn", "pawn structure", "centre"
OUTPOST, OPEN_FILE, TRADE, INITIATIVE = "outpost", "open file", "wrong trade", "initiative"
OPPOSITION, KING_ACTIVITY, WEAKNESS = "opposition", "king activity", "weak point"

_CHECK = "Before you move, look at every check and capture that your opponent will have."
_LOOK = "On every move, look at each of your own checks and captures first."

# Each motif's title, and what to do about it if it was allowed, and if it was missed.
_TACTICS = {
    HANGING: (
        "Hanging piece",
        "Before you move, check that each of your pieces will be defended or out of reach.",
        "After each of your opponent's moves, ask what it has left undefended.",
    ),
    HANGING_PAWN: (
        "Hanging pawn",
        "Count the attackers and defenders of your pawns too.",
        "When a pawn is free, look for the catch, and take it if there is none.",
    ),
    FORK: (
        "Fork",
        "Keep your pieces defended, and notice when one enemy move could attack two of them.",
        "Look for squares from which one piece would attack two targets.",
    ),
    PIN: (
        "Pin",
        "Notice what stands in line with your king and queen, and do not rely on a pinned defender.",
        "When a piece is pinned, attack it again or take what it seems to defend.",
    ),
    SKEWER: (
        "Skewer",
        "Do not leave your king or queen on an open line with another piece behind it.",
        "Look along every line on which the enemy king or queen stands.",
    ),
    DISCOVERY: (
        "Discovered attack",
        "Look through enemy pieces, at the rook, bishop or queen behind them.",
        "When one of your pieces masks another, try every forcing move that it has.",
    ),
    TRAP: (
        "Trapped piece",
        "Before a piece goes forward, see how it will get back.",
        "When an enemy piece has few squares, see whether you can attack it.",
    ),
    DEFENDER: (
        "Removing the defender",
        "When a piece has one defender, ask whether that defender can be taken or chased away.",
        "When a target has one defender, try taking or chasing that defender.",
    ),
    DEFLECTION: (
        "Deflection",
        "Ask whether a check or capture could drag your defender away.",
        "Look for a forcing move that drags a defender from its post.",
    ),
    DECOY: (
        "Decoy",
        "Look at enemy sacrifices that would drag your king or queen to a bad square.",
        "Ask where you would like the enemy king or queen to stand, and whether you can force it there.",
    ),
    OVERLOAD: (
        "Overloaded piece",
        "Do not give one piece two things to defend.",
        "When one piece defends two things, take one of them.",
    ),
    INTERFERENCE: (
        "Interference",
        "When a piece defends from afar, check whether its line can be blocked.",
        "Look for ways to block the line between a defender and what it guards.",
    ),
    IN_BETWEEN: (
        "In-between move",
        "Do not assume that your opponent must recapture at once.",
        "Before you recapture, look for a check or a stronger threat.",
    ),
    ZUGZWANG: (
        "Zugzwang",
        "In endings, count the spare moves of both sides.",
        "In endings, ask what your opponent would do if you simply waited.",
    ),
    PROMOTION: (
        "Promotion",
        "Count the moves that an enemy pawn needs to promote, and know what stops it.",
        "When a pawn is near the last rank, look for ways to force it through.",
    ),
    BACK_RANK: (
        "Back-rank mate",
        "Give your king an escape square before your rooks leave the back rank.",
        "When the enemy king has no escape square, count the defenders of its back rank.",
    ),
    MATE_ALLOWED: ("Mate allowed", "Before you move, look at every check that your opponent will have.", _LOOK),
    MATE_MISSED: ("Mate missed", _CHECK, "When the enemy king is short of squares, work through every check."),
    MATE_FOUND: ("Checkmate", _CHECK, _LOOK),
    EXCHANGE: (
        "Losing capture sequence",
        "Count attackers and defenders, and remember that a cheaper attacker wins even a defended piece.",
        "A defended piece can still be won by a cheaper one, or by more attackers than it has defenders.",
    ),
    MISCOUNT: ("Miscounted exchange", "Before you capture, play the exchange out to its last capture.", _LOOK),
    SACRIFICE: ("Unsound sacrifice", "Before you give up material, find your opponent's best defence.", _LOOK),
    DOUBLE_ATTACK: (
        "Double attack",
        "Keep your pieces defended, so that one move cannot threaten two things.",
        "Look for a move that makes two threats at once.",
    ),
    MATE_THREAT: (
        "Mate threat",
        "Notice which enemy pieces can join in against your king.",
        "A threat of mate is as forcing as a check: look for those too.",
    ),
    COMBINATION: ("Forcing sequence", _CHECK, _LOOK),
    IGNORED_THREAT: ("Ignored threat", "After each of your opponent's moves, ask what it threatens.", _LOOK),
    UNGUARDED: ("Defender moved away", "Before you move a piece, ask what it is guarding.", _LOOK),
    OPENED_LINE: ("Line opened", "Before you move a piece, ask what it is blocking.", _LOOK),
    PERPETUAL: (
        "Perpetual check",
        "When you are winning, make sure that your king can escape the checks.",
        "When you are losing, look for checks that never end.",
    ),
    STALEMATE: (
        "Stalemate",
        "When the enemy king is nearly alone, check that it will have a move.",
        "When you are losing and your king has no move, try to give the rest away.",
    ),
    REPETITION: (
        "Repetition",
        "When you are winning, never repeat a position twice.",
        "When you are losing, a repetition saves half a point.",
    ),
    FIFTY_MOVES: (
        "Fifty-move rule",
        "Move a pawn or capture before fifty moves have gone by.",
        "When you are losing, count the moves since the last capture or pawn move.",
    ),
    SOUND_SACRIFICE: ("Sacrifice", _CHECK, _LOOK),
    ONLY_MOVE: ("Only move", _CHECK, _LOOK),
}
_POSITIONAL = {
    KING_COVER: (
        "King's cover",
        "Move or trade the pawns in front of your king only when you must.",
        "Look for ways to strip the pawns from the enemy king.",
    ),
    KING_ATTACK: (
        "Attack on the king",
        "Count the pieces that attack your king and those that defend it.",
        "When the enemy king is short of defenders, bring more pieces at it.",
    ),
    CASTLING: ("Castling", "Castle before the centre opens.", "Castle early, and keep the enemy king from doing so."),
    TEMPO: (
        "Loss of time",
        "Put pieces where a pawn or a lesser piece cannot chase them.",
        "Look for useful moves that also attack a piece.",
    ),
    SHUT_IN: ("Shut-in piece", "Keep a way out for every piece.", "Look for moves that take squares from a piece."),
    DEVELOPMENT: (
        "Development",
        "Bring out every piece before you move one twice.",
        "Bring out every piece before you move one twice.",
    ),
    ACTIVITY: (
        "Piece activity",
        "Ask which squares your move gives to the enemy pieces.",
        "Find your worst piece, and a better square for it.",
    ),
    PASSED_PAWN: ("Passed pawn", "Stop a passed pawn early, from in front.", "Make a passed pawn, and push it."),
    STRUCTURE: (
        "Pawn structure",
        "Before a trade, picture the pawns that it will leave you.",
        "Look for trades that leave your opponent with weak pawns.",
    ),
    CENTRE: (
        "The centre",
        "Watch for your opponent's pawn advances in the centre.",
        "Look at your central pawn moves.",
    ),
    OUTPOST: (
        "Outpost",
        "A pawn cannot go back: see which squares it stops guarding.",
        "Look for squares where no pawn can attack your knight.",
    ),
    OPEN_FILE: ("Open file", "Contest an open file before a rook comes down it.", "Put your rooks on open files."),
    TRADE: (
        "Wrong trade",
        "Before a trade, judge the position that will be left.",
        "Trade when the ending is good for you, or to be rid of an attacker.",
    ),
    INITIATIVE: (
        "Initiative",
        "Look at the threats that your opponent can make, not only at the captures.",
        "Look for moves that make a threat, so that your opponent has to answer.",
    ),
    WEAKNESS: (
        "Weak point",
        "Before you move, see which pawns and squares will lose a defender.",
        "Look for an enemy pawn that is hard to defend, and aim more pieces at it.",
    ),
    OPPOSITION: (
        "Opposition",
        "In pawn endings, see who will have to give way when the kings meet.",
        "In pawn endings, see who will have to give way when the kings meet.",
    ),
    KING_ACTIVITY: ("King activity", "In endings, keep the enemy king out.", "In endings, bring your king into play."),
}
_ALL = _TACTICS | _POSITIONAL
TACTICS, POSITIONAL = tuple(_TACTICS), tuple(_POSITIONAL)
CAUSES = IGNORED_THREAT, UNGUARDED, OPENED_LINE
"""How a move came to allow a tactic. These follow the tactic's own reason."""


def title(motif: str | None) -> str:
    """None stands for a mistake whose reason is deep."""
    return "Deep reason" if motif is None else _ALL[motif][0] if motif in _ALL else motif.capitalize()


def tip(motif: str | None, kind: str = "allowed") -> str:
    """A habit that prevents such mistakes."""
    if motif is None or motif not in _ALL:
        return "Play through the better line, and compare the two positions."
    return _ALL[motif][2 if kind == "missed" else 1]
