"""The library on the server: whose it is, what stays as it came, and its limits."""

import asyncio
import json

import pytest

from tests.kit import example
from tests.live import KEY, serving, tiltyard
from tests.server.kit import END, opened_duel
from tests.stores.fixtures import on_one_server
from tiltyard.domain.campaign.library import MAX_HOUSE_RULES, MAX_ITEMS
from tiltyard.server.archive import libraries
from tiltyard.server.stores.records import VALUE

VEX, TOUGHS = example("alley")["combatants"]


class Keeper:
    """Someone who asks about a library: a joined GM, or the host."""

    def __init__(self, wire, rules="structured", **credential):
        self.wire, self._fields = wire, {"rules": rules, **credential}

    async def ask(self, kind, **fields):
        return await self.wire.ask({"type": kind, **self._fields, **fields})

    async def keep(self, *sheets, warnings=(), **fields):
        items = [{"sheet": sheet, "warnings": warnings} for sheet in sheets]
        return await self.ask("library_keep", items=items, **fields)

    async def page(self, after=0):
        return (await self.ask("library", after=after))["result"]

    async def items(self):
        found = []
        while len(found) < (page := await self.page(len(found)))["total"]:
            found += page["items"]
        return {item["name"]: item for item in found}


async def the_host(venue, rules="structured"):
    return Keeper(await venue.wire(), rules, key=KEY)


async def gm_of(venue, token, rules="structured"):
    return Keeper(await venue.wire(token), rules)


async def start(venue, encounter, **more):
    created = await (await venue.wire()).ask({"type": "create", "key": KEY, "encounter": encounter, **more})
    return created["seats"]["gm"]


def foe(name, **changes):
    return TOUGHS | {"name": name, **changes}


@on_one_server
async def test_two_devices_that_write_at_once_lose_nothing_and_a_restart_keeps_it(address):
    async with serving(address) as venue:
        token = await start(venue, example("alley"))
        devices = [await gm_of(venue, token) for _ in range(6)]
        replies = await asyncio.gather(*(device.keep(foe(f"Foe {n}")) for n, device in enumerate(devices)))
        assert sorted(reply["result"]["version"] for reply in replies) == [1, 2, 3, 4, 5, 6]
        await asyncio.gather(devices[0].ask("library_remove", names=["Foe 0"]), devices[1].keep(foe("Late")))
    async with serving(address) as venue:
        names = set(await (await gm_of(venue, token)).items())
        assert names == {"Street toughs", "Late", *(f"Foe {n}" for n in range(1, 6))}


async def test_a_campaign_starts_with_a_copy_of_the_host_s_and_is_then_apart(venue):
    host = await the_host(venue)
    await host.keep(foe("Wardens"), warnings=["Wardens: No gear."])
    ours, theirs = [await gm_of(venue, await start(venue, example("alley"), library=True)) for _ in range(2)]
    plain = await gm_of(venue, await start(venue, example("alley")))
    await ours.keep(foe("Our secret"))
    await host.keep(foe("The host's secret"))
    assert (await ours.items())["Wardens"]["warnings"] == ["Wardens: No gear."]
    assert set(await theirs.items()) == {"Wardens", "Street toughs"}
    assert set(await plain.items()) == {"Street toughs"}
    assert set(await host.items()) == {"Wardens", "The host's secret"}
    assert await (await the_host(venue, "fight")).items() == {}
    assert len(await venue.host.encounters()) == 3


async def test_whoever_forks_an_encounter_does_not_get_its_library(venue):
    created, gm = await opened_duel(venue)
    await Keeper(gm, "fight").keep({"name": "Next week's villain"})
    fork = await (await venue.wire(created.seats["aldo"])).ask({"type": "fork", "at": 1})
    assert await (await gm_of(venue, fork["seats"]["gm"], "fight")).items() == {}


