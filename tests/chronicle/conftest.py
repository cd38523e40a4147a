from tests.stores.fixtures import address, own_redis, shared_cluster, shared_redis

__all__ = ["address", "own_redis", "shared_cluster", "shared_redis"]
