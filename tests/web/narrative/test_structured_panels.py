"""What the structured evening does not reach: the map, hidden turns, each form and each of the GM's tools."""

import re

import pytest
from playwright.sync_api import expect

from tests.kit import Game, example
from tests.live import tiltyard
from tests.narrative.structured.kit import KNIFE, PISTOL, RIFLE, car, crew, gang
from tests.web.kit import LAPTOP, PHONE
from tiltyard.domain.narrative.character.skills import SKILLS
from tiltyard.domain.narrative.structured.prompts.asks import KINDS

NAME = "<img src=x onerror=alert(1)> " + "W" * 50


def vex_first(club, vex=None, *others, **setup):
    """With this seed and all her dice, Vex wins initiative."""
    sheets = [crew("vex", willpower=6, **vex or {}), *(others or [gang("boss", willpower=1)])]
    return club.create({"rules": "structured", "combatants": sheets, **setup}, seed=1)


def maneuver(tab, name):
    tab.tap(re.compile("^(More|Maneuver)…"), name)


def test_a_square_of_the_map_is_tapped_to_move_there(club):
    foes = [
        gang("boss", willpower=1, at=[8, 2]),
        gang("thug", willpower=1, at=[8, 2]),
        gang("rat", willpower=1, at=[5, 6]),
    ]
    vex = club.phone(vex_first(club, {"at": [0, 0]}, *foes)["vex"])
    maneuver(vex, "Move")
    board = vex.prompt("turn").locator(".st-map")
    square = board.bounding_box()["width"] / 15
    board.click(position={"x": 11.5 * square, "y": 8.5 * square})
    expect(vex.field("Across")).to_have_value("5")
    vex.look("structured-move-phone")
    vex.tap("Move to 5, 2")
    expect(vex.page.get_by_role("img", name=re.compile("^Map: Vex at 5, 2;"))).to_be_visible()
    vex.tap("Engage Boss")
    expect(vex.page.locator("[data-band=engaged]")).to_contain_text("Boss")
    vex.page.locator(".st-map").scroll_into_view_if_needed()
    vex.look("structured-map-phone")


def test_each_maneuver_that_has_a_form(club):
    sheet = {"weapons": [PISTOL, {**KNIFE, "qualities": ["Prepare 1"]}], "gear": ["Rope"]}
    others = crew("juno", willpower=1), gang("boss", willpower=1)
    seats = vex_first(club, sheet, *others, options={"maneuver_limit": 10, "maneuver_strain": 0}, vehicles=[car("van")])
    vex = club.phone(seats["vex"])
    vex.tap("Take the slot")
    steps = [
        ("Aim", lambda: vex.fill("Called shot at (optional)", "his hand"), "Vex aims for his hand."),
        ("Assist", None, "Vex assists Juno."),
        ("Draw", lambda: vex.choose("What", "Rope"), "Vex draws Rope."),
        ("Stow", None, "Vex stows Pistol."),
        ("Prepare", lambda: vex.choose("What", "Knife"), "Vex prepares Knife."),
        ("Move", lambda: vex.tap("Away from"), "Vex moves away from Boss."),
        ("Something else", lambda: vex.fill("What", "a cartwheel"), "Vex makes a maneuver: a cartwheel."),
        ("Mount", None, "Vex takes the wheel of Van."),
        ("Change speed", lambda: vex.tap("More Speed"), "Van goes to speed 4."),
    ]
    for name, fill, line in steps:
        maneuver(vex, name)
        if fill:
            fill()
        vex.tap(re.compile(f"^{name}"), within=vex.prompt("turn").locator(".main-bar"))
        vex.reads(line)
        expect(vex.prompt("turn").locator("form")).to_have_count(0)
    vex.tap("Incidental")
    vex.choose("Drop", "Rope")
    vex.finish("Do it")
    vex.reads("Vex drops Rope.")


