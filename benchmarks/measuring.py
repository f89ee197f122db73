"""What the benchmarks share. Those that time anything need an idle machine."""

import math
import os
import subprocess
import sys
import time
from dataclasses import dataclass

KIBITZ = sys.executable, "-m", "kibitz"


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    megabytes: float
    """The peak of the largest process."""


def run(*command, **options):
    started = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, **options) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return Run(output, time.perf_counter() - started, usage.ru_maxrss / 1024)


def share(hits, count):
    """With Wilson's 95% interval."""
    centre, reach = hits + 1.92, 1.96 * math.sqrt(hits * (count - hits) / count + 0.96)
    low, high = ((centre + sign * reach) / (count + 3.84) for sign in (-1, 1))
    return f"{hits / count:.1%} of {count:,} ({low:.1%} to {high:.1%})"
