"""The coach's phrases, by the form of a remark.

Slots for moves: `move` is the line's first, `reply` its second, `key` the one that matters, with `previous`, `next`
and `then` around it. `line` is the whole from the key mover's first move, `upto` stops at the key move, `from` starts
there and `rest` follows it. `lead` is the key move after those that lead to it, and `it` is the same, or just "it".
Slots for men are their roles: `target` is "the knight on g5", `target.short` "the knight", `target.kind` "knight",
`target.at` "g5" and `target.file` "g-file". `us` and `our` are the reviewed side, `they` and `their` the other.
"""

import re
from typing import TYPE_CHECKING

from kibitz.coach import motifs

if TYPE_CHECKING:
    from kibitz.coach.reason import Remark

_DEVICES = {
    "hanging": "takes {target}, which has no defender",
    "cheaper": "takes {target}",
    "outnumbered": "takes {target}, which has more attackers than defenders",
    "recapture": "takes back on {target.at}",
    "fork": "forks {target}",
    "double attack": "attacks {target} at once",
    "two targets": "leaves both {target} under attack",
    "mate and attack": "threatens mate on {square} and attacks {target}",
    "mate threat": "threatens mate on {square}",
    "skewer": "skewers {target} to {behind}",
    "discovery": "uncovers an attack by {by} on {target}",
    "discovered check": "uncovers a check from {by}",
    "double check": "is a double check",
    "pin": "pins {target} to {behind}",
    "pinned piece": "attacks {target} while it is pinned to {behind}",
    "pinned defender": "takes {target}, since {guard} is pinned to {behind}",
    "pinned guard": "is possible because {guard} is pinned to {behind}",
    "trap": "traps {target}",
    "removal": "removes {guard}, which defends {target}",
    "overload": "overloads {guard}, which cannot defend both {other.at} and {target.at}",
    "deflection": "draws {guard} away from guarding {target}",
    "chase": "chases {guard} away from guarding {target}",
    "decoy": "lures {target.short} to {square}, and {then} follows",
    "interference": "cuts {guard} off from {target}",
    "forced interference": "forces a block that cuts {guard} off from {target}",
    "in-between": "is an in-between move, before {then} takes back",
    "promotion": "promotes",
    "seventh rank": "puts the pawn one step from promoting",
    "siege": "attacks {target}, and it falls after {rest}",
    "pinned and lost": "attacks {target} while it is pinned to {behind}, and it falls after {rest}",
    "no way out": "attacks {target} where it has no safe square, and it falls after {rest}",
    "grabs": "picks up {target}",
    "strips": "takes {target} from in front of {king}",
    "breaks cover": "breaks up the pawns around {king} after {next}",
    "attack with mate": "goes for {king} and threatens mate on {square}",
    "exposed king": "gets at {king} where it has little cover",
    "no castling": "costs {king} the right to castle after {next}",
    "pawn runs": "pushes the passed pawn on the {pawn.file}",
    "doubles": "doubles the pawns on the {target.file} after {next}",
    "isolates": "leaves an isolated pawn on {target.at} after {next}",
    "drives away": "gains time by driving {target} away",
    "attacks": "takes the initiative by attacking {target}",
    "attacks near king": "attacks {target}, next to the king",
    "kingside space": "gains space on the kingside",
    "queenside space": "gains space on the queenside",
    "frees": "opens a line for {piece}",
    "invades": "brings {piece.short} deep into the enemy camp",
    "centralises": "posts the knight in the centre",
    "forces mate": "forces mate",
    "shuts in": "leaves {target} with hardly a safe move",
    "pawn break": "strikes at the centre",
    "takes centre": "gains space in the centre",
    "outpost": "puts the knight on an outpost where no pawn can attack it",
    "seventh": "brings the rook to the seventh rank",
    "second": "brings the rook to the second rank",
    "open file": "puts the rook on the open {piece.file}",
    "activates": "gives {piece} a more active post",
    "develops": "brings {piece} into play",
    "castles": "gets the king out of the centre",
    "opposition": "takes the opposition",
}
"""What the key move does."""

