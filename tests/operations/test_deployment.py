"""The compose file's topology as plain processes: its commands, variables and proxy configuration on loopback ports."""

import asyncio
import json
import os
import re
import shutil
import ssl
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from random import Random

import pytest
import yaml
from websockets.asyncio.client import connect

from tests.kit import example
from tests.live import KEY, ROOT, Venue, Wire, free_port
from tests.operations.kit import NodeProcess, get, get_now, metrics_of, say, standoff
from tests.stores.redis_servers import RedisServer, certificate, wait_for
from tiltyard.clients.bots import play_seat

DOCKERFILE = (ROOT / "Dockerfile").read_text()


def services(program, folder, **variables):
    """As compose resolves them, from a folder with no .env of the developer's."""
    shutil.copy(ROOT / "docker-compose.yml", folder)
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), **variables}
    done = subprocess.run([program("docker-compose"), "config"], cwd=folder, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return yaml.safe_load(done.stdout)["services"]


class Topology:
    def __init__(self, stack, program, folder, **variables):
        self.port, self.health = free_port(), free_port()
        found = services(program, folder, TILTYARD_HOST_KEY=KEY, **variables)
        server, *flags = found["redis"]["command"]
        self.redis = stack.enter_context(RedisServer(program(server), folder, *flags))
        self.nodes = []
        for name in ("node1", "node2"):
            environment = found[name]["environment"]
            environment["TILTYARD_STORE"] = environment["TILTYARD_STORE"].replace("redis://redis:6379", self.redis.url)
            assert environment["TILTYARD_STORE"] == self.redis.url
            self.nodes.append(stack.enter_context(NodeProcess("", folder, environment=environment)))
        ports = {"LISTEN": self.port, "HEALTH": self.health, "NODE1": self.nodes[0].port, "NODE2": self.nodes[1].port}
        assert ports.keys() < found["proxy"]["environment"].keys()
        environment = found["proxy"]["environment"] | {name: f"127.0.0.1:{port}" for name, port in ports.items()}
        words = [program("haproxy", "/usr/sbin/haproxy"), "-db", "-f", ROOT / "deploy" / "haproxy.cfg"]
        proxy = stack.enter_context(subprocess.Popen(words, env=environment, cwd=folder))
        stack.callback(proxy.kill)
        wait_for(lambda: self.proxy_is_well() or proxy.poll() is not None, "the proxy")
        assert proxy.poll() is None
        self.redis_check = found["redis"]["healthcheck"]["test"][1].replace("6379", str(self.redis.port))

    def proxy_is_well(self):
        try:
            return get_now(f"http://127.0.0.1:{self.health}/")[0] == 200
        except OSError:
            return False

    def health_checks(self):
        """Whether those of Redis, a node and the proxy pass."""
        _, *words = json.loads(re.search(r"HEALTHCHECK.*?CMD (\[.*?\])\n", DOCKERFILE, re.DOTALL)[1])
        node_check = [sys.executable, *(word.replace("8765", str(self.nodes[0].port)) for word in words)]
        checks = (["sh", "-c", self.redis_check], node_check)
        return [*(subprocess.run(check, capture_output=True).returncode == 0 for check in checks), self.proxy_is_well()]


@contextmanager
def topology(program, folder, **variables):
    with ExitStack() as stack:
        yield Topology(stack, program, folder, **variables)


def test_only_the_proxy_has_a_port_and_nothing_runs_as_root(program, tmp_path):
    found = services(program, tmp_path, TILTYARD_HOST_KEY=KEY)
    assert sorted(found) == ["node1", "node2", "proxy", "redis"]
    assert [name for name, service in found.items() if "ports" in service] == ["proxy"]
    assert (found["redis"]["user"], found["proxy"]["user"]) == ("redis", "haproxy")
    assert re.findall(r"^USER (.*)", DOCKERFILE, re.MULTILINE) == ["10001"]
    assert "/data" in str(found["redis"]["volumes"])


def test_compose_needs_a_key_and_lets_only_this_machine_in_until_told_otherwise(program, tmp_path):
    with pytest.raises(AssertionError, match="put a TILTYARD_HOST_KEY in"):
        services(program, tmp_path)
    for variables, address in [({}, "127.0.0.1"), ({"TILTYARD_LISTEN": "0.0.0.0"}, "0.0.0.0")]:
        assert address in str(services(program, tmp_path, TILTYARD_HOST_KEY=KEY, **variables)["proxy"]["ports"])


def test_a_lone_container_keeps_its_store_and_its_key_in_a_volume():
    assert re.findall(r"^VOLUME (.*)", DOCKERFILE, re.MULTILINE) == ["/data"]
    assert "TILTYARD_STORE=/data/tiltyard.db XDG_CONFIG_HOME=/data" in DOCKERFILE


async def test_a_fight_through_the_proxy_outlives_an_upgrade_of_each_node_and_a_crash_of_redis(program, tmp_path):
    with topology(program, tmp_path) as deployed:
        url = f"http://127.0.0.1:{deployed.port}/"
        assert deployed.health_checks() == [True, True, True]
        assert [line for node in deployed.nodes for line in node.log if line["level"] != "info"] == []
        assert [(await get(url + path))[0] for path in ("", "metrics", "metrics?x")] == [200, 404, 404]
        async with Venue(url) as venue:
            created = await venue.host.create(example("duel"), seed=1)
            seats = [await venue.seat(created.seats[name]) for name in ("gm", "aldo", "bren", "spectator")]
            assert all([(await metrics_of(node.url))["tiltyard_connections"] for node in deployed.nodes])
            for node in deployed.nodes:
                node.process.terminate()
                await seats[1].send(say())
                assert await asyncio.to_thread(node.process.wait) == 0
                await asyncio.to_thread(node.start)
            deployed.redis.kill()
            await asyncio.to_thread(wait_for, lambda: not deployed.proxy_is_well(), "the proxy to notice")
            assert deployed.health_checks() == [False, False, False]
            deployed.redis.start()
            await asyncio.gather(*(play_seat(seat, Random(1)) for seat in seats))
            assert len({seat.head for seat in seats}) == 1
            assert sum(event["type"] == "Said" for entry in seats[3].entries for event in entry.events) == 2


async def test_the_proxy_ends_tls_and_a_browser_there_is_let_in(program, tmp_path):
    cert, key = certificate(program("openssl"), tmp_path)
    (tmp_path / "site.pem").write_bytes(cert.read_bytes() + key.read_bytes())
    variables = {"TILTYARD_CERTIFICATE": "site.pem", "TILTYARD_PUBLIC_URL": "https://Tiltyard.example:443"}
    with topology(program, tmp_path, **variables) as deployed:
        trusting, address = ssl.create_default_context(cafile=cert), f"127.0.0.1:{deployed.port}"
        assert await get(f"https://{address}/healthz", context=trusting) == (200, "ok\n")
        with pytest.raises(OSError):
            await get(f"http://{address}/healthz")
        async with connect(f"wss://{address}/ws", ssl=trusting, origin=f"https://{address}") as socket:
            wire = Wire(socket)
            created = await wire.ask({"type": "create", "key": KEY, "encounter": standoff()})
            await wire.ask({"type": "join", "token": created["seats"]["gm"]})
            assert (await wire.ask({"type": "share"}))["result"]["addresses"] == ["https://tiltyard.example/"]
