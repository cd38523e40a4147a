"""Each stated limit: what is within it works, and what is past it gets a clear refusal."""

import asyncio
import json
import socket
from urllib.parse import urlsplit

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.frames import Frame, Opcode

from tests.live import Venue, Wire, serving
from tests.operations.kit import NodeProcess, metrics_of, say, skirmish, standoff
from tests.stores.kit import eventually
from tiltyard.clients.wire import Refused
from tiltyard.domain.engine.log import referee
from tiltyard.server.transport import peer

KIB, MIB = 2**10, 2**20


@pytest.fixture
async def created(venue):
    return await venue.host.create(standoff())


def ping_of(size):
    return '{"type":"ping"}'.ljust(size)


async def close_code_after(wire, message):
    with pytest.raises(ConnectionClosed) as closed:
        await wire.socket.send(message)
        await wire.next()
    return closed.value.rcvd and closed.value.rcvd.code


async def test_frame_size(venue, created):
    aldo, gm = await venue.wire(created.seats["aldo"]), await venue.wire(created.seats["gm"])
    assert (await aldo.ask(ping_of(256 * KIB)))["type"] == "answer"
    refusal = await aldo.ask(ping_of(256 * KIB + 1))
    assert (refusal["code"], "256 KiB" in refusal["message"]) == ("too_big", True)
    assert (await gm.ask(ping_of(4 * MIB)))["type"] == "answer"
    assert await close_code_after(gm, ping_of(4 * MIB + 1)) == 1009


async def test_a_gms_large_message_holds_files_and_not_a_million_values(venue, created):
    gm = await venue.wire(created.seats["gm"])
    assert (await gm.command({"type": "say", "text": [[]] * 130_000}))["code"] == "bad_command"
    refusal = await gm.command({"type": "say", "text": [[]] * 132_000}, "crowded")
    assert (refusal["code"], refusal["id"]) == ("too_big", "crowded")


async def test_fragments_of_one_message(venue):
    assert await close_code_after(await venue.wire(), [" "] * 4097) == 1009


async def test_nesting(venue, created):
    aldo = await venue.wire(created.seats["aldo"])

    def nested(levels):
        return '{"type":"command","id":"x","command":' + "[" * (levels - 1) + "]" * (levels - 1) + "}"

    codes = [(await aldo.ask(frame))["code"] for frame in (nested(32), nested(33), nested(100_000), "[" * 100_000)]
    assert codes == ["bad_command", "too_deep", "too_deep", "too_deep"]
    assert (await aldo.command(say('\\"' + "[{" * 500)))["type"] == "accepted"


async def test_text_length(venue, created):
    aldo = await venue.wire(created.seats["aldo"])
    assert (await aldo.command(say("🗡" * 2000)))["type"] == "accepted"
    refusal = await aldo.command(say("x" * 2001))
    assert (refusal["code"], "2000" in refusal["message"].replace(",", "")) == ("bad_command", True)


async def test_dice_in_a_roll(venue, created):
    refusal = await (await venue.wire(created.seats["aldo"])).command({"type": "roll", "faces": [6] * 101})
    assert (refusal["code"], "100" in refusal["message"]) == ("bad_command", True)


async def test_combatants(venue):
    assert len((await venue.host.create(skirmish(59))).seats) == 61
    with pytest.raises(Refused, match="60"):
        await venue.host.create(skirmish(60))


async def test_commands_a_second_are_counted_by_seat_and_not_by_tab(tmp_path):
    async with serving(tmp_path / "log.db", rate=0.001) as venue:
        created = await venue.host.create(standoff())
        one, two, bren = [await venue.wire(created.seats[seat]) for seat in ("aldo", "aldo", "bren")]
        assert (await one.command(say()))["type"] == "accepted"
        refusal = await two.command(say())
        assert refusal["code"] == "rate_limited"
        assert 0 < refusal["retry"] <= 1000
        assert (await bren.command(say()))["type"] == "accepted"


async def test_connections(tmp_path):
    async with serving(tmp_path / "log.db", connections=2) as venue:
        first, _ = await venue.wire(), await venue.wire()
        with pytest.raises(InvalidStatus) as refused:
            await venue.wire()
        assert refused.value.response.status_code == 503
        assert (await metrics_of(venue.url))["tiltyard_connections"] == 2
        await first.socket.close()
        await eventually(lambda: b"tiltyard_connections 1.0" in venue.node.metrics.text())
        await venue.wire()


async def test_time_before_a_join(tmp_path):
    async with serving(tmp_path / "log.db") as venue:
        created = await venue.host.create(standoff())
    async with serving(tmp_path / "log.db", join_within=2) as venue:
        aldo, loiterer = await venue.wire(created.seats["aldo"]), await venue.wire("no token")
        assert (await loiterer.next())["code"] == "join_timeout"
        await loiterer.socket.wait_closed()
        assert (await aldo.command(say()))["type"] == "accepted"


async def deaf_wire(venue, port, token):
    """It joins, and then reads no more."""
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 * KIB)
    narrow.connect(("127.0.0.1", port))
    opening = connect(venue.host.link.socket, sock=narrow, ping_interval=None, close_timeout=0.2)
    wire = Wire(await venue.enter_async_context(opening))
    await wire.ask({"type": "join", "token": token})
    wire.socket.transport.pause_reading()
    return wire


