"""A player whose character is taken out of the encounter, and added again."""

import pytest
from playwright.sync_api import expect

from tests.web.kit import example

ABSENT = "is not in the encounter now"


def add_by_hand(gm, name):
    gm.tap("Rulings", "Add combatants", "Add a character")
    gm.top.get_by_label("Name", exact=True).first.fill(name)
    gm.tap("Done")


@pytest.mark.parametrize("name", ["alley", "duel"])
def test_a_latecomer_who_is_rewound_away_is_told_and_gets_her_seat_back(club, name):
    seats = club.create(example(name), seed=1)
    gm = club.laptop(seats["gm"])
    add_by_hand(gm, "Kit")
    gm.finish("Bring them in")
    kit = club.phone(seats["invitation"])
    kit.tap("Kit")
    kit.sees("· Kit")
    before = club.state(seats["gm"])["view"]

    def rewind():
        gm.reach(club.command(seats["gm"], {"type": "rewind", "to": 1, "text": "From the top."})["seq"])
        kit.sees(f"Kit {ABSENT}")

    def bring_her_in():
        gm.sees("Back in Kit's seat")
        gm.finish("Bring them in")
        expect(kit.page.get_by_text(ABSENT)).to_have_count(0)
        after = club.state(seats["gm"])["view"]
        assert (list(after["seats"]), after["control"], after["sides"]) == (
            list(before["seats"]),
            before["control"],
            before["sides"],
        )

    rewind()
    kit.look(f"absent-{name}-phone")
    add_by_hand(gm, "kit")
    bring_her_in()

    club.command(seats["gm"], {"type": "rewind", "to": 2, "text": "As she first was."})
    rewind()
    gm.tap("Rulings", "Add combatants")
    gm.sees("has a seat, and is not in the encounter")
    gm.look(f"bring-back-{name}-laptop")
    gm.tap(gm.top.get_by_role("button", name="Bring back"))
    gm.sees("'s seat")
    gm.finish("Bring them in")
    expect(kit.page.get_by_text(ABSENT)).to_have_count(0)
    assert club.state(seats["gm"])["view"]["control"] == before["control"]


def test_a_seat_is_found_by_its_character_s_name_and_no_foe_takes_it(club):
    seats = club.create(example("alley"), seed=1)
    sheet = example("alley")["combatants"][0] | {"id": "pc-17", "name": "Zoë"}
    club.command(seats["gm"], {"type": "add_combatant", "sheet": sheet, "text": "Late."})
    club.command(seats["gm"], {"type": "rewind", "to": 1, "text": "From the top."})
    gm = club.phone(seats["gm"])
    add_by_hand(gm, "Zoe")
    gm.sees("Back in Zoë's seat")
    gm.tap("Remove Zoe", "Add opposition")
    gm.top.get_by_label("Name", exact=True).first.fill("pc 17")
    gm.tap("Done", "Bring back Zoë", "Done")
    gm.look("bring-back-phone")
    gm.finish("Bring them in")
    control = club.state(seats["gm"])["view"]["control"]
    assert control == {"vex": "vex", "toughs": "gm", "pc-17-2": "gm", "pc-17": "pc-17"}
