"""The GM saves a condition once, and has it for any combatant, on any device, for the whole campaign."""

from playwright.sync_api import expect

from tests.web.kit import example


def game(club, token):
    return club.state(token)["view"]["game"]


def test_a_fight_s_modifier_is_saved_used_in_the_next_encounter_and_forgotten_with_undo(club):
    token = club.create(example("duel"), seed=1)["gm"]
    gm = club.laptop(token)
    gm.tap("Rulings", "Adjust")
    expect(gm.button("Adjust")).to_be_disabled()
    gm.close_sheets()
    gm.tap("Rulings", "Add a modifier")
    expect(gm.button("Save for later")).to_be_disabled()
    gm.fill("Name", "Mud")
    gm.tap("More Obstacle", "More Obstacle", "Until lifted", "Save for later")
    gm.sees("Mud is saved")
    expect(gm.button("Save for later")).to_be_disabled()
    gm.look("saved-form-laptop")
    gm.tap("Forget Mud")
    expect(gm.button("Mud")).to_have_count(0)
    gm.tap("Undo")
    expect(gm.button("Mud")).to_be_visible()
    assert game(club, token)["fighters"]["aldo"]["modifiers"] == []

    club.command(token, {"type": "end", "text": "Enough."})
    ogre = example("duel")["combatants"][1] | {"id": "ogre", "name": "Ogre", "side": "hill", "control": "gm"}
    club.ask({"type": "join", "token": token}, {"type": "next", "encounter": {"name": "Hill", "combatants": [ogre]}})
    phone = club.phone(token)
    phone.tap("Rulings", "Ogre")
    phone.sees("Add a saved condition")
    phone.look("saved-shortcuts-phone")
    phone.finish("Mud")
    [mud] = game(club, token)["fighters"]["ogre"]["modifiers"]
    assert (mud["name"], mud["ob"], mud["lasts"]) == ("Mud", 2, "lasting")


def test_a_structured_modifier_and_an_environment_are_saved_apart_and_fill_their_forms(club):
    token = club.create(example("alley"), seed=1)["gm"]
    gm = club.phone(token)
    gm.tap("Rulings", "Environment")
    gm.fill("Name of the modifier", "Smoke")
    gm.tap("More Setback", "Save for later")
    gm.sees("Smoke is saved")
    gm.close_sheets()
    gm.tap("Rulings", "Vex", "Add a modifier")
    gm.fill("Name of the modifier", "Poisoned")
    gm.tap("More Difficulty", "Save for later")
    gm.sees("Poisoned is saved")
    expect(gm.button("Smoke")).to_have_count(0)
    gm.tap("More Boost", "Poisoned")
    gm.look("saved-form-phone")
    gm.finish("Add a modifier")
    gm.tap("Rulings", "Environment", "Smoke")
    gm.finish("Add it to the scene")
    now = game(club, token)
    [poisoned] = [each for each in now["combatants"]["vex"]["effects"].values() if each["name"] == "Poisoned"]
    assert "difficulty" in poisoned["does"]
    assert "boost" not in poisoned["does"]
    assert now["environment"]["Smoke"]["setback"] == 2