_GAINS = {
    "allowed": "{move} loses {material}: {lead} DEVICE.",
    "missed": "{move} would have won {material}: {it} DEVICE.",
    "found": "{move} wins {material}: {it} DEVICE.",
    "threat": "{they} threatens to win {material}: {lead} DEVICE.",
    "ignored": "{they} was already threatening {reply}.",
}
_IDEAS_ALONE = {
    "allowed": "{move} allows {upto}, which DEVICE.",
    "missed": "Better was {upto}, which DEVICE.",
    "found": "{lead} DEVICE.",
    "threat": "{they} threatens {upto}, which DEVICE.",
    "ignored": "{they} was already threatening {reply}.",
}
"""Where the gain is not a plain count of men, as when a pawn promotes."""

_THREATS = {
    "allowed": "{move} allows {reply}, with the threat of {key}, which DEVICE.",
    "missed": "Better was {move}, with the threat of {key}, which DEVICE.",
}
"""Where the line has a pass before the key move."""

_COUNTED_MATE = 4
"""Moves. Where the search finds a longer mate, there may be a shorter one."""
_MATES = {
    "allowed": "{move} allows MATE: {line}.",
    "missed": "There was MATE: {line}.",
    "found": "This is MATE: {line}.",
    "threat": "{they} threatens MATE: {line}.",
    "ignored": "{they} was already threatening mate with {reply}.",
}

