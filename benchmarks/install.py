"""Install the last commit from a wheel and from a git URL, without PyTorch, and time the first two analyses."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from measuring import run

SOURCE = f"git+{Path(__file__).resolve().parents[1].as_uri()}"


def visit(address):
    """As a browser does: the printed address sets a cookie. Each path needs other files of the package."""
    with httpx.Client(follow_redirects=True, timeout=300, trust_env=False) as client:
        client.get(address).raise_for_status()
        for path in ("/main.js", "/main.css", "/api/games", "/api/play/opponents", "/api/practice/endings"):
            client.get(address.join(path)).raise_for_status()
        for path in ("/api/peers", "/api/practice/puzzles/next", "/api/reviews/sample"):
            client.post(address.join(path), json={}).raise_for_status()


with TemporaryDirectory() as folder:
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, SOURCE)
    for name, source in (("wheel", next(Path(folder).glob("*.whl"))), ("git", SOURCE)):
        home = Path(folder, name)
        run(sys.executable, "-m", "venv", home)
        run(home / "bin" / "pip", "install", "--quiet", source)
        variables = {"KIBITZ_CACHE": str(home / "cache"), "KIBITZ_HOME": str(home / "data"), "PYTHONPATH": ""}
        options = {"cwd": home, "env": os.environ | variables}
        first, second = (run(home / "bin" / "kibitz", "analyse", "--depth", 1, **options) for _ in range(2))
        with subprocess.Popen(
            [home / "bin" / "kibitz", "serve", "--no-browser", "--port", "0"],
            stdout=subprocess.PIPE,
            text=True,
            **options,
        ) as server:
            try:
                visit(httpx.URL(server.stdout.readline().split()[3]))
            finally:
                server.terminate()
        print(f"From {name}: {first.seconds:.1f} s, then {second.seconds:.2f} s; the app answers")
