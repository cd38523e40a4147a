"""The editor of the next encounter: the party live, with the GM's edits on top."""

import json
import re

from playwright.sync_api import expect

from tests.narrative.structured.kit import KNIFE, PISTOL, car, crew, gang
from tests.web.kit import example

ADA, KIT, THUG = crew("ada", wounds=5, strain=4, weapons=[PISTOL, KNIFE]), crew("kit"), gang("thug")


def after_a_fight(club, **more):
    seats = club.create({"rules": "structured", "combatants": [ADA, KIT, THUG], **more}, seed=1)
    club.command(seats["gm"], {"type": "end", "text": "Enough."})
    return seats


def whole(club, seats):
    file = club.ask({"type": "join", "token": seats["gm"]}, {"type": "party", "whole": True})["result"]
    return file | {part: {each["id"]: each for each in file.get(part, ())} for part in ("combatants", "vehicles")}


def lead_on(gm, name):
    gm.fill("Name of the encounter", name)
    gm.tap("Lead them on")
    expect(gm.page.locator(".table[data-seq]")).to_contain_text(name)


def row(gm, who):
    return gm.page.locator(f".editor [data-combatant={who}]")


def test_an_edit_follows_a_weapon_that_is_handed_on(club):
    seats = after_a_fight(club)
    gm = club.laptop(seats["gm"])
    gm.tap("Next encounter", "Ada")
    gm.fill("Damage", 9, gm.top.get_by_role("group", name="weapon 1"))
    gm.finish("Done")
    club.command(seats["ada"], {"type": "hand_item", "combatant": "ada", "item": "Pistol", "target": "kit"})
    gm.sees("Play has changed Ada's weapons too.")
    gm.page.reload()
    gm.tap("Next encounter")
    gm.sees("Play has changed Ada's weapons too.")
    gm.look("next-clash-laptop")
    gm.tap("Kit")
    expect(gm.field("Damage", gm.top.get_by_role("group", name="weapon 2"))).to_have_value("9")
    gm.finish("Done")
    lead_on(gm, "The roof")
    ada, kit = whole(club, seats)["combatants"].values()
    assert [each["name"] for each in ada["weapons"]] == ["Knife"]
    assert [(each["name"], int(each["damage"])) for each in kit["weapons"]] == [
        ("Pistol", PISTOL["damage"]),
        ("Pistol 2", 9),
    ]


def test_a_recovery_and_the_gms_edits_both_hold_across_a_reload(club):
    seats = after_a_fight(club)
    gm, sent = club.laptop(seats["gm"]), []
    gm.tap("Next encounter", "Ada")
    gm.fill("Soak", 6)
    gm.fill("Damage", 9, gm.top.get_by_role("group", name="weapon 1"))
    club.command(seats["gm"], {"type": "adjust", "combatant": "ada", "value": "strain", "to": 2, "text": "Rest."})
    expect(row(gm, "ada")).to_contain_text("2 strain")
    expect(gm.field("Soak")).to_have_value("6")
    gm.finish("Done")

    gm.page.goto("about:blank")
    club.command(seats["ada"], {"type": "hand_item", "combatant": "ada", "item": "Knife", "target": "kit"})
    club.command(seats["gm"], {"type": "adjust", "combatant": "ada", "value": "strain", "to": 1, "text": "Rest."})
    gm.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(json.loads(frame))))
    gm.page.goto(f"{club.url}#{seats['gm']}")
    gm.tap("Next encounter")
    expect(row(gm, "ada")).to_contain_text("1 strain")
    lead_on(gm, "The roof")

    ada, kit = whole(club, seats)["combatants"].values()
    assert (ada["strain"], ada["wounds"], ada["soak"]) == (1, 5, 6)
    assert [(each["name"], int(each["damage"])) for each in ada["weapons"]] == [("Pistol", 9)]
    assert [each["name"] for each in kit["weapons"]] == ["Pistol", "Knife"]
    [message] = [each for each in sent if each["type"] == "next"]
    assert (message["encounter"]["combatants"], {who: set(fields) for who, fields in message["changes"].items()}) == (
        [],
        {"ada": {"soak", "weapons"}},
    )