_SENTENCES = {
    ("allowed", "sequence"): "{move} loses {material} after {line}.",
    ("missed", "sequence"): "{line} would have won {material}.",
    ("found", "sequence"): "{line} wins {material}.",
    ("threat", "sequence"): "{they} threatens to win {material} with {line}.",
    ("missed", "recapture"): "{move} would have taken back the {target.kind} on {target.at}.",
    ("allowed", "left hanging"): "{target} had no defender, and {move} lets {by.short} take it with {key}.",
    ("allowed", "put en prise"): "{move} puts {target.short} where it has no defender, and {key} takes it.",
    ("allowed", "unguarded"): "{guard} was guarding {target}, and {move} leaves it to {key}.",
    ("allowed", "unblocked"): "{move} opens the line from {by} to {target}, and {key} takes it.",
    ("allowed", "defended"): "{move} loses {material}: {by} guards {target.at}, and {key} takes back.",
    ("allowed", "miscount"): "{move} starts an exchange on {target.at} that loses {material}: {line}.",
    ("allowed", "unsound sacrifice"): "{move} gives up {material}, and after {key} the attack is not worth it.",
    ("allowed", "abandoned guard"): "{guard} was guarding {target}.",
    ("allowed", "opened line"): "{guard} was blocking the way from {by} to {target.at}.",
    ("allowed", "stalemate at once"): "{move} is stalemate: {they} has no legal move, and the game is a draw.",
    ("allowed", "repetition at once"): "{move} repeats the position for the third time, which is a draw.",
    ("allowed", "fifty moves at once"): "{move} completes fifty moves with no capture or pawn move, which is a draw.",
    ("allowed", "bare kings at once"): "{move} leaves too little on the board to give mate, which is a draw.",
    ("allowed", "stalemate"): "{move} allows a draw by stalemate: {line}.",
    ("allowed", "repetition"): "{move} allows a draw by repetition: {line}.",
    ("allowed", "fifty moves"): "{move} allows a draw by the fifty-move rule: {line}.",
    ("allowed", "bare kings"): "{move} allows {line}, which leaves too little to give mate.",
    ("allowed", "perpetual"): "{move} allows a draw by perpetual check: {line}, and the checks go on.",
    ("allowed", "zugzwang"): "{move} allows {upto}, which is zugzwang: any move makes {our} position worse.",
    ("missed", "stalemate"): "{line} would have drawn by stalemate.",
    ("missed", "repetition"): "{line} would have drawn by repetition.",
    ("missed", "fifty moves"): "{line} would have drawn by the fifty-move rule.",
    ("missed", "bare kings"): "{line} would have drawn, leaving too little to give mate.",
    ("missed", "perpetual"): "There was a draw by perpetual check: {line}, and the checks go on.",
    ("missed", "zugzwang"): "{upto} would have put {they} in zugzwang: any move makes the position worse.",
    ("allowed", "too few defenders"): "{move} loses {material} to {line}: {target} has too few defenders.",
    ("missed", "too few defenders"): "{target} had too few defenders, and {line} would have won {material}.",
    ("allowed", "wins back"): "{move} allows the combination {line}, which gives up a piece but gets {target} for it.",
    ("missed", "wins back"): "There was a combination: {line} gives up a piece but gets {target} for it.",
    ("allowed", "grabs"): "{move} leaves {target} to be taken by {key}.",
    ("missed", "grabs"): "{target} was there for the taking, with {move}.",
    ("allowed", "comes out ahead"): "{move} leaves {target.at} short of defenders, and {line} gains material.",
    ("missed", "comes out ahead"): "There were too few defenders of {target.at}, and {line} gains material.",
    ("allowed", "exchanges"): "{all} is a series of trades that suits {they}.",
    ("allowed", "immune"): "{move} allows {key}, which takes {target}, and it does not pay to take back.",
    ("missed", "immune"): "{target} only seemed defended: after {move}, it does not pay to take back.",
    ("missed", "first"): "It was better to attack {target} first, with {move}, and only then to play {third}.",
    ("allowed", "costs material"): "{move} costs material, as after {line}.",
    ("missed", "costs material"): "There was material to gain, as after {line}.",
    (
        "missed",
        "cheaper capture",
    ): "{target} should have been taken with {by.short}, {move}, which gives less in return.",
    ("allowed", "given up"): "{move} puts {target.short} where it is lost, after {line}.",
    ("allowed", "left attacked"): "{move} leaves {target} under attack.",
    ("missed", "retakes"): "It was time to take back on {target.at}, with {move}.",
    ("allowed", "storm"): "{move} allows a sacrifice with a strong attack on {king}: {line}.",
    ("missed", "storm"): "There was a sacrifice with a strong attack on {king}: {line}.",
    ("allowed", "pins itself"): "{move} puts {piece.short} in a pin, between {by} and {behind}.",
    ("allowed", "undevelops"): "{move} takes {piece.short} back to its first rank, and falls behind in development.",
    ("allowed", "rim"): "{move} puts {piece.short} on the edge, away from the play.",
    ("allowed", "early queen"): "{move} brings {piece.short} out before the minor pieces, where it can be chased.",
    ("allowed", "blocks pawn"): "{move} blocks {target}, and with it {our} development.",
    ("allowed", "kicked"): "{move} loses time: {upto} drives {target.short} away again.",
    ("allowed", "idle check"): "{move} is a check that leads nowhere after {reply}.",
    ("allowed", "lets piece in"): "{move} releases the tension, and {key} brings {piece.short} into play for {they}.",
    ("allowed", "trades when behind"): "{all} trades pieces while behind in material, which suits {they}.",
    ("allowed", "mends pawns"): "{all} is a trade that mends {their} pawns.",
    ("allowed", "gives bishop"): "{all} gives up a useful bishop for {target}.",
    ("", "denies"): "{move} would have kept {they} out of {square}.",
    ("missed", "develops"): "It was time for {move}, which brings {piece} into play.",
    ("allowed", "promotion"): "{move} lets {they} promote a pawn: {upto}.",
    ("missed", "promotion"): "{upto} would have promoted a pawn.",
    ("allowed", "loosens"): "{move} takes a defender from {target}, and {upto} goes after it.",
    ("allowed", "cedes"): "{move} loosens {our} hold on {square}, and {upto} makes use of that square.",
    (
        "allowed",
        "gives up centre",
    ): "{move} takes {our} pawn off its post in the centre, and {they} can go on with {line}.",
    ("allowed", "closes centre"): "{move} releases the tension in the centre, and {they} can go on with {line}.",
    ("allowed", "dawdles"): "{move} spends time on a {piece.kind} move, with {target} still at home.",
    ("allowed", "hampers own"): "{move} gets in the way of {target}.",
    ("missed", "free"): "{target} had no defender, and {move} would have taken it.",
    ("allowed", "king hunt"): "{move} leaves {king} open to a string of checks: {line}.",
    ("missed", "king hunt"): "Better was {line}, hunting {king} with checks.",
    ("allowed", "attackers"): "{move} allows an attack: after {upto}, {by} bear down on {target}.",
    ("missed", "attackers"): "There was an attack: after {upto}, {by} bear down on {target}.",
    ("allowed", "new passer"): "{move} gives {they} a passed pawn on {pawn.at} after {line}.",
    ("missed", "new passer"): "Better was {line}, which makes a passed pawn on {pawn.at}.",
    ("allowed", "king walks"): "{move} lets {king} come into play: {line}.",
    ("missed", "king walks"): "Better was to bring {king} into play: {line}.",
    ("allowed", "king raids"): "{move} lets {king} go after {target}: {line}.",
    ("missed", "king raids"): "Better was to send {king} after {target}: {line}.",
    ("missed", "won pawn ending"): "{line} would have traded into a won pawn ending.",
    ("allowed", "isolates own"): "{move} leaves {us} with an isolated pawn on {target.at}.",
    ("allowed", "doubles own"): "{move} doubles {our} pawns on the {target.file}.",
    ("allowed", "opens king"): "{move} weakens the cover of {king}, and {upto} takes aim at it.",
    ("allowed", "loosens king"): "{move} loosens the pawns that shelter {king}.",
    ("allowed", "castles into it"): "{move} castles into an attack: {line}.",
    ("allowed", "gives up castling"): "{move} gives up the right to castle, with many pieces still on the board.",
    ("allowed", "king strays"): "{move} takes {king} away from the pawns, where it is needed.",
    ("allowed", "lost pawn ending"): "{all} trades into a lost pawn ending.",
    ("allowed", "lost ending"): "{all} trades into an ending that is very bad for {us}.",
    ("allowed", "level pawn ending"): "{all} trades {our} advantage away, into a level pawn ending.",
    ("allowed", "level ending"): "{all} trades {our} advantage away, into a level ending.",
    ("allowed", "queen trade"): "{all} trades queens, which suits {they}.",
    ("allowed", "bad trade"): "{all} trades {given} for {target}, which suits {they}.",
    ("allowed", "allows trade"): "{move} lets {they} trade off {target} with {key}.",
    ("missed", "trades queens"): "Better was to trade queens: {line}.",
    ("missed", "trades attacker"): "Better was {line}, trading off {target}, which is aimed at {our} king.",
    ("missed", "good trade"): "Better was {line}, trading off {target}.",
    ("allowed", "passive"): "{move} puts {piece.short} on a passive square, with few good moves.",
    ("allowed", "blocks own"): "{move} shuts in {target}.",
    ("", "better square"): "{move} was the better way to save {target.short}.",
    ("", "resists"): "{move} would have put up more of a fight.",
    ("found", "sacrifice"): "{move} offers {target}, and the sacrifice is sound.",
    ("found", "only win"): "{move} is much stronger than any other move, and leaves {us} well on top.",
    ("found", "only advantage"): "{move} is clearly better than any other move, and gives {us} the advantage.",
    ("found", "only defence"): "{move} is the only good move: everything else is clearly worse.",
    ("", "stops mate"): "{move} would have stopped the mate.",
    ("", "takes attacker"): "{move} would have met the threat by taking {target}.",
    ("", "rescues"): "{move} would have moved {target.short} to safety.",
    ("", "shields"): "{move} would have shielded {target}.",
    ("", "defends"): "{move} would have defended {target}.",
    ("", "right capture"): "{move} was the right way to capture.",
    ("", "trades"): "Better was {move}, trading off {target}.",
    ("", "takes"): "Better was {move}, taking {target}.",
    ("", "threatens mate"): "Better was {move}, threatening mate on {square}.",
    ("", "attacks"): "Better was {move}, attacking {target}.",
    ("", "keeps win"): "{move} would have kept a winning position.",
    ("", "keeps advantage"): "{move} would have kept the advantage.",
    ("", "keeps level"): "{move} would have kept the game about level.",
    ("", "better"): "{move} was better.",
    ("", "defence fails"): "After {before}, the natural {previous} fails to {from}.",
    ("", "defence is mated"): "After {before}, the natural {previous} runs into {from}.",
}
"""By kind and form. A remark that is no reason has no kind."""

