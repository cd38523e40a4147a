"""Real Redis servers on free loopback ports."""

import socket
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.live import free_port

DURABLE = ("--appendonly", "yes", "--appendfsync", "always")
PATIENCE = 60


def wait_for(condition, what):
    give_up = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < give_up, f"gave up waiting for {what}"
        time.sleep(0.02)


class RedisServer:
    def __init__(self, program, folder, *flags, port=None, password=None):
        self.port = port or free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.folder = folder / f"redis-{self.port}"
        self.folder.mkdir()
        self.words = [program, *map(str, flags), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.admin = redis.Redis(
            "127.0.0.1", self.port, password=password, protocol=2, decode_responses=True, retry=Retry(NoBackoff(), 0)
        )
        self.process = None

    def start(self):
        self.process = subprocess.Popen(self.words, cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_for(self._answers, "Redis")
        return self

    def _answers(self):
        assert self.process.poll() is None, f"Redis exited with {self.process.returncode}"
        try:
            return self.admin.ping()
        except redis.ConnectionError:
            return False

    def do(self, *words):
        return self.admin.execute_command(*words)

    def is_idle(self):
        info = self.admin.info("persistence")
        return not (info["aof_rewrite_in_progress"] or info["aof_rewrite_scheduled"] or info["rdb_bgsave_in_progress"])

    def move_to(self, port):
        self.do("CONFIG", "SET", "port", port)
        self.admin.close()
        self.admin = redis.Redis("127.0.0.1", port, protocol=2, decode_responses=True, retry=Retry(NoBackoff(), 0))
        self.words[self.words.index("--port") + 1] = str(port)
        self.port, self.url = port, f"redis://127.0.0.1:{port}"

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.admin.close()

    __enter__ = start

    def __exit__(self, *_):
        self.kill()


class ReplicationLink:
    """Stands between a replica and its primary. It runs in threads, so that it works with or without an event loop."""

    def __init__(self, port):
        self._target = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._sockets = []
        self.flowing = threading.Event()
        self.flowing.set()
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                self._sockets.append(replica := self._listener.accept()[0])
                try:
                    self._sockets.append(primary := socket.create_connection(("127.0.0.1", self._target)))
                except OSError:
                    replica.close()
                    continue
                for source, sink in ((primary, replica), (replica, primary)):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._carry, args=(source, sink), daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(2**16):
                self.flowing.wait()
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def close(self):
        """What it was holding back never arrives."""
        for each in (self._listener, *self._sockets):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()
        self.flowing.set()


class Replicated(ExitStack):
    """A primary and its replica. `url` leads to the primary, also after a failover, as a managed Redis's name does."""

    FLAGS = (*DURABLE, "--repl-diskless-sync-delay", 0)

    def __init__(self, program, folder):
        super().__init__()
        self._program, self._folder = program, folder
        self.primary = self.replica = self._link = None

    def __enter__(self):
        self.primary = self.enter_context(RedisServer(self._program, self._folder, *self.FLAGS))
        self.port, self.url = self.primary.port, self.primary.url
        return self

    def add_replica(self):
        """Returns once the replica follows the primary's writes."""
        self._link = ReplicationLink(self.port)
        self.callback(self._link.close)
        self.replica = self.enter_context(RedisServer(self._program, self._folder, *self.FLAGS))
        self.follow()
        return self

    def follow(self):
        self.replica.do("REPLICAOF", "127.0.0.1", self._link.port)
        wait_for(lambda: has_replica(self.primary), "the replica")

    def lag(self):
        """The replica stays connected, and receives nothing."""
        self._link.flowing.clear()

    def catch_up(self):
        self._link.flowing.set()

    def promote(self):
        """Kills the primary for good. The replica takes its port, with only what it had received."""
        self.primary.kill()
        self._link.close()
        self.primary, self.replica = self.replica, None
        self.primary.do("REPLICAOF", "NO", "ONE")
        # A replica that has just synced is still writing its first append-only file.
        wait_for(self.primary.is_idle, "the promoted replica's disk")
        self.primary.move_to(self.port)


def has_replica(primary):
    """Whether a replica is through its sync, and has acknowledged a write since."""
    # Offsets stay at 0 until something is replicated. In a Cluster, that is the primary's periodic ping.
    primary.admin.publish("replication", "")
    return bool(primary.admin.info("replication").get("slave0", {}).get("offset"))


def is_whole(cluster):
    return all("cluster_state:ok" in each.do("CLUSTER", "INFO") for each in cluster)


@contextmanager
def cluster_of(program, folder, replicas=0):
    """Three primaries with a third of the slots each, followed by replicas of the first."""
    with ExitStack() as stack:
        servers, buses = [], []
        for _ in range(3 + replicas):
            buses.append(free_port())
            flags = ("--cluster-enabled", "yes", "--cluster-port", buses[-1], "--repl-diskless-sync-delay", 0)
            flags += ("--repl-ping-replica-period", 1)
            servers.append(stack.enter_context(RedisServer(program, folder, *DURABLE, *flags)))
        for n, server in enumerate(servers[:3]):
            server.do("CLUSTER", "SET-CONFIG-EPOCH", n + 1)
            server.do("CLUSTER", "ADDSLOTSRANGE", 16384 * n // 3, 16384 * (n + 1) // 3 - 1)
        for n, server in enumerate(servers):
            for other, bus in zip(servers[:n], buses, strict=False):
                server.do("CLUSTER", "MEET", "127.0.0.1", other.port, bus)
        wait_for(lambda: is_whole(servers), "the Cluster")
        for replica in servers[3:]:
            replica.do("CLUSTER", "REPLICATE", servers[0].do("CLUSTER", "MYID"))
            wait_for(lambda: has_replica(servers[0]), "the replica")
        yield servers


def certificate(openssl, folder):
    """A self-signed certificate for 127.0.0.1, and its key."""
    cert, key = folder / "cert.pem", folder / "key.pem"
    words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=tiltyard-test"
    names = ("-addext", "subjectAltName=IP:127.0.0.1")
    subprocess.run([openssl, *words.split(), *names, "-out", cert, "-keyout", key], check=True, capture_output=True)
    return cert, key
