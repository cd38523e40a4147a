"""Faults of nodes, connections and Redis servers. Each takes the run, and a seeded generator of its own."""

import asyncio
import shutil
import signal
from contextlib import suppress
from functools import partial

from tests.stores.kit import eventually
from tests.stores.redis_servers import has_replica, is_whole
from tiltyard.server.stores.redis.scripts import APPEND

LONGEST_LAG = 1.5
"""Seconds. Beyond one, a node gives up waiting for the replica."""
ATTEMPTS = 10


async def kill_node(run, rng):
    async with run.borrowed_site(rng) as site:
        site.node.kill()
        await site.start()


async def pause_node(run, rng):
    """At its longest, the node wakes to find that its own wait for the store has run out."""
    async with run.borrowed_site(rng) as site:
        site.node.signal(signal.SIGSTOP)
        try:
            await asyncio.sleep(4 * rng.random())
        finally:
            site.node.signal(signal.SIGCONT)


async def cut_clients(run, rng):
    (await _busy_site(run, rng)).front.cut()


async def half_open_clients(run, rng):
    (await _busy_site(run, rng)).front.go_silent()


async def lose_acceptance(run, rng):
    await _first_of(run, [site.front.lose_reply(holding=b'"accepted","id":"say') for site in run.sites])


async def cut_store(run, rng):
    (await _busy_site(run, rng)).back.cut()


async def half_open_store(run, rng):
    (await _busy_site(run, rng)).back.go_silent()


async def lose_store_reply(run, rng):
    await _first_of(run, [site.back.lose_reply(to=APPEND.sha.encode()) for site in run.sites])


async def _busy_site(run, rng):
    """A fault on a node that is stopped, or that every client has left, would test nothing."""
    return rng.choice(await eventually(lambda: [site for site in run.sites if site.front.busy and not site.borrowed]))


async def _first_of(run, traps):
    await eventually(lambda: any(trap.done() for trap in traps) or run.troubles)
    for trap in traps:
        trap.cancel()


async def kill_redis(run, rng):
    """A primary or a replica, which then restarts from its disk."""
    async with run.whole_store():
        server = rng.choice(run.redis)
        server.kill()
        await asyncio.sleep(rng.random())
        await asyncio.to_thread(server.start)
        if run.replicated and server is run.replicated.replica:
            await asyncio.to_thread(run.replicated.follow)
        await _recovery(run)


async def fail_over(run, rng):
    """The replica gets nothing while play goes on. Then the primary dies, and the replica takes over as it is."""
    replace_primary = _fail_over_in_cluster if run.store == "cluster" else _fail_over_alone
    async with run.whole_store():
        await replace_primary(run, LONGEST_LAG * rng.random())
        await _recovery(run)


async def _fail_over_alone(run, lag):
    pair, dying = run.replicated, run.replicated.primary
    await _fall_behind(run, dying, pair.lag, pair.catch_up)
    await asyncio.sleep(lag)
    await asyncio.to_thread(pair.promote)
    await asyncio.to_thread(pair.add_replica)
    run.redis = [pair.primary, pair.replica]
    shutil.rmtree(dying.folder, ignore_errors=True)


async def _fail_over_in_cluster(run, lag):
    """No relay can stand between a Cluster's servers. So the replica is stopped, and killed with its backlog unread."""
    primary, replica = _pair_in(run.redis)
    stop, go_on = (partial(replica.process.send_signal, number) for number in (signal.SIGSTOP, signal.SIGCONT))
    await _fall_behind(run, primary, stop, go_on)
    await asyncio.sleep(lag)
    replica.kill()
    primary.kill()
    await asyncio.to_thread(replica.start)
    replica.do("CLUSTER", "FAILOVER", "TAKEOVER")
    await asyncio.to_thread(primary.start)


async def _fall_behind(run, primary, hold_back, let_through):
    """Holds the replica back until the primary has taken a commit that it lacks.

    A node that notices the lag first sends no more writes, and then this lets the replica catch up and tries again.
    """

    def commits():
        return primary.admin.info("commandstats").get("cmdstat_xadd", {}).get("calls", 0)

    async def takes_a_commit(within):
        before = commits()
        with suppress(TimeoutError):
            async with asyncio.timeout(within):
                await eventually(lambda: commits() > before)
        return commits() > before

    # A Cluster may have no table on this server just now.
    for _ in range(ATTEMPTS):
        if await takes_a_commit(within=1):
            hold_back()
            if await takes_a_commit(within=0.3):
                run.counts["failovers to a replica that lacked commits"] += 1
                return
            let_through()
    hold_back()


def _pair_in(servers):
    """The primary that has a replica, and that replica. None while they are changing places."""
    roles = {server.port: server.admin.info("replication") for server in servers}
    by_port = {server.port: server for server in servers}
    # A lone replica knows only its relay's port, and its primary comes first.
    for port, role in roles.items():
        if role.get("master_link_status") == "up":
            return by_port.get(role["master_port"], servers[0]), by_port[port]
    return None


async def _recovery(run):
    if run.store == "cluster":
        await eventually(lambda: is_whole(run.redis))
    primary, _ = await eventually(lambda: _pair_in(run.redis))
    await eventually(lambda: has_replica(primary))
