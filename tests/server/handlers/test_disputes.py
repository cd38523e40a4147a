"""Corrections over the wire: the contract's names, a restart, and the campaign."""

import pytest

from tests.kit import example
from tests.live import serving
from tests.narrative.structured.kit import crew, gang
from tiltyard.clients.client import Refused
from tiltyard.server.protocol import messages

ALLEY = {"name": "Alley", "rules": "structured", "typed_dice": True, "combatants": [crew("vex"), gang("boss")]}
COVER = {"type": "roll_die", "combatant": "boss", "die": "setback"}
BLANK, SUCCESS, FAILURE = 1, 2, 3


async def vex_is_shot(venue):
    """Boss throws one success, which does 6 + 1 - 2 wounds. Gives the links, the GM, Vex and the line."""
    created = await venue.host.create(ALLEY, seed=1)
    gm, vex = await venue.seat(created.seats["gm"]), await venue.seat(created.seats["vex"])
    await gm.send({"type": "set_orders", "orders": []})
    await vex.until(lambda: vex.seq == gm.seq)
    if vex.prompts:
        await vex.send(vex.prompts[0].default, vex.prompts[0].id)
    await gm.until(lambda: gm.prompts)
    await gm.send({"type": "attack", "combatant": "boss", "target": "vex"}, gm.prompts[0].id)
    await gm.send({"type": "roll", "faces": [SUCCESS, *[BLANK] * 4]}, gm.prompts[0].id)
    assert wounds(gm) == 5
    return created, gm, vex, gm.seq


def wounds(client):
    return client.view.game.combatants["vex"].wounds


async def test_a_proposed_correction_is_previewed_played_and_finished_after_a_restart(tmp_path):
    async with serving(tmp_path / "log.db") as venue:
        created, gm, vex, line = await vex_is_shot(venue)
        await gm.send(gm.prompts[0].default, gm.prompts[0].id)
        await vex.send({"type": "challenge", "commit": line, "text": "My cover!", "correction": COVER})
        at = vex.seq
        tried = await vex.ask(messages.Preview(commit=line, correction=COVER))
        # A setback die shows a failure on 2 of its 6 faces.
        assert sum(each["chance"] for each in tried["outcomes"] if not each["same"]) == pytest.approx(2 / 6)
        assert (tried["later"], tried["seq"], vex.seq) == (1, at, at)
        verdict = {"type": "verdict", "challenge": at, "verdict": "replayed", "correction": COVER, "text": "Yes."}
        await gm.send(verdict)
        assert (gm.view.replaying, gm.prompts[0].detail.dice) == (True, ("setback",))
    async with serving(tmp_path / "log.db") as venue:
        gm = await venue.seat(created.seats["gm"])
        await gm.send({"type": "roll", "faces": [FAILURE]}, gm.prompts[0].id)
        assert (wounds(gm), gm.view.replaying, gm.view.game.turn.combatant) == (0, False, "vex")


async def test_a_preview_names_either_a_rewind_or_a_correction(venue):
    gm = await venue.seat((await venue.host.create(example("duel"))).seats["gm"])
    for message in (messages.Preview(), messages.Preview(1, 1), messages.Preview(1, None, COVER)):
        with pytest.raises(Refused, match="either"):
            await gm.ask(message)


async def test_a_dispute_in_an_earlier_encounter_reaches_the_gm_and_the_party_once(venue):
    created, first, vex, line = await vex_is_shot(venue)
    await first.send({"type": "end", "text": "Enough."})
    following = {"rules": "structured", "combatants": [gang("cop")]}
    await first.ask(messages.Next(following))
    second = await venue.seat(created.seats["gm"])
    await second.send({"type": "adjust", "combatant": "vex", "value": "wounds", "to": 8, "text": "Shot again."})

    await vex.send({"type": "challenge", "commit": line, "text": "My cover!"})
    await second.until(lambda: second.view.earlier)
    assert second.view.earlier[created.encounter].challenges == 1
    await first.send(
        {"type": "verdict", "challenge": vex.seq, "verdict": "replayed", "correction": COVER, "text": "Yes."}
    )
    await second.until(lambda: second.view.earlier[created.encounter].waits_for)
    news = second.view.earlier[created.encounter]
    assert (news.challenges, news.difference, news.waits_for) == (0, {}, ("gm",))
    await first.send({"type": "roll", "faces": [FAILURE]}, first.prompts[0].id)

    await second.ask(messages.Next(following))
    third = await venue.seat(created.seats["gm"])
    news = third.view.earlier[created.encounter]
    assert (news.name, news.challenges, news.difference) == ("Alley", 0, {"vex": {"wounds": -5}})
    await third.send({"type": "carry_difference", "encounter": created.encounter, "text": "So."})
    assert (wounds(third), third.view.earlier) == (8 - 5, {})

    await third.ask(messages.Next(following))
    await first.send({"type": "adjust", "combatant": "vex", "value": "strain", "to": 1, "text": "And so."})
    fourth = await venue.seat(created.seats["gm"])
    assert fourth.view.earlier[created.encounter].difference == {"vex": {"strain": 1}}


async def test_a_fighter_s_wounds_armor_and_artha_are_carried_over_as_a_difference(venue):
    created = await venue.host.create(example("two-on-one"))
    first = await venue.seat(created.seats["gm"])
    adjust = {"type": "adjust", "combatant": "ysolde", "text": "So."}
    await first.send(adjust | {"wounds": ["midi"], "armor": {"head": {"name": "Light mail", "lost": 1}}})
    await first.ask(messages.Next({"rules": "fight", "combatants": example("two-on-one")["combatants"][1:]}))
    second = await venue.seat(created.seats["gm"])
    await second.send(adjust | {"wounds": ["midi", "light"], "artha": {"fate": 1}})
    await first.send(
        adjust | {"wounds": ["light"], "armor": {"head": "Light mail"}, "artha": {"fate": 3, "persona": 1}}
    )
    await second.send({"type": "carry_difference", "encounter": created.encounter, "text": "So."})
    ysolde = second.view.game.fighters["ysolde"]
    assert (ysolde.wounds, ysolde.armor["head"].lost, ysolde.artha.fate) == (("light", "light"), 0, 2)


async def test_a_critical_injury_is_carried_over_without_what_it_did_at_the_time(venue):
    created, first, _, _ = await vex_is_shot(venue)
    await first.send({"type": "inflict_critical", "combatant": "vex", "roll": 22, "text": "So."})
    await first.ask(messages.Next({"rules": "structured", "combatants": [gang("cop")]}))
    second = await venue.seat(created.seats["gm"])
    await first.send({"type": "heal_critical", "combatant": "vex", "injury": "injury-1", "text": "No."})
    await first.send({"type": "inflict_critical", "combatant": "vex", "roll": 1, "text": "Grazed, for 1 strain."})
    await second.send({"type": "carry_difference", "encounter": created.encounter, "text": "So."})
    vex = second.view.game.combatants["vex"]
    assert ([injury.name for injury in vex.injuries.values()], vex.strain) == (["Grazed"], 1)
