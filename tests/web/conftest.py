import os
import re
import subprocess
import sys

import pytest


class Server:
    """`kibitz serve` in a process of its own, with an empty data folder."""

    def __init__(self, home):
        self.home, self.port = home, 0
        self.start()

    def start(self):
        command = [sys.executable, "-m", "kibitz", "serve", "--no-browser", "--port", str(self.port)]
        environment = {**os.environ, "KIBITZ_HOME": str(self.home)}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
        self.port = int(re.search(r":(\d+)/", self.process.stdout.readline())[1])
        self.address = f"http://127.0.0.1:{self.port}"

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("home"))
    yield running
    running.kill()
