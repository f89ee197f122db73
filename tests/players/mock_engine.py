"""An engine that misbehaves on request: `mock_engine.py LOG BEHAVIOUR`.

It writes its process id and all that it hears to LOG. It misbehaves only in its first life, so that a test can see
the restart. It knows no chess, and answers 1. e4.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

log, behaviour = Path(sys.argv[1]), sys.argv[2]
if log.exists():
    behaviour = "good"


def note(text):
    with log.open("a") as file:
        print(text, file=file)


def say(*lines):
    sys.stdout.buffer.write("".join(f"{line}\r\n" for line in lines).encode("latin-1"))
    sys.stdout.flush()


def go(command):
    if behaviour == "crash":
        sys.exit("out of memory")
    if behaviour in ("hang", "family"):
        time.sleep(600)
    while behaviour == "flood":
        say(*["info string chatter"] * 1000)
    while behaviour == "endless-line":
        sys.stdout.write("x" * 10_000)
    if behaviour == "noisy":
        sys.stderr.write("complaint\n" * 100_000)
        say("", "Caf\xe9 1.0", "info depth x score cp pv zz", "info string depth 99 score cp 999 pv a2a3")
    say(
        "info depth 3 seldepth 5 multipv 1 score cp 31 wdl 100 850 50 nodes 400 pv e2e4 e7e5 e1e3",
        "info depth 3 seldepth 4 multipv 2 score mate -4 nodes 500 hashfull 7 tbhits 2 pv f2f3",
    )
    if "infinite" not in command and "ponder" not in command:
        say("bestmove " + (behaviour.removeprefix("plays-") if behaviour.startswith("plays-") else "e2e4 ponder e7e5"))


note(f"pid {os.getpid()}")
if behaviour == "family":
    note(f"pid {subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)']).pid}")
for line in sys.stdin:
    note(line.strip())
    word = line.split()[0]
    if word == "uci" and behaviour != "mute":
        say(
            "option name Hash type spin default 16 min 1 max 128",
            "option name Own Book type check default true",
            "option name Clear Hash type button",
            "uciok",
        )
    elif word == "isready":
        say("readyok")
    elif word == "go":
        go(line)
    elif word in ("stop", "ponderhit"):
        say("bestmove e2e4")
    elif word == "quit" and behaviour == "stubborn":
        time.sleep(600)
    elif word == "quit":
        break
