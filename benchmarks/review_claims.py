"""Check what reviews say. It reads the sentences in `kibitz review --json`, and shares no code with Kibitz.

Every line is replayed, every man that is named must stand on its square somewhere along the line, and every amount
must be what the line wins. Stockfish then defends against each claimed gain or mate, and takes over the attack once it
has left the line. A gain holds if the attacker mates, or comes to have it and still has it four plies later.
"""

import json
import random
import re
from collections import Counter
from pathlib import Path

import chess
import chess.engine
import typer
from measuring import share

WORTHS = {"pawn": 1, "knight": 3, "bishop": 3, "piece": 3, "rook": 5, "queen": 9, "exchange": 2}
COUNTS = {"a": 1, "the": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
MEN = rf"({'|'.join(COUNTS)}) ({'|'.join(WORTHS)})s?"
SOME = rf"{MEN}(?:(?:, | and ){MEN})*"
AMOUNT = re.compile(rf"(?:loses|won|wins|win|gives up(?! a piece but)) (?P<won>{SOME})(?: for (?P<given>{SOME}))?")
PLACED = re.compile(r"(pawn|knight|bishop|rook|queen) on ([a-h][1-8])")
TAKEN = re.compile(r"takes it|leaves it to|take it with|would have taken (it|back)")


def balance(board, side):
    worths = (
        WORTHS.get(chess.piece_name(man.piece_type), 0) * (1 if man.color == side else -1)
        for man in board.piece_map().values()
    )
    return sum(worths)


def worth(words):
    return sum(COUNTS[count] * WORTHS[kind] for count, kind in re.findall(MEN, words or ""))


def replay(fen, line):
    boards = [chess.Board(fen, chess960=True)]
    for san in line:
        boards.append(boards[-1].copy())
        boards[-1].push_san(san)
    return boards


def misplaced(text, boards):
    return [
        f"{kind} on {square}"
        for kind, square in PLACED.findall(text)
        if all(board.piece_type_at(chess.parse_square(square)) != chess.PIECE_NAMES.index(kind) for board in boards)
    ]


def fought_out(engine, boards, side, nodes):
    """The side's material lead that lasts, when Stockfish defends. The line's first move stands."""
    board, script, leads = boards[1].copy(), boards[-1].move_stack, []
    while len(board.move_stack) < len(script) + 10 and not board.is_game_over():
        ply = len(board.move_stack)
        if board.turn == side and ply < len(script) and board.move_stack == script[:ply]:
            board.push(script[ply])
        else:
            found = engine.analyse(board, chess.engine.Limit(nodes=nodes))
            if (found["score"].pov(side).mate() or 0) > 0:
                return 99
            board.push(found["pv"][0])
        if board.turn != side:
            leads.append(balance(board, side))
        elif leads:  # A capture that is answered at once has won nothing, and one that is not has lost nothing yet.
            was_retaken = board.move_stack[-1].to_square == board.move_stack[-2].to_square
            leads[-1] = balance(board, side) if was_retaken else leads[-1]
    lasting = [max(min(leads[i : i + 3]), min(leads[i], *leads[i + 2 : i + 4])) for i in range(len(leads) - 2)]
    return 99 if board.is_checkmate() and board.turn != side else max(lasting or leads or [balance(board, side)])


def main(file: Path, stockfish: str = "stockfish", nodes: int = 50_000, most: int = 10_000, show: bool = False):
    tally, gains = Counter(), []
    for review in map(json.loads, file.read_text("utf-8").splitlines()):
        for earlier, move in zip([None, *review["moves"]], review["moves"], strict=False):
            lines = [[move["san"], *(move["refutation"] or [])], move["better_line"] or []]
            lines += [reason["line"] for reason in move["reasons"]]
            everywhere = [board for line in lines for board in replay(move["fen"], line)]
            told = [(text, everywhere) for text in [move["explanation"] or "", *move["more"]]]
            for reason in move["reasons"]:
                text, boards = reason["text"], replay(move["fen"], reason["line"])
                told.append((text, boards))
                side = boards[0].turn == (reason["kind"] in ("missed", "found"))
                if amount := AMOUNT.search(text):
                    # An exchange that is under way may be counted from its start, or from its end.
                    starts = [boards[0], boards[1], *([chess.Board(earlier["fen"])] if earlier else [])]
                    said, lead = worth(amount["won"]) - worth(amount["given"]), balance(boards[-1], side)
                    tally["amounts"] += 1
                    if said not in (lead - balance(start, side) for start in starts):
                        tally["miscounted"] += 1
                        print("Miscounted:", move["fen"], text, reason["line"])
                    gains.append((text, boards, side, said))
                elif TAKEN.search(text):
                    gains.append((text, boards, side, abs(balance(boards[-1], side) - balance(boards[-2], side))))
                elif re.search(r"mate in \w+:|a forced mate", text):
                    gains.append((text, boards, side, None))
            for text, boards in told:
                tally["named"] += len(PLACED.findall(text))
                for man in misplaced(text, boards):
                    tally["misplaced"] += 1
                    print("No", man, "in", move["fen"], text)
    print(f"Men named on a wrong square: {tally['misplaced']} of {tally['named']:,}")
    print(f"Amounts that are not what the line wins: {tally['miscounted']} of {tally['amounts']:,}")
    random.Random(0).shuffle(gains)
    with chess.engine.SimpleEngine.popen_uci(stockfish, timeout=120) as engine:
        for text, boards, side, said in gains[:most]:
            if said is None:
                score = engine.analyse(boards[1], chess.engine.Limit(nodes=10 * nodes))["score"].pov(side)
                tally.update(["mates", *["mates hold"] * (score > chess.engine.Mate(99))])
                continue
            short = balance(boards[-1], side) - fought_out(engine, boards, side, nodes)
            holds = short <= 0 or (short == 1 and said > 1)
            tally.update(["gains", *["in full"] * (short <= 0), *["hold"] * holds])
            if show and not holds:
                print(f"Short by {short}:", boards[0].fen(), text)
    print("Gains that hold, to within a pawn where they are larger:", share(tally["hold"], tally["gains"]))
    print("Gains that hold in full:", share(tally["in full"], tally["gains"]))
    print("Mates that Stockfish finds:", share(tally["mates hold"], max(tally["mates"], 1)))


typer.run(main)
