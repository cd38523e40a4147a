"""From a fight to the party's table, over the wire."""

import pytest

from tests.kit import example
from tiltyard.clients.client import Refused
from tiltyard.server.protocol import messages

BACK = {"name": "Between fights", "party_table": True, "combatants": []}


@pytest.mark.parametrize(
    ("name", "seat", "felling", "roll"),
    [
        ("duel", "aldo", {"wounds": ["mortal"]}, {"pool": "B4", "ob": 2}),
        ("alley", "vex", {"value": "wounds", "to": 30}, {"pool": "yygpp"}),
    ],
)
async def test_a_party_that_is_all_down_comes_to_its_table_and_rolls(venue, name, seat, felling, roll):
    created = await venue.host.create(example(name))
    gm = await venue.seat(created.seats["gm"])
    party = [who for who in gm.view.seats if who != "gm"]
    for who in party:
        await gm.send({"type": "adjust", "combatant": who, "text": "So.", **felling})
    await gm.ask(messages.Next(BACK))
    player, watcher = await venue.seat(created.seats[seat]), await venue.seat(created.seats["spectator"])
    assert (player.view.party_table, player.view.waiting, list(player.view.names)) == (True, {}, party)
    await player.send({"type": "roll_dice", **roll})
    assert " rolls " in player.entries[-1].story[0].text
    with pytest.raises(Refused) as refused:
        await watcher.send({"type": "roll_dice", **roll})
    assert refused.value.code == "spectator"
