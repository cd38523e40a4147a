import pytest

from tests.live import ServerProcess
from tests.web.kit import AXE, Club, chromium


# Playwright holds the thread's event loop while it runs, so it must stop before another module's async tests.
@pytest.fixture(scope="module")
def browser(program):
    if not AXE.exists():
        pytest.skip("axe-core is not installed: npm install")
    with chromium(program("chromium", "chromium-browser", "google-chrome")) as browser:
        yield browser


# One for each test, since the dice of a shared server would depend on which tests had come before.
@pytest.fixture
def server(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("web") / "log.db") as server:
        yield server


@pytest.fixture
def club(browser, server):
    """Fails the test if any tab logged an error."""
    club = Club(browser, server)
    yield club
    assert club.close() == []
