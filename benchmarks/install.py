"""Install the last commit from a wheel and from a git URL, without PyTorch, and time the first two analyses."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from measuring import run

SOURCE = f"git+{Path(__file__).resolve().parents[1].as_uri()}"

with TemporaryDirectory() as folder:
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, SOURCE)
    for name, source in (("wheel", next(Path(folder).glob("*.whl"))), ("git", SOURCE)):
        home = Path(folder, name)
        run(sys.executable, "-m", "venv", home)
        run(home / "bin" / "pip", "install", "--quiet", source)
        options = {"cwd": home, "env": os.environ | {"KIBITZ_CACHE": str(home / "cache"), "KIBITZ_HOME": str(home)}}
        first, second = (run(home / "bin" / "kibitz", "analyse", "--depth", 1, **options) for _ in range(2))
        with subprocess.Popen(
            [home / "bin" / "kibitz", "serve", "--no-browser", "--port", "0"],
            stdout=subprocess.PIPE,
            text=True,
            **options,
        ) as server:
            address = server.stdout.readline().split()[3]
            for path in ("", "vendor/chessground/chessground.min.js", "api/games"):
                httpx.get(address + path, timeout=60).raise_for_status()
            httpx.post(f"{address}api/people", json={}, timeout=120).raise_for_status()
            server.terminate()
        print(f"From {name}: {first.seconds:.1f} s, then {second.seconds:.2f} s; the app answers")
