"""Two encounters that differ in one unrevealed secret look alike to every other seat, by every way of looking."""

import json
import re
from random import Random

import pytest

from tests.duelling import script
from tests.kit import example
from tiltyard.domain.engine.projection import secrecy

LEGAL = ["strike", "avoid", "block", "feint", "push", "counterstrike", "beat", "wait"]


def alike(frames):
    """But for digests, times and random ids."""
    return re.sub(r"\b[0-9a-f]{12,64}\b|\b1[0-9]{12}\b", "?", json.dumps(frames, indent=1)).splitlines()


async def look_every_way(wire, seq, probes):
    await wire.reach(seq)
    asked = [{"type": "history"}, {"type": "export"}, {"type": "timeline"}, {"type": "party"}]
    for at in range(1, seq + 1):
        asked += [{"type": "replay", "at": at}, {"type": "explain", "commit": at}, {"type": "preview", "to": at}]
        asked += [{"type": "replay", "at": at, "seat": seat} for seat in ("*", "gm", "aldo")]
    for message in asked:
        await wire.ask(message)
    for probe in probes:
        for prompt in [None, *(prompt["id"] for prompt in wire.latest["prompts"])]:
            assert (await wire.command(probe, "probe", prompt))["type"] == "rejected"
    return alike(wire.frames)


def random_script(rng):
    double = rng.randrange(3)
    actions = iter(rng.sample(LEGAL, 4))
    volleys = [[{"action": next(actions)} for _ in range(1 + (volley == double))] for volley in range(3)]
    return {"type": "script", "combatant": "aldo", "volleys": volleys}


async def others_see_of_a_script(venue, script):
    seats = (await venue.host.create(example("duel"), seed=1)).seats
    aldo, *others = [await venue.wire(seats[seat]) for seat in ("aldo", "bren", "gm", "spectator")]
    assert (await aldo.command(script, "one", aldo.latest["prompts"][0]["id"]))["type"] == "accepted"
    await others[0].command({"type": "say", "text": "Ready?"}, "two")
    await others[1].command({"type": "rewind", "to": 2, "text": "Once more."}, "three")
    others.append(await venue.wire(seats["bren"]))
    probes = [{"type": "unlock", "combatant": "aldo"}, script | {"volleys": []}]
    return [await look_every_way(wire, 4, probes) for wire in others]


@pytest.mark.parametrize("seed", range(6))
async def test_a_script_and_its_shape_are_secret_from_everyone_the_gm_included(venue, seed):
    rng = Random(seed)
    one, other = random_script(rng), random_script(rng)
    assert one != other
    assert await others_see_of_a_script(venue, one) == await others_see_of_a_script(venue, other)


async def test_with_the_projection_off_the_same_comparison_fails(venue, monkeypatch):
    monkeypatch.setattr(secrecy, "may_open", lambda *_: True)
    rng = Random(0)
    one, other = [await others_see_of_a_script(venue, random_script(rng)) for _ in range(2)]
    assert all(ours != theirs for ours, theirs in zip(one, other, strict=True))


SNIPER = {
    "id": "sniper",
    "name": "Sniper",
    "side": "gang",
    "control": "gm",
    "tier": "rival",
    "hidden": True,
    "characteristics": {"brawn": 2, "agility": 4, "intellect": 2, "cunning": 2, "willpower": 2, "presence": 1},
    "soak": 2,
    "wound_threshold": 10,
}


async def others_see_of_an_alley(venue, seed, sniper):
    document = example("alley")
    document["combatants"] += [SNIPER] if sniper else []
    seats = (await venue.host.create(document, seed)).seats
    gm, vex, spectator = [await venue.wire(seats[seat]) for seat in ("gm", "vex", "spectator")]
    rng, seq, hidden_turns = Random(seed), gm.latest["seq"], 0
    for step in range(12):
        for wire in (gm, vex):
            await wire.reach(seq)
        lurking = [prompt for prompt in gm.latest["prompts"] if prompt.get("hidden")]
        if rng.random() < 0.6:
            wire, prompt = next((w, p) for w in (gm, vex) for p in w.latest["prompts"] if not p.get("hidden"))
            reply = await wire.command(prompt["default"], f"step {step}", prompt["id"])
        elif lurking:
            hidden_turns += 1
            reply = await gm.command(lurking[0]["default"], f"step {step}", lurking[0]["id"])
        else:
            reply = await gm.command({"type": "note", "text": "Nothing, really."}, f"step {step}")
        assert reply["type"] == "accepted"
        seq = max(wire.latest["seq"] for wire in (gm, vex))
    assert bool(hidden_turns) == sniper
    seq = (await gm.command({"type": "rewind", "to": 2, "text": "Once more."}, "last"))["seq"]
    probes = [
        {"type": "end_turn", "combatant": "sniper"},
        {"type": "maneuver", "combatant": "vex", "maneuver": "engage", "target": "sniper"},
        {"type": "maneuver", "combatant": "vex", "maneuver": "engage", "target": "snipe"},
        {"type": "nudge", "seat": "sniper"},
    ]
    return [await look_every_way(wire, seq, probes) for wire in (vex, spectator)]


@pytest.mark.parametrize("seed", range(4))
async def test_a_hidden_combatant_looks_like_a_gm_taking_notes(venue, seed):
    assert await others_see_of_an_alley(venue, seed, True) == await others_see_of_an_alley(venue, seed, False)


async def others_see_of_notes(venue, name, player, notes):
    document = example(name)
    document["combatants"][-1] |= {"control": "gm", "notes": notes}
    seats = (await venue.host.create(document, seed=1)).seats
    gm, *others = [await venue.wire(seats[seat]) for seat in ("gm", player, "spectator")]
    newcomer = document["combatants"][-1] | {"id": "newcomer"}
    assert (await gm.command({"type": "add_combatant", "sheet": newcomer}, "one"))["type"] == "accepted"
    assert notes in json.dumps(gm.frames[0]["view"])
    return [await look_every_way(wire, gm.latest["seq"], []) for wire in others]


@pytest.mark.parametrize(("name", "player"), [("duel", "aldo"), ("alley", "vex")])
async def test_notes_on_the_gm_s_combatants_look_like_none(venue, name, player):
    noted = await others_see_of_notes(venue, name, player, "Will turn coat.")
    assert noted == await others_see_of_notes(venue, name, player, "")


async def others_see_of_a_leave(venue, words):
    seats = (await venue.host.create(example("duel"), seed=1)).seats
    aldo, gm, *others = [await venue.wire(seats[seat]) for seat in ("aldo", "gm", "bren", "spectator")]
    command, prompt = script("aldo", words), aldo.latest["prompts"][0]["id"]
    await aldo.command({"type": "challenge_refusal", "command": command, "prompt": prompt}, "one")
    await gm.command({"type": "verdict", "challenge": 2, "verdict": "allowed", "text": "This once."}, "two")
    assert (await aldo.command(command, "three", prompt))["type"] == "accepted"
    return [await look_every_way(wire, 4, [{"type": "erase", "commit": 2}]) for wire in others]


async def test_the_rule_that_a_script_was_allowed_to_break_is_secret(venue):
    too_fast = await others_see_of_a_leave(venue, "strike, strike / strike / strike")
    assert too_fast == await others_see_of_a_leave(venue, "avoid, avoid / avoid, avoid / avoid")