def test_a_skill_check_shows_its_pool_before_it_is_rolled_and_an_ability_is_used(club):
    rally = {"name": "Rally", "cost": "nothing", "effects": [{"name": "Rallied", "boost": 1}]}
    vex = club.phone(vex_first(club, {"abilities": [rally]}, kind="plain")["vex"])
    pool = vex.page.locator(".st-weighed .st-pool").first
    vex.choose("Skill", "Stealth")
    vex.choose("Difficulty", "Hard (3)")
    expect(pool).to_have_attribute("data-pool", "gggppp")
    vex.tap("Use Rally", "Story point")
    vex.choose("Opposed by", "Boss")
    vex.choose("Their skill", "Vigilance")
    expect(pool).to_have_attribute("data-pool", "yggbp")
    vex.look("structured-skill-phone")
    vex.tap("Roll Stealth against Boss")
    expect(vex.line("Vex tries Stealth against Boss").locator(".st-pool")).to_have_attribute("data-pool", "yggbp")


def test_an_ally_is_a_target_only_when_asked_for(club):
    others = crew("juno", willpower=1), gang("boss", willpower=1)
    vex = club.phone(vex_first(club, {"weapons": [PISTOL]}, *others)["vex"])
    vex.tap("Take the slot")
    targets = vex.top.get_by_role("group", name="Target")
    expect(targets).to_contain_text("Boss")
    expect(targets).not_to_contain_text("Juno")
    vex.tap("An ally…", re.compile("Juno"), within=targets)
    vex.tap("Attack Juno with Pistol")
    vex.reads("Vex attacks Juno with Pistol")


def test_the_gm_plays_a_hidden_turn_and_an_attack_reveals_it(club):
    seats = vex_first(club, None, gang("boss", willpower=1), gang("sniper", hidden=True, weapons=[RIFLE]))
    gm, screen = club.laptop(seats["gm"], color_scheme="dark"), club.laptop(seats["spectator"])
    gm.tap("Sniper: a hidden turn", "Aim")
    screen.reads("The GM does something behind the screen.")
    assert not any("sniper" in frame.lower() for frame in screen.frames)
    gm.look("structured-hidden-laptop-dark")
    gm.tap("Attack Vex with Rifle")
    screen.reads("Sniper comes out of hiding")
    screen.look("structured-spectator")


def test_each_of_the_gms_tools_is_accepted_as_it_opens(club):
    seats = vex_first(club, None, gang("boss", willpower=1), gang("spy", hidden=True), vehicles=[car("van")])
    gm = club.laptop(seats["gm"])
    for taps, verb, line in [
        (["Rulings", "Environment"], "Add it to the scene", "Darkness: +1 setback."),
        (["Rulings", "Clear the air"], "Clear the air", "Darkness clears."),
        (["Rulings", "Add vehicles"], "Add vehicles", "A vehicle, at speed 2: empty."),
        (["Rule on Van", "Collision"], "Collision", "Van crashes"),
        (["Rule on Boss", "Give a second slot"], "Give a second slot", "Boss has a second slot."),
        (["Rule on Boss", "Inflict a critical"], "Inflict a critical", "Boss suffers a critical injury"),
        (["Rule on Boss", "Heal a critical"], "Heal a critical", "Boss's injury is healed"),
        (["Rule on Spy", "Reveal"], "Reveal", "Spy comes out of hiding"),
        (["Rule on Spy", "Remove"], "Remove", "Spy leaves."),
        (["Rule on Vex", "Call for a check"], "Roll it", "Vex tries Ranged Light"),
    ]:
        gm.tap(*taps)
        gm.finish(verb)
        gm.reads(line)
    gm.tap("Rule on Vex", "Add a modifier", "More Setback")
    gm.fill("Name of the modifier", "Mud")
    gm.finish("Add a modifier")
    gm.reads("Mud for Vex: +1 setback.")
    gm.tap("Rule on Vex", "End an effect")
    gm.finish("End an effect")
    gm.reads("Mud is removed for Vex.")


