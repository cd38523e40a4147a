import pytest

from tests.clients.conftest import cli, server
from tests.stores.fixtures import address, own_redis, shared_cluster, shared_redis

__all__ = ["address", "cli", "own_redis", "server", "shared_cluster", "shared_redis"]


@pytest.fixture
def saved(tmp_path):
    """Writes a seat's export of a game, and gives its path."""

    def save(game, seat="gm"):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}-{seat}.jsonl"
        path.write_bytes(game.journal.export(seat))
        return path

    return save
