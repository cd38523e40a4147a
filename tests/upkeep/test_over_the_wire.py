"""Upkeep through a real server."""

import pytest

from tests.wheel.kit import sheet
from tiltyard.clients.client import Refused
from tiltyard.server.protocol import messages

INN = {"rules": "fight", "combatants": [sheet("aldo", "ford", gear=["Rope"]), sheet("bren", "ford")]}
AMBUSH = {"rules": "fight", "combatants": [sheet("bandit", "woods", control="gm")]}


async def test_edits_and_gifts_go_on_to_the_next_encounter(venue):
    seats = (await venue.host.create(INN)).seats
    aldo, gm = await venue.seat(seats["aldo"]), await venue.seat(seats["gm"])
    with pytest.raises(Refused, match="Did you mean 'knives'"):
        await aldo.send({"type": "edit_sheet", "combatant": "aldo", "skills": {"Knifes": "B3"}})
    changes = {"skills": {"Knives": 3}, "weapons": {"add": "Dagger"}, "weapon": "dagger"}
    await aldo.send({"type": "edit_sheet", "combatant": "aldo", **changes})
    await aldo.send({"type": "hand_item", "combatant": "aldo", "target": "bren", "item": "Rope"})
    await gm.ask(messages.Next(AMBUSH))
    gm = await venue.seat(seats["gm"])
    assert "bandit" in gm.view.names
    first, second = (await gm.ask(messages.Party()))["combatants"]
    assert (first["skills"]["knives"], first["weapons"][0]["name"]) == ("B3", "Dagger")
    assert (first.get("gear"), second["gear"]) == (None, ["Rope"])