def test_long_names_and_markup_stay_text_and_on_the_screen(club):
    gun = {**PISTOL, "name": NAME, "qualities": ["Auto-fire"]}
    boss = gang("boss", willpower=1, name=NAME, side=NAME)
    vex = club.phone(vex_first(club, {"weapons": [gun], "talents": [NAME]}, boss, environment=[{"name": NAME}])["vex"])
    vex.sees("Your turn")
    vex.look("structured-long-names")
    vex.tap(re.compile("^Vex"), within=vex.page.locator("[data-person=vex]"))
    vex.sees(NAME)
    vex.look("structured-person-phone")
    expect(vex.page.locator("img")).to_have_count(0)


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_whole_sheet_and_the_house_rules_are_typed_into_forms(club, size, request):
    gm = club.host(size)
    gm.tap("Your own", within=gm.page.locator(".rule-set[data-rules=structured]"))
    gm.tap("Add opposition", "Nemesis")
    gm.finish("Done")
    gm.tap("Add a character", "More Agility", "Add weapon")
    assert len(gm.field("Add a skill").locator("option").all()) == len(SKILLS) + 1
    gm.choose("Add a skill", "Cool")
    gm.tap("More Cool")
    gm.fill("Soak", 4)
    gm.fill("Damage", "+2")
    gm.choose("Range", "Melee")
    gm.field("Qualities").press_sequentially("Pierce 1, Blast 4")
    for part in ("Talents, gear and abilities", "For a debate"):
        gm.tap(gm.top.get_by_text(part))
    gm.tap("Add ability", "Add effect")
    gm.fill("Fear", "Heights")
    gm.look(f"structured-whole-sheet-{request.node.callspec.id}")
    gm.finish("Done")
    gm.tap("As published", gm.page.get_by_text("Each rule"))
    gm.choose("Aim", "Ends at your next turn")
    gm.tap("Chase", "Add vehicle")
    gm.field("Hero").check()
    gm.look(f"structured-options-{request.node.callspec.id}")
    gm.tap("Create")

    gm.sees("The chase")
    game = club.state(gm.page.url.partition("#")[2])["view"]["game"]
    hero = game["combatants"]["hero"]
    sheet, (weapon,) = hero["sheet"], hero["sheet"]["weapons"]
    assert (sheet["characteristics"]["agility"], sheet["skills"], sheet["soak"]) == (3, {"cool": 2}, 4)
    assert (weapon["damage"], weapon["range"], weapon["qualities"]) == ("+2", "engaged", ["Pierce 1", "Blast 4"])
    assert (sheet["abilities"][0]["effects"], hero["motivations"]) == ([{"name": "Rally", "boost": 1}], {"fear": None})
    assert (game["options"]["aim"], game["options"]["extra_actions"]) == ("source", False)
    assert (game["kind"], next(iter(game["vehicles"].values()))["driver"]) == ("driving", "hero")


def test_the_panels_offer_a_standing_order_for_every_prompt_that_holds_up_play(club):
    vex = club.phone(vex_first(club)["vex"])
    vex.tap("Menu", "Standing orders")
    for kind in KINDS.keys() - {"hidden_turn"}:
        expect(vex.top.get_by_label(re.compile(f"^{kind.replace('_', ' ').capitalize()}"))).to_be_visible()


@pytest.mark.parametrize("name", ["firefight", "chase", "debate"])
def test_the_offline_viewer_draws_the_board(club, tmp_path, name):
    game = Game(example(name)).play_out()
    (tmp_path / "log").write_bytes(game.journal.export("spectator"))
    assert tiltyard("replay", tmp_path / "log", "--html", tmp_path / "replay.html").returncode == 0
    tab = club.laptop((tmp_path / "replay.html").as_uri())
    expect(tab.page.locator("[data-person=vex]")).to_be_visible()
    tab.page.keyboard.press("End")
    expect(tab.page.locator(".st-thrown").last).to_be_visible()
    tab.look(f"structured-replay-{name}")