def test_a_character_and_a_van_sit_one_out_and_come_back_as_they_were(club):
    seats = after_a_fight(club, vehicles=[car("van", "ada", hull=3)], story_points={"players": 0, "gm": 3})
    gm = club.phone(seats["gm"])
    gm.tap("Next encounter", "Remove Ada")
    gm.sees("The story points go on: players 0, GM 3.")
    gm.top.get_by_label("Van comes along").uncheck()
    gm.look("next-sitting-out-phone")
    lead_on(gm, "The inn")
    inn = whole(club, seats)
    assert (list(inn["combatants"]), inn["vehicles"], inn["story_points"]["gm"]) == (["kit"], {}, 3)

    gm = club.laptop(seats["gm"])
    gm.tap("Menu", "Next encounter")
    gm.sees("5 wounds", gm.page.get_by_role("region", name="Sitting this one out"))
    gm.sees("3 of 4 hull trauma")
    gm.look("next-sitting-out-laptop")
    gm.tap("Bring back Ada")
    gm.top.get_by_label("Van comes along").check()
    gm.top.get_by_label("New session").check()
    gm.top.get_by_text("Chase", exact=True).click()
    gm.top.get_by_role("group", name="Aboard").get_by_label("Ada").check()
    gm.look("next-chase-laptop")
    lead_on(gm, "The road")
    road = whole(club, seats)
    assert (list(road["combatants"]), road["combatants"]["ada"]["wounds"]) == (["ada", "kit"], 5)
    assert [road["vehicles"]["van"][field] for field in ("hull", "aboard", "speed")] == [3, ["ada"], 2]
    assert (road["story_points"]["players"], road["story_points"]["gm"]) == (2, 1)


def test_retiring_warns_first_and_then_the_link_is_dead(club):
    seats = after_a_fight(club)
    gm, ada = club.phone(seats["gm"]), club.phone(seats["ada"])
    gm.tap("Next encounter", "Remove Ada", "Retire Ada")
    gm.sees("the player's link stops working")
    gm.look("next-retire-phone")
    gm.finish("Retire for good")
    gm.sees("Will leave the campaign for good.")
    lead_on(gm, "The wake")
    ada.sees("This link no longer works")
    party = club.ask({"type": "join", "token": seats["gm"]}, {"type": "party", "campaign": True})["result"]
    assert list(party["characters"]) == ["kit"]


def test_an_imported_sheet_brings_back_a_character_who_sits_out(club, tmp_path):
    seats = after_a_fight(club)
    gm = club.laptop(seats["gm"])
    advanced = {"rules": "structured", "combatants": [crew("ada", side="party", agility=4), gang("cop")]}
    (tmp_path / "ada.json").write_text(json.dumps(advanced))
    gm.tap("Next encounter", "Remove Ada")
    gm.upload(tmp_path / "ada.json")
    expect(row(gm, "ada")).to_contain_text("5 wounds")
    lead_on(gm, "The raid")
    cast = whole(club, seats)["combatants"]
    assert list(cast) == ["ada", "kit", "cop"]
    assert (cast["ada"]["characteristics"]["agility"], cast["ada"]["wounds"], cast["ada"]["side"]) == (4, 5, "crew")


def test_a_new_session_is_offered_after_a_long_break_but_not_by_post(club):
    for pace, is_new in (({}, True), ({"slow": True}, False)):
        gm = club.laptop(after_a_fight(club, **pace)["gm"])
        gm.tap("Next encounter")
        expect(gm.top.get_by_label("New session")).not_to_be_checked()
        gm.page.clock.set_fixed_time(gm.page.evaluate("Date.now()") / 1000 + 9 * 3600)
        gm.fill("Name of the encounter", "Next morning")
        expect(gm.top.get_by_label("New session")).to_be_checked(checked=is_new)


def test_the_deadline_goes_on_with_play_by_post_and_ends_with_it(club):
    seats = after_a_fight(club, slow=True, deadline=86400)
    gm = club.laptop(seats["gm"])
    gm.tap("Next encounter")
    lead_on(gm, "By post")
    assert (club.state(seats["gm"])["view"]["slow"], club.state(seats["gm"])["view"]["deadline"]) == (True, 86400)
    gm.tap("Menu", "Next encounter")
    gm.top.get_by_label("Play by post").uncheck()
    lead_on(gm, "In one room")
    assert not {"slow", "deadline"} & set(whole(club, seats))


