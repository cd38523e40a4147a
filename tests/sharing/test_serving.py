"""What is made to be passed on holds no secret, whoever asks and whether or not the encounter is opened."""

import asyncio
import json

import pytest

from tests.clients.kit import new
from tests.duelling import script
from tests.kit import Game, example
from tests.live import serving, tiltyard
from tests.narrative.structured.kit import RIFLE, crew, gang
from tests.server.kit import END, sql
from tests.sharing.kit import data_in
from tests.wheel.kit import sheet
from tiltyard.server.archive import sharing

SECRETS = ("Lurker", "lurker", "He is the traitor", "The crane will fall", "Nobody must know", "Heights")
AMBUSH = {
    "rules": "structured",
    "combatants": [
        crew("vex"),
        gang("boss", notes="He is the traitor", motivations={"fear": "Heights"}),
        gang("lurker", weapons=[RIFLE], hidden=True, range="long"),
    ],
}
PLAY = (
    {"type": "note", "text": "The crane will fall"},
    {"type": "improvise", "combatant": "lurker", "skill": "perception", "text": "Nobody must know"},
    {"type": "adjust", "combatant": "lurker", "value": "wounds", "to": 9, "text": "Nobody must know"},
    {"type": "improvise", "combatant": "vex", "skill": "athletics", "text": "The fence."},
    END,
)


async def ask(wire, kind, **fields):
    reply = await wire.ask({"type": kind, **fields})
    assert reply["type"] == "answer", reply
    return reply["result"]


async def viewer(wire, **fields):
    parts = [await ask(wire, "viewer", **fields)]
    while parts[-1]["more"]:
        parts.append(await ask(wire, "viewer", part=len(parts), **fields))
    return "".join(part["text"] for part in parts)


async def shared_by(wire):
    return [await ask(wire, "recap"), await ask(wire, "luck"), data_in(await viewer(wire))]


def secrets_in(value):
    return [secret for secret in SECRETS if secret in json.dumps(value)]


async def ambush(venue):
    created = await venue.host.create(AMBUSH, seed=1)
    gm = await venue.wire(created.seats["gm"])
    for command in PLAY:
        assert (await gm.command(command))["type"] == "accepted"
    return created, gm


@pytest.mark.parametrize("opened", [False, True])
async def test_every_seat_gets_what_a_spectator_saw_in_play(address, opened):
    async with serving(address) as venue:
        created, gm = await ambush(venue)
        if opened:
            assert (await gm.command({"type": "open"}))["type"] == "accepted"
        assert secrets_in(await ask(gm, "export")) == list(SECRETS)
        shared = await shared_by(gm)
        assert secrets_in(shared) == []
        assert "**Crew** (Vex) against **Gang** (Boss)." in shared[0]["markdown"]
        assert {who: each["rolls"] for who, each in shared[1]["combatants"].items()} == {"vex": 1}
        for seat in ("vex", "spectator"):
            assert await shared_by(await venue.wire(created.seats[seat])) == shared


async def test_a_locked_script_is_not_in_its_own_player_s_viewer(venue):
    created = await venue.host.create(example("duel"), seed=1)
    aldo = await venue.wire(created.seats["aldo"])
    await aldo.command(script("aldo", "disarm, avoid / avoid / avoid"), prompt=aldo.latest["prompts"][0]["id"])
    await aldo.reach(2)
    assert '"action": "disarm"' in json.dumps(aldo.entries)
    assert '"action":"disarm"' not in data_in(await viewer(aldo))
    assert await shared_by(aldo) == await shared_by(await venue.wire(created.seats["spectator"]))


async def test_every_seat_s_secrets_are_there_on_request_once_opened_and_a_later_note_is_not(venue):
    _, gm = await ambush(venue)
    assert (await gm.ask({"type": "viewer", "every_seat": True}))["code"] == "sealed"
    await gm.command({"type": "open"})
    await gm.command({"type": "note", "text": "Next week, the docks"})
    data = data_in(await viewer(gm, every_seat=True))
    assert (secrets_in(data), "Next week" in data) == (list(SECRETS), False)