async def test_a_client_that_stops_reading_is_dropped_with_memory_flat_and_resumes_whole(tmp_path):
    with NodeProcess(tmp_path / "log.db", tmp_path) as node:
        async with Venue(node.url) as venue:
            created = await venue.host.create(standoff())
            aldo = await venue.seat(created.seats["aldo"])
            deaf = [await deaf_wire(venue, node.port, created.seats["bren"]) for _ in range(4)]

            async def talk(lines):
                """A line is 16 KB to each client: once in its event, and once in its story."""
                await asyncio.gather(*(aldo.send(say("🗡" * 2000)) for _ in range(lines)))
                return await metrics_of(node.url)

            first = await talk(20)
            await talk(1480)
            await eventually(lambda: has_dropped(node.url, 4))
            # Kept for each of the four, those lines would be 96 MB. Their backlogs may hold 2 MiB each.
            grown = (await talk(1))["process_resident_memory_bytes"] - first["process_resident_memory_bytes"]
            assert grown < 32 * MIB

            bren = deaf[0]
            bren.socket.transport.resume_reading()
            with pytest.raises(ConnectionClosed):
                await bren.reach(aldo.seq)
            resumed = await venue.wire(created.seats["bren"], after=bren.latest["seq"], head=bren.latest["head"])
            await resumed.reach(aldo.seq)
            assert [entry["seq"] for entry in bren.entries + resumed.entries] == list(range(1, aldo.seq + 1))
            assert resumed.latest["head"] == aldo.head
            fresh = await venue.wire(created.seats["bren"], recent=0)
            assert resumed.latest["prompts"] == fresh.latest["prompts"]


async def test_a_client_that_stops_reading_at_a_quiet_table_is_dropped_too(tmp_path, monkeypatch):
    monkeypatch.setattr(peer, "STALLED_AFTER", 1)
    async with serving(tmp_path / "log.db", backlog=2**30) as venue:
        created = await venue.host.create(standoff())
        aldo = await venue.seat(created.seats["aldo"])
        await deaf_wire(venue, urlsplit(venue.url).port, created.seats["bren"])
        [deaf] = venue.node.rooms.in_memory[created.encounter].broadcaster.peers("bren")
        while not deaf.socket.congestion:
            await aldo.send(say("🗡" * 2000))
        await eventually(lambda: has_dropped(venue.url, 1))
        assert list(venue.node.rooms.in_memory[created.encounter].broadcaster.seats) == ["aldo"]


async def test_a_client_that_pings_and_reads_no_pong_is_cut_off(tmp_path):
    async with serving(tmp_path / "log.db", backlog=2**30) as venue:
        created = await venue.host.create(standoff())
        aldo = await venue.seat(created.seats["aldo"])
        bren = await deaf_wire(venue, urlsplit(venue.url).port, created.seats["bren"])
        broadcaster = venue.node.rooms.in_memory[created.encounter].broadcaster
        while not broadcaster.peers("bren")[0].socket.congestion:
            await aldo.send(say("🗡" * 2000))
        for _ in range(40):
            bren.socket.transport.write(Frame(Opcode.PING, b"x" * 100).serialize(mask=True))
        async with asyncio.timeout(peer.STALLED_AFTER / 2):
            await eventually(lambda: list(broadcaster.seats) == ["aldo"])
        assert await has_dropped(venue.url, 0)


async def has_dropped(url, clients):
    return (await metrics_of(url))["tiltyard_slow_clients_dropped_total"] == clients


@pytest.mark.parametrize("noise", ["not json", json.dumps({"type": "command", "id": "x", "command": {"type": "open"}})])
async def test_a_flood_takes_turns_with_another_table(venue, created, noise):
    noisy = await venue.wire(created.seats["aldo"])
    quiet = await venue.wire((await venue.host.create(standoff())).seats["aldo"])
    for _ in range(3000):
        await noisy.send(noise)
    await noisy.next()
    assert (await quiet.ask({"type": "history"}))["type"] == "answer"
    refused = sum(sample.value for sample in venue.node.metrics.refusals.collect()[0].samples if "total" in sample.name)
    assert refused < 100


async def test_a_crowd_of_bots_takes_turns_with_another_table(venue, created, monkeypatch):
    quiet, crowd = await venue.wire(created.seats["aldo"]), skirmish(30)
    for n, sheet in enumerate(crowd["combatants"]):
        sheet["side"] = "ab"[n % 2]
    battle = await venue.host.create({**crowd, "start": False}, 1, [f"p{n}" for n in range(30)] + ["gm"])
    gm, played, write = await venue.wire(battle.seats["gm"]), [], referee.write
    monkeypatch.setattr(referee, "write", lambda *given: played.append(1) or write(*given))
    await gm.send({"type": "command", "id": "go", "command": {"type": "start"}})
    while not played:
        await quiet.ask({"type": "ping"})
    so_far = len(played)
    await gm.reach(gm.latest["seq"] + 1)
    assert so_far < len(played) / 2
