"""A turn on a phone: what is offered, what is in sight, and that what is sent is what is shown."""

import re

from playwright.sync_api import expect

from tests.narrative.structured.kit import KNIFE, PISTOL, car, crew, gang
from tests.web.kit import example
from tests.web.narrative.test_structured import person, real_dice, throw

_UNCOVERED = """(node) => { const { left, top, bottom, width } = node.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) => node.contains(document.elementFromPoint(left + width / 2, y))) }"""


def in_sight(locator):
    """As the page stands, with nothing over it."""
    expect(locator).to_be_in_viewport(ratio=0.99)
    assert locator.evaluate(_UNCOVERED)


def pass_until(club, seats, combatant, kind="turn"):
    """Past the page. Everyone else does nothing."""
    while True:
        waiting = club.state(seats["gm"])["view"]["waiting"]
        own = {asked: each for asked, each in waiting.items() if each["combatant"] == combatant}
        if any(each["kind"] == kind for each in own.values()):
            return
        asked, each = next(iter((own or waiting).items()))
        answer = {"claim": "claim", "turn": "end_turn"}[each["kind"]]
        club.command(seats[each["seat"]], {"type": answer, "combatant": each["combatant"]}, asked)


def rule(club, seats, kind, **fields):
    club.command(seats["gm"], {"type": kind, "text": "Because.", **fields})


def test_a_plain_turn_in_the_firefight_takes_four_taps_and_no_scrolling(club):
    seats = club.create(example("firefight", typed_dice=True), seed=1)
    sable = club.phone(seats["sable"])
    real_dice(sable)
    pass_until(club, seats, "sable", "claim")
    before = sable.taps
    in_sight(sable.button("Take the slot"))
    sable.tap("Take the slot")
    targets = sable.top.get_by_role("group", name="Target").get_by_role("button")
    expect(targets).to_have_count(5)
    for target in targets.all():
        in_sight(target)
    sable.tap(re.compile("^The foreman"), within=sable.prompt("turn"))
    in_sight(sable.button("Attack The foreman with Revolver"))
    sable.look("turn-phone")
    sable.page.locator(".st-sources").scroll_into_view_if_needed()
    sable.tap("Attack The foreman with Revolver")
    taps = sable.taps - before
    throw(sable, "SS")
    # 6 and 2 successes, less soak 4.
    result = sable.prompt("turn").locator(".st-result")
    expect(result).to_contain_text(re.compile("and hits .*The foreman takes 4 wounds"))
    in_sight(result)
    in_sight(sable.button("End the turn"))
    sable.sees("Sable has used the action of this turn.")
    sable.look("turn-result-phone")
    sable.tap("End the turn")
    assert taps + 1 == 4

    # The next turn starts at the same target. With threat, Sable has no card while the GM spends it.
    expect(sable.prompt("turn")).to_have_count(0)
    pass_until(club, seats, "sable")
    sable.page.locator(".st-sources").scroll_into_view_if_needed()
    sable.tap("Attack The foreman with Revolver")
    throw(sable, "S", "blank", "blank", "blank", "T")
    result = sable.page.locator(".board .st-result")
    expect(result).to_contain_text("takes 3 wounds")
    in_sight(result)


def test_whatever_costs_a_maneuver_is_paid_as_the_page_shows(club):
    firefight = example("firefight", range="short")
    firefight["combatants"][0] |= {"wounds": 6}
    seats = club.create(firefight, seed=1)
    pass_until(club, seats, "doc")
    doc = club.phone(seats["doc"])
    doc.tap("Take cover", "An action")
    doc.page.reload()
    expect(doc.button("An action")).to_have_attribute("aria-pressed", "true")
    doc.look("turn-paying-phone")
    doc.tap("Use Painkiller on Vex")
    doc.reads("Doc trades an action for a maneuver.")
    expect(person(doc, "doc")).to_contain_text("Strain0/13")
    expect(person(doc, "vex")).to_contain_text("Wounds1/12")

    pass_until(club, seats, "brick")
    brick = club.laptop(seats["brick"])
    brick.sees("A melee attack needs an engaged target")
    expect(brick.page.locator(".st-roll")).to_have_text("Engage Dock guards")
    brick.tap("Engage Marlow")
    expect(brick.button("Attack Marlow with Sledge")).to_be_enabled()
    brick.look("turn-laptop")
    brick.tap("More…")
    barred = brick.top.locator(".st-barred").filter(has_text="Stand")
    expect(barred.last).to_contain_text("Brick is standing already.")
    expect(brick.button(re.compile("^Stand"))).to_have_count(0)
    brick.look("turn-maneuvers-laptop")
    brick.close_sheets()
    brick.tap("Use Dig in")
    expect(person(brick, "brick")).to_contain_text(re.compile("Soak 7.*Strain3/12"))


