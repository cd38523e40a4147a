"""Starting, watching and stopping a node."""

import asyncio
import gc
import json
import logging
import socket
import sys
import weakref
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from tests.live import KEY, Venue, free_port, serving, tiltyard
from tests.operations.kit import NodeProcess, commits_in, metrics_of, say, standoff
from tests.stores.kit import eventually
from tests.stores.redis_servers import DURABLE, RedisServer
from tiltyard.server.logs import JsonLines
from tiltyard.server.stores.base import Unavailable


async def test_sigterm_answers_every_command_that_it_played_and_sends_clients_on(tmp_path):
    with NodeProcess(store := tmp_path / "log.db", tmp_path) as node:
        async with Venue(node.url) as venue:
            created = await venue.host.create(standoff())
            aldo = await venue.wire(created.seats["aldo"])
            for n in range(300):
                await aldo.send({"type": "command", "id": f"line-{n}", "command": say()})
            # As a browser's spare connection: it never asks for anything, and must not hold up the stop.
            with socket.create_connection(("127.0.0.1", node.port)):
                await aldo.next()
                node.process.terminate()
                with pytest.raises(ConnectionClosed) as closed:
                    while True:
                        await aldo.next()
                assert await asyncio.to_thread(node.process.wait, 60) == 0
    assert closed.value.rcvd.code == 1012
    played = [commit["id"] for commit in await commits_in(store, created.encounter) if commit["seat"] == "aldo"]
    assert [frame["id"] for frame in aldo.frames if frame["type"] == "accepted"] == played != []
    assert [line["message"] for line in node.log][-2:] == ["draining", "stopped"]
    assert node.errors == []


async def test_a_node_stops_though_its_store_fails_just_as_a_task_is_cancelled(venue):
    reads = [asyncio.get_running_loop().create_future() for _ in range(2)]

    async def outlasting_failures():
        with suppress(Unavailable):
            await asyncio.gather(*reads)
        await asyncio.Event().wait()

    venue.node.supervisor.spawn(outlasting_failures())
    await asyncio.sleep(0)
    reads[0].set_exception(Unavailable("The store is down."))
    async with asyncio.timeout(20):
        await venue.node.stop()
    assert reads[1].cancelled()


async def test_the_log_holds_no_token_key_password_or_secret(program, tmp_path):
    with (
        RedisServer(
            program("redis-server"), tmp_path, *DURABLE, "--requirepass", "s3cret", password="s3cret"
        ) as server,
        NodeProcess(server.url.replace("//", "//:s3cret@"), tmp_path) as node,
    ):
        async with Venue(node.url) as venue:
            created = await venue.host.create(standoff())
            gm = await venue.wire(created.seats["gm"])
            await gm.command({"type": "note", "text": "The ferryman did it."})
            reissued = (await gm.command({"type": "reissue", "seat": "aldo"}))["token"]
            await gm.ask({"type": "join", "token": created.seats["bren"], "ferryman": KEY})
            server.kill()
            await gm.command({"type": "note", "text": "The ferryman again."})
        node.process.terminate()
        node.process.wait()
        printed = node.output.read_text()
    secrets = [KEY, "s3cret", "ferryman", reissued, created.invitation, *created.seats.values(), "[hidden]"]
    assert [secret for secret in secrets if secret in printed] == []
    assert {"an encounter was created", "the store is unavailable"} < {line["message"] for line in node.log}


def test_a_failure_is_logged_by_its_place_and_not_by_its_words():
    words = "aldo scripted a feint"
    try:
        raise ValueError(words)
    except ValueError:
        fields = {"msg": f"at redis://:s3cret@host with {'0f' * 16}", "exc_info": sys.exc_info(), "encounter": "ford"}
    line = json.loads(JsonLines().format(logging.makeLogRecord({"levelname": "ERROR", **fields})))
    assert line["message"] == "at redis://[hidden]@host with [hidden]"
    assert (line["level"], line["error"], line["encounter"], len(line["at"])) == ("error", "ValueError", "ford", 1)
    assert words not in str(line)


async def test_metrics_count_play(venue):
    aldo = await venue.wire((await venue.host.create(standoff())).seats["aldo"])
    for command in (say(), say(), {"type": "open"}):
        await aldo.command(command)
    await eventually(lambda: venue.node.metrics.text().count(b"tiltyard_connections 1.0"))
    expected = {
        "tiltyard_connections": 1,
        "tiltyard_encounters_in_memory": 1,
        "tiltyard_store_up": 1,
        "tiltyard_commits_total": 2,
        "tiltyard_command_seconds_count": 2,
        "tiltyard_refusals_total gm_only": 1,
    }
    assert expected.items() <= (await metrics_of(venue.url)).items()


async def test_an_encounter_with_nobody_at_it_leaves_memory_and_comes_back_whole(address):
    async with serving(address, idle=0.05) as venue:
        left, watched = [await venue.host.create(standoff()) for _ in range(2)]
        await venue.wire(watched.seats["spectator"])
        aldo = await venue.wire(left.seats["aldo"])
        await aldo.command(say())
        await aldo.socket.close()
        await eventually(lambda: left.encounter not in venue.node.rooms.in_memory)
        assert list(venue.node.rooms.in_memory) == [watched.encounter]
        again = await venue.wire(left.seats["aldo"])
        assert (again.latest["head"], again.entries) == (aldo.latest["head"], aldo.entries)


@pytest.mark.parametrize("politely", [True, False])
async def test_a_closed_connection_is_freed_without_the_cycle_collector(venue, politely):
    created = await venue.host.create(standoff())
    aldo = await venue.wire(created.seats["aldo"])
    [peer] = venue.node.rooms.in_memory[created.encounter].broadcaster.peers()
    parts = weakref.WeakSet([peer.socket, peer.socket.protocol])
    del peer
    gc.disable()
    try:
        await aldo.command(say())
        await aldo.socket.close() if politely else aldo.socket.transport.abort()
        await eventually(lambda: not parts)
    finally:
        gc.enable()


def test_a_start_that_cannot_work_says_why_in_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        causes = {
            "it is in use. Stop what is serving there, or give another --port": ("--port", taken.getsockname()[1]),
            "Redis at 127.0.0.1": ("--store", f"redis://:s3cret@127.0.0.1:{closed.getsockname()[1]}"),
            "cannot be opened as a store": ("--store", tmp_path),
        }
        for cause, flags in causes.items():
            done = tiltyard("serve", "--port", free_port(), *flags, cwd=tmp_path)
            assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
            assert cause in done.stderr
            assert "s3cret" not in done.stderr
