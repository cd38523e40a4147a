from tests.stores.fixtures import address, shared_cluster, shared_redis

__all__ = ["address", "shared_cluster", "shared_redis"]
