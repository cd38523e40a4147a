import os
import shutil
import signal

import pytest

from tests import seeding
from tests.live import USER_FOLDERS, serving

# A shell's background job ignores Ctrl-C, and so would the commands that tests start and then interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def seed(request):
    seeding.begin(request.node.nodeid)


@pytest.fixture(autouse=True)
def empty_user_folders():
    """Each test is a new user, with no store and no host key."""
    yield
    for folder in USER_FOLDERS.values():
        shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
async def venue(tmp_path):
    async with serving(tmp_path / "log.db") as venue:
        yield venue


@pytest.fixture(scope="session")
def program():
    """Finds a program on the PATH by any of its names, or skips the test. CI fails on a skip."""

    def find(*names):
        return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not installed")

    return find


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nA skipped test fails CI.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
