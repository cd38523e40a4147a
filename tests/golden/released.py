"""Puts back what the first release stored, as `make_stores` kept it."""

import gzip
import json
from pathlib import Path

import redis

from tests.golden.history import Server, Table

FOLDER = Path(__file__).parent / "first-release"


def kept(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


def unpacked(name):
    return gzip.decompress((FOLDER / f"{name}.gz").read_bytes())


def restore(address):
    """Fills an empty store, and returns what is known of it. SQLite's last commits are still in its `-wal` file."""
    if not address.startswith("redis"):
        for ending in ("", "-wal"):
            Path(address + ending).write_bytes(unpacked(f"sqlite{ending}"))
        return kept("sqlite")
    with redis.Redis.from_url(address, protocol=2) as one:
        clustered = one.info("cluster")["cluster_enabled"]
    with (redis.RedisCluster if clustered else redis.Redis).from_url(address, protocol=2) as store:
        for command in json.loads(unpacked("redis-commands.json")):
            store.execute_command(*command)
    return kept("redis")


def tables_of(known, url):
    """By name, each stored encounter with its old links, on the server at this address."""
    return {name: Table(Server(url), then["encounter"], then["tokens"]) for name, then in known["encounters"].items()}