def test_a_draft_belongs_to_its_turn_and_a_lost_action_has_its_cause(club):
    people = [crew("vex", willpower=6, weapons=[PISTOL, KNIFE]), gang("boss", willpower=1), gang("thug", willpower=1)]
    seats = club.create({"rules": "structured", "combatants": people}, seed=1)
    vex, gm = club.phone(seats["vex"]), club.laptop(seats["gm"])
    vex.tap(re.compile("^Thug"), within=vex.prompt("turn"))
    vex.tap("Modifier", "More Boost")
    vex.fill("Name of the modifier", "High ground")
    vex.finish("Add it")
    vex.tap("Aim")
    pool = vex.page.locator(".st-weighed .st-pool").first
    expect(pool).to_have_attribute("data-pool", "yggbbpp")
    rule(club, seats, "remove_combatant", combatant="thug")
    expect(vex.button("Attack Boss with Pistol")).to_be_enabled()
    vex.tap("Knife", "More…")
    vex.sees("Not now")
    vex.look("turn-maneuvers-phone")
    vex.close_sheets()

    # The turn is ended from another device.
    [asked] = club.state(seats["vex"])["prompts"]
    club.command(seats["vex"], asked["default"], asked["id"])
    pass_until(club, seats, "vex")
    expect(pool).to_have_attribute("data-pool", "yggpp")
    expect(vex.button("Remove High ground")).to_have_count(0)
    expect(vex.button("Attack Boss with Pistol")).to_be_enabled()

    rule(
        club, seats, "add_modifier", combatant="vex", modifier={"name": "Flashbang"}, once=False, condition="staggered"
    )
    vex.sees("Flashbang, until removed: Vex can take no action.", vex.top.get_by_role("region", name="Actions"))
    vex.look("turn-staggered-phone")
    vex.tap("Act anyway…", "Ask the GM to allow it")
    gm.tap("Allow it once")
    gm.finish("Allow it once")
    vex.tap(re.compile("^The GM allows it"))
    vex.reads("Vex attacks Boss with Pistol")


def test_the_spend_card_follows_each_hit_and_offers_a_stronger_critical(club):
    gun = {**PISTOL, "qualities": ["Linked 1"]}
    people = [
        crew("vex", willpower=6, agility=4, skills={"ranged_light": 2}, weapons=[gun]),
        gang("boss", willpower=1, wound_threshold=20),
    ]
    vex = club.phone(club.create({"rules": "structured", "combatants": people, "typed_dice": True}, seed=1)["vex"])
    real_dice(vex)
    vex.tap("Attack Boss with Pistol")
    throw(vex, "Triumph", "Triumph", "AA")
    result = vex.prompt("spend").locator(".st-result")
    # Each hit is 6 and 2 successes, less soak 2.
    expect(result).to_contain_text("(6 of 20)")
    in_sight(result)
    in_sight(vex.button("Leave the rest"))
    vex.look("spend-phone")
    vex.tap(re.compile(r"Another hit \(Linked\)"))
    expect(result).to_contain_text("(12 of 20)")
    in_sight(result)
    vex.tap("2 Triumphs: A critical at +10")
    vex.prompt("roll").wait_for()
    [asked] = club.state(vex.token)["prompts"]
    club.command(vex.token, {"type": "roll", "faces": [68]}, asked["id"])

    # 68 and 10 is the critical that grants another attack.
    result = vex.prompt("free_attack").locator(".st-result")
    expect(result).to_contain_text("Wide open (78)")
    in_sight(result)
    in_sight(vex.button("Attack Boss with Pistol"))
    vex.look("free-attack-phone")
    vex.tap("Let it go")
    vex.reads("Vex lets the chance go.")


