"""Keeps one Redis server from acknowledging what it could lose, through its settings or through a failover.

A reply is held back until every replica has all that the primary had when it replied. That goes for reads too: another
node's commit, or one whose writer gave up waiting, must not be shown or accepted while a failover could still lose it.
"""

from collections.abc import Awaitable, Callable, Sequence
from enum import Enum, auto
from time import monotonic
from typing import Any

from redis.exceptions import ResponseError

from tiltyard.server.stores.redis import keys, scripts

DURABLE = {
    "appendonly": "yes",
    "appendfsync": "always",
    "no-appendfsync-on-rewrite": "no",
    "maxmemory-policy": "noeviction",
}
ACL = "~tiltyard:* &tiltyard:* +@all -@dangerous +config|get +info +role +bgrewriteaof +bgsave"
VOUCH = "assume_durable"
"""With `=yes` in the address, the host vouches for the settings that Redis does not show."""
OLDEST_REDIS = 7
HEADROOM = 256 * 1024
"""Bytes. A command counts towards `maxmemory` as it arrives, so Redis may refuse commits yet take a tiny write."""

INSPECT_EVERY = 1.0
INSPECT_AGAIN_AFTER_FAULT = 0.1
REPLICA_WAIT = 1000
"""Milliseconds in which the replicas must have a write."""

Word = str | bytes | int
Command = tuple[Word, ...]
RoundTrip = Callable[[Sequence[Command]], Awaitable[list[Any]]]
"""Gives each command's reply or `ResponseError`."""


class Access(Enum):
    UNGUARDED = auto()
    """Nobody relies on the reply: an index, who is present, or the state of the server."""
    INSPECTION = auto()
    """Like `UNGUARDED`, but the guard first looks at the server if that is due."""
    READ = auto()
    """The reply counts only once the replicas have what was read."""
    WRITE = auto()
    """Like `READ`, and it is not sent to a server whose settings could lose it."""


REPLICATED = (Access.READ, Access.WRITE)


def info_fields(info: bytes) -> dict[str, str]:
    return dict(line.split(":", 1) for line in info.decode(errors="replace").splitlines() if ":" in line)


def online_replicas(info: dict[str, str]) -> list[tuple[str, int]]:
    """Those that are connected and through their first sync."""
    lines = (info.get(f"slave{n}", "") for n in range(int(info.get("connected_slaves", 0))))
    replicas = [dict(field.split("=", 1) for field in line.split(",") if "=" in field) for line in lines]
    return [(replica["ip"], int(replica["port"])) for replica in replicas if replica.get("state") == "online"]


def settings_fault(config: dict[str, str], info: dict[str, str], *, vouched: bool) -> str:
    """The end of a sentence that starts with the server's name, or nothing if the server is durable."""
    if int(info.get("redis_version", str(OLDEST_REDIS)).split(".")[0]) < OLDEST_REDIS:
        return f"is version {info['redis_version']}. Upgrade it to {OLDEST_REDIS}.0 or later."
    shown = {
        "appendonly": {"0": "no", "1": "yes"}.get(info.get("aof_enabled", "")),
        "maxmemory-policy": info.get("maxmemory_policy"),
    } | config
    wrong = [name for name, value in DURABLE.items() if shown.get(name) not in (None, value)]
    hidden = [name for name in DURABLE if shown.get(name) is None]
    sentences = []
    if wrong:
        has = ", ".join(f"{name} {shown[name]}" for name in wrong)
        lines = " and ".join(f"`{name} {DURABLE[name]}`" for name in wrong)
        change = " ".join(f"{name} {DURABLE[name]}" for name in wrong)
        sentences.append(
            f"could lose accepted moves: it has {has}. Run `CONFIG SET {change}` on it, "
            f"and then put {lines} in its redis.conf or among its flags, so that a restart keeps the change."
        )
        if "appendonly" in wrong:
            sentences.append("starts empty if it is restarted with `appendonly yes` before that command has been run.")
    if hidden and not vouched:
        needed = ", ".join(f"{name} {DURABLE[name]}" for name in hidden)
        sentences.append(
            f"does not show whether it has {needed}. Give its user the rules `{ACL}`. "
            f"If your provider hides CONFIG, see to those settings there, and add ?{VOUCH}=yes to the address."
        )
    return " It ".join(sentences)


