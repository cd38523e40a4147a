from tests.server.receiver import receiver
from tests.stores.fixtures import address, own_redis, shared_cluster, shared_redis

__all__ = ["address", "own_redis", "receiver", "shared_cluster", "shared_redis"]