def test_the_board_numbers_its_slots_and_tells_namesakes_and_newcomers_apart(club):
    people = [
        crew("vex", willpower=6),
        gang("sniper", hidden=True),
        *[gang(f"thug{n}", willpower=1) for n in range(10)],
    ]
    seats = club.create({"rules": "structured", "combatants": people, "vehicles": [car("van", name="Sniper")]}, seed=1)
    club.command(seats["gm"], {"type": "add_combatant", "sheet": gang("late", name="Sniper")})
    gm = club.laptop(seats["gm"])
    expect(gm.page.locator(".st-slot .crest text").last).to_have_text("12")
    expect(person(gm, "late")).to_contain_text("Next round")
    expect(person(gm, "late")).not_to_contain_text("Acted")
    names = gm.button(re.compile("^Rule on Sniper")).evaluate_all("(all) => all.map((each) => each.ariaLabel)")
    assert sorted(names) == [f"Rule on Sniper{mark}" for mark in ("", " (hidden)", " (vehicle)")]

    # The GM allows their own combatant what the rules bar.
    pass_until(club, seats, "thug0", "claim")
    gm.look("claim-laptop")
    gm.tap("Thug0", "More…", "Engage")
    gm.page.reload()
    gm.sees("Engaging needs short range, and Vex is at medium.")
    expect(gm.button("Engage Vex")).to_be_disabled()
    gm.look("maneuver-barred-laptop")
    gm.tap("Allow it once")
    gm.reads("Thug0 engages Vex.")


def test_a_melee_turn_leads_to_its_target_and_to_the_gms_leave(club):
    dig_in = {"name": "Dig in", "cost": "maneuver", "effects": [{"name": "Dug in", "soak": 2}]}
    foes = [gang("boss", range="extreme"), gang("thug", range="medium")]
    sheets = [crew("vex", weapons=[KNIFE], abilities=[dig_in]), crew("juno"), *foes]
    seats = club.create({"rules": "structured", "combatants": sheets}, seed=1)
    pass_until(club, seats, "vex")
    vex, gm = club.phone(seats["vex"]), club.laptop(seats["gm"])
    main, moves = vex.prompt("turn").locator(".st-roll"), vex.top.get_by_role("region", name="Maneuvers")
    expect(main).to_have_text("Move toward Thug")
    in_sight(main)
    expect(vex.page.locator("[data-band=short]")).to_contain_text("Juno")
    vex.tap(re.compile("^Boss"), within=vex.prompt("turn"))
    expect(vex.button(re.compile("^Move toward"), moves)).to_have_text("Move toward Boss")
    vex.tap(re.compile("^Thug"), within=vex.prompt("turn"))
    expect(main).to_have_text("Move toward Thug")
    vex.look("turn-too-far-phone")
    vex.tap(main)
    expect(main).to_have_text("Engage Thug for 2 strain")
    vex.tap(main)
    expect(main).to_have_text("Attack Thug with Knife")

    vex.tap("Use Dig in anyway…")
    vex.button("Ask the GM to allow it").scroll_into_view_if_needed()
    vex.look("turn-barred-ability-phone")
    vex.tap("Maneuver anyway…", "Aim", "Ask the GM to allow it")
    expect(vex.button("Aim")).to_be_disabled()
    gm.tap("Allow it once")
    gm.finish("Allow it once")
    vex.tap("Aim")
    vex.reads("Vex takes aim.")


def test_the_server_says_of_a_shot_where_the_cover_ended(club):
    seats = club.create({"rules": "structured", "combatants": [crew("vex"), gang("boss")]}, seed=1)

    def declare(seat, combatant, **command):
        pass_until(club, seats, combatant)
        club.command(seats[seat], {"combatant": combatant, **command}, club.state(seats[seat])["prompts"][0]["id"])
        return club.state(seats[seat])["seq"]

    declare("vex", "vex", type="maneuver", maneuver="take_cover")
    moved = declare("vex", "vex", type="maneuver", maneuver="move", target="boss", pay="strain")
    shot = declare("gm", "boss", type="attack", target="vex")
    why = club.ask({"type": "join", "token": seats["vex"]}, {"type": "explain", "commit": shot})["result"]
    assert f"Vex's cover ended at #{moved}, when Vex moved." in [line.get("text") for line in why["lines"]]
