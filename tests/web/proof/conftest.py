import pytest

from tests.web.proof.kit import VERIFIER, Verifier


@pytest.fixture
def verifier(browser):
    """Fails the test if the page logged an error, or asked for anything but itself."""
    verifier = Verifier(browser)
    yield verifier
    verifier.page.context.close()
    assert verifier.errors == []
    assert set(verifier.requests) == {VERIFIER.as_uri()}