WITH_CAUSE = {"left hanging", "unguarded", "unblocked"}
"""Forms whose sentence already says how the move allowed it."""

IDEAS = {
    motifs.HANGING: "One of your opponent's pieces has no defender.",
    motifs.HANGING_PAWN: "One of your opponent's pawns is short of defenders.",
    motifs.EXCHANGE: "One of your captures wins material: count attackers and defenders.",
    motifs.FORK: "Look for a fork.",
    motifs.DOUBLE_ATTACK: "Look for a way to make two threats at once.",
    motifs.PIN: "Look for a pin, or a way to use one.",
    motifs.SKEWER: "Look for two enemy pieces on one line.",
    motifs.DISCOVERY: "Look for a discovered attack.",
    motifs.TRAP: "One of your opponent's pieces is short of squares.",
    motifs.DEFENDER: "Look for a defender that you can remove.",
    motifs.DEFLECTION: "Look for a defender that you can draw away.",
    motifs.OVERLOAD: "One of your opponent's pieces has too much to defend.",
    motifs.DECOY: "Look for a way to lure a piece to a bad square.",
    motifs.INTERFERENCE: "Look for a way to cut a defender off.",
    motifs.IN_BETWEEN: "You need not recapture at once.",
    motifs.PROMOTION: "Think about promoting a pawn.",
    motifs.MATE_THREAT: "Look for a threat of mate.",
}
"""The first hint."""


