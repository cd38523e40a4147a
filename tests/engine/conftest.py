import pytest

from tests.duelling import Duel


@pytest.fixture
def duel():
    return Duel()
