"""A report as a picture."""

from pathlib import Path

from kibitz.arena.plots import drawing
from kibitz.coach.reports.report import Report


def plot_report(report: Report, path: Path) -> None:
    groups = [report.overall, *report.phases, *report.clocks, *report.openings][::-1]
    with drawing(path, 9, 1.6 + 0.42 * len(groups)) as axes:
        for shift, column, label in ((0.2, "mistakes", report.player), (-0.2, "expected", "Expected of peers")):
            rates = [100 * getattr(group, column) / max(group.moves, 1) for group in groups]
            axes.barh([index + shift for index in range(len(groups))], rates, 0.38, label=f" {label[:40]}")
        axes.set_yticks(range(len(groups)), [f"{group.name} ({group.moves:,} moves)" for group in groups])
        axes.set_xlabel("Mistakes and blunders in 100 moves")
        axes.legend(frameon=False)