def phrase_for(remark: "Remark") -> str:
    kind, form = "ignored" if remark.played else getattr(remark, "kind", ""), remark.form
    if form in ("mate", "back rank"):
        if remark.number > _COUNTED_MATE or not remark.line[-1].endswith("#"):
            return _MATES[kind].replace("MATE: {line}", "a forced mate, starting with {key}")
        return _MATES[kind].replace("MATE", "mate in {number}" if form == "mate" else "a back-rank mate in {number}")
    if remark.key > 1 and remark.line[remark.key - 1] == "--":
        return _THREATS[kind].replace("DEVICE", _DEVICES[form].partition(", and {")[0].partition(", before {")[0])
    frame = (_GAINS if remark.won else _IDEAS_ALONE)[kind] if kind else ""
    if form == "sequence" and (remark.played or not remark.won):
        return frame.replace("{upto}", "{line}").replace("DEVICE", "wins material")
    if form == "outnumbered" and remark.won and (kind, remark.key) in (("allowed", 1), ("missed", 0)):
        form = "too few defenders"
    return _SENTENCES.get((kind, form)) or frame.replace("DEVICE", _DEVICES[form])


def is_device(form: str) -> bool:
    """Whether a form can be told of any side's move."""
    return form in _DEVICES


def sequel_for(remark: "Remark", first: "Remark") -> str:
    """For a second reason in the same line."""
    if remark.form.startswith("only"):
        return phrase_for(remark).replace("{move}", "it")
    is_plain = not is_device(remark.form) or remark.played or "--" in remark.line or first.form == "sacrifice"
    if is_plain or (getattr(first, "kind", "") == "allowed" and len(first.line) < 2):
        return re.sub(r"^\{move\} (?!is |would )", "It also ", phrase_for(remark))
    does = _DEVICES[remark.form]
    if remark.key != first.key:
        return f"{{lead}} {does}."
    return f"{{key}} is also {does[3:]}." if does.startswith("is ") else f"{{key}} also {does}."