def test_references_go_with_whoever_is_removed_from_a_chase_and_come_back_with_undo(club, tmp_path):
    cars = [car("van", "ada", "kit"), car("bike", "thief")]
    chase = {"rules": "structured", "kind": "driving", "fleeing": "thieves", "vehicles": cars}
    chase["combatants"] = [ADA, KIT, THUG, gang("thief", side="thieves")]
    (tmp_path / "chase.json").write_text(json.dumps(chase))
    gm = club.host()
    gm.upload(tmp_path / "chase.json")

    def saved():
        file = json.loads(gm.download("Save as a file").read_text())
        return file.get("fleeing"), [each["aboard"] for each in file["vehicles"]]

    gm.tap("Remove Thief")
    assert saved() == (None, [["ada", "kit"], []])
    gm.tap("Undo")
    assert saved() == ("thieves", [["ada", "kit"], ["thief"]])
    gm.tap("Remove Kit", "Remove Thief", "Simulate")
    gm.sees(re.compile("From 100 fights"))


def test_a_next_that_is_taken_back_is_still_in_the_editor(club):
    gm = club.laptop(after_a_fight(club)["gm"])
    gm.tap("Next encounter", "Remove Ada")
    lead_on(gm, "The tower")
    gm.tap("Menu", "Take this Next back", "Take it back", "Next encounter")
    expect(gm.field("Name of the encounter")).to_have_value("The tower")
    expect(gm.button("Bring back Ada")).to_be_visible()


def editor_with_a_hidden_sniper(club, seats):
    gm = club.laptop(seats["gm"])
    gm.tap("Next encounter", "Add opposition")
    gm.fill("Name", "Sniper")
    gm.top.get_by_label("Hidden").check()
    gm.finish("Done")
    return gm


def test_the_last_of_three_hidden_copies_tells_nothing_of_the_others(club):
    seats = after_a_fight(club)
    gm = editor_with_a_hidden_sniper(club, seats)
    gm.tap("Copy Sniper", "Copy Sniper 2")
    lead_on(gm, "The roof")
    [last] = [who for who, each in whole(club, seats)["combatants"].items() if each["name"] == "Sniper 3"]
    club.command(seats["gm"], {"type": "reveal", "combatant": last, "text": "A glint."})
    ada = club.phone(seats["ada"])
    ada.reads("Sniper comes out of hiding")
    gm.sees("Sniper (hidden)")
    gm.sees("Sniper 2 (hidden)")
    assert not re.search("sniper[ -][23]", " ".join(ada.frames), re.IGNORECASE)


def test_a_copy_in_sight_tells_nothing_of_its_hidden_original(club):
    seats = after_a_fight(club)
    gm = editor_with_a_hidden_sniper(club, seats)
    gm.tap("Copy Sniper")
    row(gm, "sniper-2").get_by_role("button").first.click()
    gm.top.get_by_label("Hidden").uncheck()
    gm.finish("Done")
    saved = json.loads(gm.download("Save as a file").read_text())
    assert re.fullmatch("ada kit sniper-x[0-9a-f]{6} sniper", " ".join(each["id"] for each in saved["combatants"]))
    lead_on(gm, "The roof")
    ada = club.phone(seats["ada"])
    ada.sees("Sniper")
    assert not re.search("sniper[ -][2x]", " ".join(ada.frames), re.IGNORECASE)


def test_conditions_and_a_foe_who_came_over_are_listed_and_can_stay_or_come(club):
    file = example("two-on-one")
    side = next(sheet["side"] for sheet in file["combatants"] if sheet["id"] == "ysolde")
    seats = club.create(file, seed=1)
    smoke = {"type": "add_modifier", "combatant": "ysolde", "name": "Smoke", "ob": 1, "lasting": True}
    for ruling in (smoke, {"type": "adjust", "combatant": "pike", "side": side}, {"type": "end"}):
        club.command(seats["gm"], ruling | {"text": "So."})
    gm = club.phone(seats["gm"])
    gm.tap("Next encounter")
    gm.sees("Smoke, +1 Ob until lifted")
    gm.button("Bring along Pike").scroll_into_view_if_needed()
    expect(gm.button("Bring along Maul")).to_have_count(0)
    gm.look("next-conditions-phone")
    gm.tap("Lift Smoke from Ysolde", "Bring along Pike")
    lead_on(gm, "Camp")
    cast = whole(club, seats)["combatants"]
    assert (list(cast), cast["pike"]["side"]) == (["ysolde", "pike"], side)
    assert not cast["ysolde"].get("modifiers")