async def test_it_goes_on_with_the_campaign_and_gathers_each_file_s_foes_as_they_were_written(venue):
    token = await start(venue, example("alley"))
    gm = await gm_of(venue, token)
    await gm.wire.command({"type": "adjust", "combatant": "toughs", "value": "wounds", "to": 6, "text": "Ouch."})
    toughs = (await gm.items())["Street toughs"]["sheet"]
    assert (toughs["count"], "wounds" in toughs) == (TOUGHS["count"], False)
    await gm.wire.command(END)
    wardens = [foe("Warden", id="warden", wounds=2), foe("Warden 2", id="warden-2")]
    assert (await gm.wire.ask({"type": "next", "encounter": {"combatants": wardens}}))["type"] == "created"
    later = await gm_of(venue, token)
    assert list(await later.items()) == ["Warden", "Street toughs"]
    await later.ask("library_remove", names=["Warden"])
    assert list(await later.items()) == ["Street toughs"]


async def test_it_has_the_foes_of_encounters_in_which_nobody_opened_it(venue):
    token = await start(venue, example("alley"))
    for name in ("Judge", "Warden"):
        gm = await venue.wire(token)
        await gm.ask({"type": "next", "encounter": {"combatants": [foe(name, id=name.lower())]}})
    assert list(await (await gm_of(venue, token)).items()) == ["Warden", "Judge", "Street toughs"]


async def test_no_copy_of_a_foe_takes_the_id_of_a_character_who_sits_out(venue):
    aldo, bren, *_, captain, guards = example("melee")["combatants"]
    token = await start(venue, example("melee") | {"combatants": [aldo, bren | {"id": "guard-2"}, captain]})
    gm = await venue.wire(token)
    await gm.command(END)
    await gm.ask({"type": "next", "encounter": {"combatants": [guards]}, "sit_out": ["guard-2"]})
    gm = await venue.wire(token)
    more = {"type": "add_combatant", "sheet": guards | {"name": "Sentry"}, "text": "More."}
    assert (await gm.command(more))["type"] == "accepted"
    view = (await venue.wire(token)).latest["view"]
    assert (len(view["control"]), "guard-2" in view["control"], "guard-2" in view["seats"]) == (11, False, True)


async def test_a_backup_has_both_libraries_and_catches_up_with_them(tmp_path):
    live, backup = tmp_path / "live.db", tmp_path / "backup.db"
    async with serving(live) as venue:
        host, token = await the_host(venue), await start(venue, example("alley"))
        for name in ("Monday", "Tuesday"):
            await host.keep(foe(name))
            await (await gm_of(venue, token)).keep(foe(f"Our {name}"))
            assert (await asyncio.to_thread(tiltyard, "copy", live, backup)).returncode == 0
    async with serving(backup) as venue:
        assert list(await (await the_host(venue)).items()) == ["Tuesday", "Monday"]
        assert list(await (await gm_of(venue, token)).items()) == ["Street toughs", "Our Tuesday", "Our Monday"]


async def test_only_an_import_or_a_save_takes_an_import_s_place(venue):
    host = await the_host(venue)

    async def soak_after(origin, soak):
        await host.keep(foe("Guard", soak=soak, wounds=3, at=[1, 1]), origin=origin)
        return (await host.items())["Guard"]["sheet"]["soak"]

    steps = [("played", 1), ("played", 2), ("typed", 3), ("imported", 4), ("typed", 5), ("played", 6), ("saved", 7)]
    assert [await soak_after(*step) for step in steps] == [1, 1, 3, 4, 4, 4, 7]
    assert (await host.items())["Guard"]["sheet"] == foe("Guard", soak=7)


async def test_a_browser_s_namesakes_all_move_in_once_however_often_they_are_sent(venue):
    host = await the_host(venue)
    await host.keep(foe("Guard", soak=1))
    for _ in range(2):
        await host.keep(foe("Guard", soak=2), foe("Guard", soak=3), origin="browser", arrival="laptop")
    soaks = {item["sheet"]["name"]: item["sheet"]["soak"] for item in (await host.items()).values()}
    assert soaks == {"Guard": 1, "Guard 2": 2, "Guard 3": 3}
    assert (await host.page())["arrivals"] == ["laptop"]


async def test_a_full_library_comes_in_pages_and_refuses_one_more(venue):
    host = await the_host(venue)
    await host.keep(*(foe(f"Foe no{n}") for n in range(MAX_ITEMS)))
    assert list(await host.items()) == [f"Foe no{n}" for n in range(MAX_ITEMS)]
    assert max(len(json.dumps(frame)) for frame in host.wire.frames) < 2**20
    refused = await host.keep(foe("Foe no1", soak=9), foe("One more"))
    assert refused["code"] == "library_full"
    assert "5,000 combatants" in refused["message"]
    assert (await host.page())["version"] == 1
    # Its own foes find no room, and the campaign still has the library.
    gm = await gm_of(venue, await start(venue, example("alley"), library=True))
    assert (await gm.page())["total"] == MAX_ITEMS


