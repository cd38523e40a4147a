"""Empty stores of each kind. The servers are shared by a session, and wiped for each test."""

import pytest

from tests.stores.redis_servers import DURABLE, RedisServer, Replicated, cluster_of


@pytest.fixture(scope="session")
def shared_redis(program, tmp_path_factory):
    with RedisServer(program("redis-server"), tmp_path_factory.mktemp("redis"), *DURABLE) as server:
        yield [server]


@pytest.fixture(scope="session")
def shared_cluster(program, tmp_path_factory):
    with cluster_of(program("redis-server"), tmp_path_factory.mktemp("cluster")) as servers:
        yield servers


@pytest.fixture
def own_redis(program, tmp_path):
    """One that a test may stop, fill or reconfigure."""
    with RedisServer(program("redis-server"), tmp_path, *DURABLE) as server:
        yield server


@pytest.fixture
def replicated(program, tmp_path):
    with Replicated(program("redis-server"), tmp_path) as servers:
        yield servers.add_replica()


@pytest.fixture(params=["sqlite", "redis", "cluster"])
def address(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "store.db")
    servers = request.getfixturevalue(f"shared_{request.param}")
    for server in servers:
        server.do("FLUSHALL")
    return servers[0].url


on_redis = pytest.mark.parametrize("address", ["redis", "cluster"], indirect=True)
on_one_server = pytest.mark.parametrize("address", ["sqlite", "redis"], indirect=True)