async def test_the_server_and_the_command_line_make_the_same_things(venue, tmp_path):
    game = Game(example("firefight"), seed=3).play_out(3)
    game.send("gm", {"type": "open"})
    created = await venue.host.load(game.journal.export("gm").decode())
    link, log, page = str(venue.host.link_to(created.seats["gm"])), tmp_path / "log.jsonl", tmp_path / "page.html"
    gm = await venue.wire(created.seats["gm"])

    async def printed(*words):
        return (await asyncio.to_thread(tiltyard, *words, check=True)).stdout

    await printed("export", link, "--out", log)
    await printed("replay", log, "--html", page)
    assert await viewer(gm, every_seat=True) == page.read_text()
    assert any(frame["result"]["more"] for frame in gm.frames if frame["type"] == "answer"), "it came in parts"
    assert (await ask(gm, "recap"))["markdown"] == await printed("recap", link)
    assert (await ask(gm, "luck"))["combatants"] == json.loads(await printed("luck", link, log, "--json"))


@pytest.mark.parametrize("opened", [False, True])
def test_the_gm_s_export_gives_no_secret_away(cli, saved, tmp_path, opened):
    game = Game(AMBUSH)
    for command in (*PLAY, *[{"type": "open"}] * opened):
        game.send("gm", command)
    log = saved(game)
    assert secrets_in(log.read_text()) == list(SECRETS)
    cli("replay", log, "--html", tmp_path / "page.html", "--seat", "spectator")
    assert (
        secrets_in([cli("recap", log), cli("luck", log, "--json"), data_in((tmp_path / "page.html").read_text())]) == []
    )


def test_a_dead_link_is_refused_without_being_printed(cli, server):
    token = new(cli, server)["seats"]["gm"][::-1]
    for command in ("recap", "luck"):
        assert token not in cli(command, f"{server.url}#{token}", status=1)


async def test_a_part_out_of_order_and_a_log_too_long_are_refused(venue, monkeypatch):
    _, gm = await ambush(venue)
    assert (await gm.ask({"type": "viewer", "part": 1}))["code"] == "out_of_order"
    monkeypatch.setattr(sharing, "MAX_COMMITS", 3)
    for kind in ("recap", "viewer"):
        assert (await gm.ask({"type": kind}))["code"] == "too_long"


async def two_evenings(venue):
    """Each evening everyone makes one test of four dice: at Ob 1, and then at Ob 2. Cass joins for the second."""
    foe = sheet("foe", "road", control="gm")
    first = await venue.host.create({"name": "One", "rules": "fight", "combatants": [sheet("aldo", "ford"), foe]})

    async def test_everyone(gm, obstacle):
        for who in gm.latest["view"]["names"]:
            test = {"type": "improvise", "combatant": who, "ability": "sword", "obstacle": obstacle, "text": "So."}
            assert (await gm.command(test))["type"] == "accepted"

    await test_everyone(gm := await venue.wire(first.seats["gm"]), obstacle=1)
    await gm.command(END)
    newcomers = [sheet("cass", "ford"), sheet("thug", "road", control="gm")]
    second = await gm.ask({"type": "next", "encounter": {"name": "Two", "rules": "fight", "combatants": newcomers}})
    await test_everyone(await venue.wire(first.seats["gm"]), obstacle=2)
    return first, second


async def expected_by(wire, **fields):
    return {
        who: (each["rolls"], each["expected"])
        for who, each in (await ask(wire, "luck", **fields))["combatants"].items()
    }


async def test_a_campaign_s_luck_covers_what_the_link_opens_with_the_gm_s_combatants_as_one(address):
    async with serving(address) as venue:
        first, second = await two_evenings(venue)
        aldo, cass = await venue.wire(first.seats["aldo"]), await venue.wire(second["seats"]["cass"])
        once, twice = (1, 11 / 16), (2, 15 / 16 + 11 / 16)
        assert await expected_by(aldo) == {"aldo": once, "cass": once, "thug": once}
        assert await expected_by(aldo, campaign=True) == {"aldo": twice, "cass": once, "gm": twice}
        assert await expected_by(cass, campaign=True) == {"aldo": once, "cass": once, "gm": once}


async def test_a_damaged_encounter_is_left_out_of_a_campaign_s_luck_and_named(venue, tmp_path):
    first, _ = await two_evenings(venue)
    aldo = await venue.wire(first.seats["aldo"])
    sql(
        tmp_path / "log.db",
        "update commits set body = cast(replace(cast(body as text), '\"obstacle\":1', '\"obstacle\":0') as blob)",
    )
    found = await ask(aldo, "luck", campaign=True)
    assert (found["combatants"]["aldo"]["rolls"], found["notes"][0]) == (
        1,
        "“One” is left out: its log cannot be read.",
    )