async def test_a_library_and_each_item_are_limited_in_bytes(venue):
    host = await the_host(venue)
    assert (await host.keep(foe("Windbag", notes="x" * 2**17)))["code"] == "too_big"
    replies = [await host.keep(*(foe(f"Foe {a}{b}", notes="x" * 10**5) for b in range(30))) for a in "abc"]
    assert [reply.get("code") for reply in replies] == [None, None, "library_full"]
    assert "8 MiB" in replies[-1]["message"]


@pytest.mark.parametrize("sheet", [{}, {"name": 7}, {"name": ""}, {"name": "x" * 81}])
async def test_a_sheet_needs_a_name(venue, sheet):
    refused = await (await the_host(venue)).keep(sheet)
    assert refused["code"] == "bad_sheet"
    assert "name" in refused["message"]


async def test_house_rules_are_checked_named_and_remembered_as_last_used(venue):
    host = await the_host(venue)
    assert "preset" in (await host.ask("house_rules", name="Ours", options={"preset": "homemade"}))["message"]
    assert (await host.ask("house_rules", name="Ours", options={"short_squares": 50}))["code"] == "bad_encounter"
    await host.ask("house_rules", name="Ours", options={"Defense cap": "3"})
    gm = await gm_of(venue, await start(venue, example("alley") | {"options": {"defense_cap": 3}}, library=True))
    assert (await gm.page())["house_rules"] == {"Ours": {"defense_cap": 3}}
    assert (await host.page())["last_options"] == {"defense_cap": 3}
    replies = [await host.ask("house_rules", name=f"Set {n}", options={}) for n in range(MAX_HOUSE_RULES)]
    assert [reply.get("code") for reply in replies[-2:]] == [None, "library_full"]
    await host.ask("house_rules", name="Ours", options=None)
    assert "Ours" not in (await host.page())["house_rules"]


async def test_a_damaged_library_leaves_the_table_open_and_can_be_emptied(venue):
    created = await venue.host.create(example("alley"))
    gm = await gm_of(venue, created.seats["gm"])
    await gm.keep(foe("Wardens"))
    await venue.node.store.set_setting(libraries.of_campaign(created.encounter), VALUE, '"AAAA"')
    assert (await gm.ask("library"))["code"] == "library_damaged"
    assert (await gm.wire.command({"type": "say", "text": "Still here."}))["type"] == "accepted"
    await gm.ask("library_remove", everyone=True)
    assert list(await gm.items()) == ["Street toughs"]


@on_one_server
async def test_saved_conditions_are_checked_named_by_kind_and_the_campaign_s_alone(address):
    poisoned = {"modifier": {"name": "Poisoned", "setback": 2}, "turns": 3}
    async with serving(address) as venue:
        token = await start(venue, example("alley"))
        gm, other = await gm_of(venue, token), await gm_of(venue, await start(venue, example("alley")))

        async def save(name, kind, command):
            return await gm.wire.ask(
                {"type": "condition", "rules": "structured", "name": name, "kind": kind, "command": command}
            )

        await save("Poisoned", "add_modifier", poisoned | {"turns": 1})
        await save("Poisoned", "add_modifier", poisoned | {"combatant": "vex", "text": "A secret."})
        await save("Poisoned", "set_environment", {"modifier": poisoned["modifier"]})
        assert (await save("Slow", "add_modifier", poisoned | {"turns": "many"}))["path"] == ["turns"]
        assert (await save("Shot", "attack", {"target": "vex"}))["code"] == "bad_command"
        assert len((await gm.ask("conditions"))["result"]["conditions"]) == 2
        await save("Poisoned", "set_environment", None)
        assert (await other.ask("conditions"))["result"]["conditions"] == []
    async with serving(address) as venue:
        kept = (await (await gm_of(venue, token)).ask("conditions"))["result"]["conditions"]
        assert kept == [{"name": "Poisoned", "command": poisoned | {"type": "add_modifier"}}]
