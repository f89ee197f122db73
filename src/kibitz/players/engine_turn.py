"""One move of the modern search: deepening until a limit is met, and reporting what it finds."""

from dataclasses import replace

from chess.engine import Cp, Wdl

from kibitz.evaluation.scores import MATE, SHOWN_WIN, TABLEBASE_WIN
from kibitz.evaluation.tablebases import Verdict
from kibitz.players.protocol import Decision, Limits, Line, Turn, unheard
from kibitz.players.timing import fixed_seconds
from kibitz.rules.conversion import decode, encode
from kibitz.search.clock import Budget, Stopwatch, clock_budget, urgency
from kibitz.search.deepening import MAX_DEPTH
from kibitz.search.team import Found, Team

_FORCED_DEPTH = 6
"""With one move to play, or a mate in hand, this much search beyond is enough."""


def _budget(team: Team, limits: Limits, overhead: float) -> Budget | None:
    budgets = [] if limits.movetime is None else [Budget(float("inf"), fixed_seconds(limits.movetime, overhead))]
    if limits.clock is not None:
        budgets.append(clock_budget(team.parameters, limits.clock, limits.increment, limits.moves_to_go, overhead))
    return Budget(min(each.aim for each in budgets), min(each.limit for each in budgets)) if budgets else None


def _decision(team: Team, turn: Turn, lines: list[Found], verdict: Verdict | None) -> Decision:
    scale, shown = team.evaluation.scale, []
    for found in lines:
        moves = tuple(decode(code, turn.board.chess960) for code in found.moves)
        score, wdl, seldepth = scale.score(found.score), scale.wdl(found.score), max(found.seldepth, len(moves))
        shown.append(Line(moves=moves, score=score, wdl=wdl, depth=found.depth, seldepth=seldepth))
        if verdict and moves[0] in verdict.moves and abs(found.score) <= TABLEBASE_WIN:
            wdl = Wdl(*(1000 * (verdict.result == result) for result in (1, 0, -1)))
            shown[-1] = replace(shown[-1], score=Cp(SHOWN_WIN * verdict.result), wdl=wdl)
    move = shown[0].moves[0] if shown else (verdict or turn).moves[0]
    tbhits = verdict.probes if verdict else team.table_hits
    return Decision(move=move, lines=tuple(shown), nodes=team.nodes, hashfull=team.table.permille(), tbhits=tbhits)


def think(team: Team, turn: Turn, line_count: int, overhead: float, verdict: Verdict | None) -> Decision:
    """With a tablebase's verdict, only the moves that keep it are searched, and without tables, to find the mate."""
    limits, budget = turn.limits, _budget(team, turn.limits, overhead)
    moves = [encode(turn.board, move) for move in (verdict or turn).moves]
    stopwatch, is_out_of_time = Stopwatch(budget.limit if budget else None, team.stop), False

    def follow_signals() -> None:
        if not turn.control.pondering:
            stopwatch.start()
        if turn.control.stopped or (is_out_of_time and stopwatch.running):
            team.stop()

    lines: list[Found] = []
    stability, usual = 0, 0
    with team.searching(turn.board, moves, limits.nodes, probes=verdict is None):
        try:
            with turn.control.watching(follow_signals):
                for depth in range(1, min(limits.depth or MAX_DEPTH, MAX_DEPTH) + 1):
                    earlier, lines = lines, team.iterate(depth, moves, lines, line_count)
                    if team.stopped:
                        break
                    if turn.report is not unheard:
                        turn.report(_decision(team, turn, lines, verdict))
                    best = lines[0]
                    if limits.mate is not None and MATE - best.score < 2 * limits.mate:
                        break
                    stability = stability + 1 if earlier and earlier[0].moves[0] == best.moves[0] else 0
                    usual = (usual + best.score) // 2 if earlier else best.score
                    if budget and limits.clock is not None:
                        is_forced = depth >= _FORCED_DEPTH + (0 if len(moves) == 1 else 2 * (MATE - abs(best.score)))
                        aim = budget.aim * urgency(
                            team.parameters, team.effort(best.moves[0]), stability, 2 * (usual - best.score)
                        )
                        is_out_of_time = is_forced or stopwatch.spent >= aim
                        if is_out_of_time and stopwatch.running:
                            break
        finally:
            stopwatch.cancel()
    return _decision(team, turn, lines, verdict)
