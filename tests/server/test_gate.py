"""What a handler is given leads to no state, and a projection refuses what its viewer may not have."""

import pytest

from tests.duelling import AVOID, Duel, script
from tests.kit import example
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import RuleSet
from tiltyard.domain.engine.core.state import Dice, House, Scene, Table
from tiltyard.server.archive.reading import Archive


def public_values(thing, depth=4):
    """All that can be reached from it by public attributes."""
    yield thing
    if depth and type(thing).__module__.startswith("tiltyard."):
        for name in dir(thing):
            if not name.startswith("_"):
                yield from public_values(getattr(thing, name), depth - 1)


async def test_no_public_attribute_of_a_room_or_a_projection_leads_to_the_state_or_the_rules(venue):
    created = await venue.host.create(example("duel"), seed=1)
    await venue.wire(created.seats["aldo"])
    room = await venue.node.rooms.open(created.encounter)
    reached = [*public_values(room), *public_values(room.projection("aldo"))]
    assert room.broadcaster in reached
    assert [each for each in reached if isinstance(each, Table | House | Scene | Dice | Archive | RuleSet)] == []


@pytest.mark.parametrize("viewer", ["aldo", "spectator", "invitation"])
def test_only_the_gm_s_projection_has_the_party(viewer):
    duel = Duel()
    assert [sheet["id"] for sheet in duel.projection("gm").players()] == ["aldo", "bren"]
    with pytest.raises(Refusal, match="Only the GM"):
        duel.projection(viewer).party()


def test_a_seat_s_projection_has_no_prompt_of_another_seat():
    duel = Duel()
    [prompt] = duel.prompts("aldo")
    assert duel.projection("aldo").prompt(prompt.id) == prompt
    with pytest.raises(Refusal, match="no such prompt"):
        duel.projection("bren").prompt(prompt.id)


def test_another_seat_s_projection_can_be_borrowed_only_for_what_the_gm_has_opened():
    duel = Duel()
    duel.send("aldo", script("aldo", AVOID), duel.prompts("aldo")[0].id)
    with pytest.raises(Refusal, match="Until the GM opens"):
        duel.projection("bren").borrowed_from("aldo", upto=2)
    duel.gm("end")
    duel.send("gm", {"type": "open"})
    assert duel.projection("bren").borrowed_from("aldo", upto=2).viewer == "aldo"