class Guard:
    def __init__(self, name: str, round_trip: RoundTrip, own_key: Callable[[], str], *, vouched: bool) -> None:
        self._name, self._round_trip, self._own_key, self._vouched = name, round_trip, own_key, vouched
        self.unsafe = ""
        """Why the server takes no write, and what to do about it."""
        self.is_replica = False
        self.nearly_full = False
        self._unreplicated = ""
        """Why no reply of the server's counts, and what to do about it."""
        self._replicas = 0
        self._clustered = False
        self._inspect_at = 0.0

    def expire_inspection(self) -> None:
        self._inspect_at = 0.0

    def refusal(self, access: Access) -> str:
        if access is Access.WRITE:
            return self.unsafe or self._unreplicated
        return self._unreplicated if access is Access.READ else ""

    async def inspect_if_due(self) -> None:
        if monotonic() >= self._inspect_at:
            await self._inspect()
            wait = INSPECT_AGAIN_AFTER_FAULT if self.refusal(Access.WRITE) else INSPECT_EVERY
            self._inspect_at = monotonic() + wait

    async def send_and_wait(self, commands: Sequence[Command]) -> tuple[list[Any], str]:
        """The replies, and why they do not count if they do not. It takes one round trip."""
        replies = await self._round_trip([*commands, *self._wait_commands(), ("ROLE",)])
        role = replies.pop()
        self._note_wait(replies[len(commands) :])
        # A replica may have joined since the last inspection. Where ROLE is hidden, the next inspection finds it.
        if isinstance(role, list) and (role[0] != b"master" or len(role[2]) > self._replicas):
            await self._inspect(wait=True)
        if self._unreplicated:
            self.expire_inspection()
        return replies[: len(commands)], self._unreplicated

    async def _inspect(self, *, wait: bool = False) -> None:
        config, info = await self._round_trip([("CONFIG", "GET", *DURABLE), ("INFO",)])
        if isinstance(info, ResponseError):
            self.unsafe = f"{self._name} does not show its settings and replicas. Give its user the rules `{ACL}`."
            return
        info = info_fields(info)
        shown = {} if isinstance(config, ResponseError) else {n.decode(): v.decode() for n, v in keys.pairs(config)}
        fault = settings_fault(shown, info, vouched=self._vouched)
        self.unsafe = fault and f"{self._name} {fault}"
        self._clustered = info.get("cluster_enabled") == "1"
        used = int(info.get("used_memory", 0)) - int(info.get("mem_not_counted_for_evict", 0))
        self.nearly_full = 0 < int(info.get("maxmemory", 0)) < used + HEADROOM
        self.is_replica = info.get("role") == "slave"
        if self.is_replica:
            self.unsafe = self._unreplicated = f"{self._name} is a replica. Give the address of its primary."
            return
        online = len(online_replicas(info))
        try:
            expected = await (self._replicas_in_cluster() if self._clustered else self._replicas_on_record(info))
            self._replicas = max(online, expected)
        except ResponseError as error:
            self._unreplicated = f"{self._name} cannot count its replicas: {error}"
            return
        if online < self._replicas:
            self._unreplicated = self._missing_replicas(online)
        elif wait or self._unreplicated:
            self._note_wait(await self._round_trip(self._wait_commands()))

    async def _send_one(self, *command: Word) -> Any:
        [reply] = await self._round_trip([command])
        if isinstance(reply, ResponseError):
            raise reply
        return reply

    async def _replicas_in_cluster(self) -> int:
        """A Cluster remembers a primary's replicas, also those that are down."""
        nodes = [line.split() for line in (await self._send_one("CLUSTER", "NODES")).splitlines()]
        own_id = next(node_id for node_id, _, flags, *_ in nodes if b"myself" in flags)
        return sum(primary == own_id for _, _, _, primary, *_ in nodes)

    async def _replicas_on_record(self, info: dict[str, str]) -> int:
        """A lone primary forgets a replica that disconnects, so the count is kept in the store."""
        online, history = len(online_replicas(info)), info.get("master_replid", "")
        recorded_history, count = await self._send_one("HMGET", keys.REPLICAS, "history", "count")
        if count is None and not online:
            return 0
        if recorded_history == history.encode() and count and count.isdigit() and int(count) >= online:
            return int(count)
        # A restart changes the replication id too, but only a promotion keeps the former one.
        promoted = bool(info.get("master_replid2", "").strip("0"))
        source = scripts.RECORD_REPLICAS.source
        return int(await self._send_one("EVAL", source, 1, keys.REPLICAS, history, int(promoted), online))

    def _wait_commands(self) -> list[Command]:
        if not self._replicas:
            return []
        return [("EVAL", scripts.MARK_REPLICATION.source, 1, self._own_key()), ("WAIT", self._replicas, REPLICA_WAIT)]

    def _note_wait(self, replies: list[Any]) -> None:
        if error := next((reply for reply in replies if isinstance(reply, ResponseError)), None):
            self._unreplicated = f"{self._name} cannot wait for its replicas: {error}"
        elif replies and replies[-1] < self._replicas:
            self._unreplicated = self._missing_replicas(replies[-1])
        else:
            self._unreplicated = ""

    def _missing_replicas(self, count: int) -> str:
        retire = "`CLUSTER FORGET` with its id on every server" if self._clustered else f"`DEL {keys.REPLICAS}`"
        return (
            f"{self._name} has {count} of its {self._replicas} replicas up to date, so a failover could lose moves. "
            f"Bring the replica back. To retire it, stop it for good and run {retire}."
        )
