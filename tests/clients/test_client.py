import asyncio
import shutil
from contextlib import AsyncExitStack
from random import Random

import pytest

from tests.kit import example
from tests.live import KEY, ServerProcess, free_port, serving
from tiltyard.clients.bots import play_seat, play_table
from tiltyard.clients.client import Client, Refused
from tiltyard.clients.host import Host
from tiltyard.clients.links import Link
from tiltyard.domain.audit.verify import verify_text
from tiltyard.domain.wheel.fight.rules.matrix import COLUMNS


class Counting(Client):
    """Notes each command that the server says it has accepted."""

    def __init__(self, link, accepted):
        super().__init__(link)
        self.accepted = accepted

    async def send(self, *args):
        reply = await super().send(*args)
        self.accepted.append((reply.seq, self.seat, reply.id))
        return reply


@pytest.mark.parametrize("name", ["melee", "firefight"])
async def test_kill_9_mid_fight_loses_no_accepted_command(tmp_path, name):
    accepted = []
    with ServerProcess(tmp_path / "log.db") as server:
        host = Host(server.url, KEY)
        seats = (await host.create(example(name), seed=1)).seats
        async with AsyncExitStack() as stack, asyncio.timeout(100):
            clients = [await stack.enter_async_context(Counting(host.link_to(t), accepted)) for t in seats.values()]
            gm = clients[0]
            bots = asyncio.gather(*(play_seat(client, Random(n)) for n, client in enumerate(clients)))
            for count in (3, 15):
                await gm.until(lambda: len(accepted) >= count)  # noqa: B023
                server.kill()
                assert gm.view.status == "playing"
                await asyncio.to_thread(server.start)
            await bots
            await gm.send({"type": "open"})
            log = (await gm.export()).decode()
    in_log = [(entry.seq, entry.seat, entry.id) for entry in gm.entries if entry.id]
    assert sorted(accepted) == in_log
    assert [entry.seq for entry in gm.entries] == list(range(1, gm.seq + 1))
    report = verify_text(log, [receipt for client in clients for receipt in client.receipts.items()])
    assert (report.chain, report.dice, report.rules) == ("ok", "ok", "ok")


async def test_a_client_warns_when_the_past_changes(tmp_path, caplog):
    store, port = tmp_path / "log.db", free_port()
    async with serving(store, port) as venue:
        link = venue.host.link_to((await venue.host.create(example("duel"))).seats["aldo"])
    shutil.copy(store, tmp_path / "earlier.db")
    async with AsyncExitStack() as stack:
        async with serving(store, port):
            aldo = await stack.enter_async_context(Client(link))
            await aldo.send({"type": "say", "text": "This happened."})
            receipt = {aldo.seq: aldo.head}
        async with serving(tmp_path / "earlier.db", port):
            await aldo.until(lambda: aldo.broken_receipts)
    assert aldo.broken_receipts == receipt
    assert "The past has changed" in caplog.text


async def test_a_client_waits_out_the_rate_limit(tmp_path):
    async with serving(tmp_path / "log.db", rate=20) as venue:
        aldo = await venue.seat((await venue.host.create(example("duel"))).seats["aldo"])
        await asyncio.gather(*(aldo.send({"type": "say", "text": f"{n}"}) for n in range(50)))
        assert aldo.seq == 51


async def test_a_dead_link_or_server_ends_the_wait(venue):
    with pytest.raises(Refused, match="opens no encounter"):
        await venue.seat("nonsense")
    with pytest.raises(ConnectionError, match="cannot be reached"):
        async with Client(f"http://127.0.0.1:{free_port()}/#token", patience=0):
            pass


async def test_a_bot_run_is_a_draw_after_100_rounds(venue):
    document = example("duel") | {"options": {"cells": {f"lock/{column}": "—" for column in COLUMNS}}}
    for sheet in document["combatants"]:
        sheet |= {"stats": dict.fromkeys(sheet["stats"], "B30"), "reflexes": "B1", "skills": {}, "hesitation": 0}
        sheet |= {"tolerances": ["W99"] * 6}
    seats = (await venue.host.create(document, seed=1)).seats
    gm = await venue.seat(seats["gm"])
    await play_table(gm, [await venue.seat(seats[seat]) for seat in ("aldo", "bren")], Random(1))
    assert (gm.view.round, gm.view.ending.winner) == (101, None)


async def test_a_bot_run_is_a_draw_when_nobody_can_act(venue):
    document = example("alley") | {"kind": "plain"}
    seats = (await venue.host.create(document)).seats
    gm = await venue.seat(seats["gm"])
    for combatant in ("vex", "toughs"):
        await gm.send(
            {"type": "adjust", "combatant": combatant, "value": "wounds", "to": 50, "text": "The roof falls in."}
        )
    await play_table(gm, [await venue.seat(seats["vex"])], Random(1))
    assert (gm.view.round, gm.view.ending.winner) == (1, None)


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("http://127.0.0.1:8765/#abc", Link("http://127.0.0.1:8765/", "abc")),
        (" localhost:8765 ", Link("http://localhost:8765/")),
        ("ws://127.0.0.1:8765/ws", Link("http://127.0.0.1:8765/")),
        ("https://table.example/yard/#abc&e=12&at=3", Link("https://table.example/yard/", "abc", encounter="12")),
        ("http://[::1]:1/#host=a%26b", Link("http://[::1]:1/", host_key="a&b")),
    ],
)
def test_links_read_as_people_paste_them(text, link):
    assert Link.parse(text) == link
    assert Link.parse(str(link)) == link
