import os
import shutil
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def program():
    """Find an outside program, or skip the test. Debian keeps chess programs in /usr/games."""

    def find(name):
        path = shutil.which(name) or shutil.which(name, path="/usr/games")
        if path is None:
            pytest.skip(f"{name} is not installed")
        return path

    return find


@pytest.fixture(scope="session")
def kibitz():
    """Run the `kibitz` command in a process of its own."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "kibitz", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, check=False, **options)

    return run


def pytest_sessionfinish(session):
    """CI installs everything, so there a skipped test is a fault."""
    if os.environ.get("CI") and session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
