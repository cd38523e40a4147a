"""The structured evening: five players on phones against minions, a rival and a nemesis, through the page alone."""

import re

from playwright.sync_api import expect

from tests.web.kit import example

PLAYERS = ("vex", "brick", "juno", "doc", "sable")
HOLD = """() => { const send = WebSocket.prototype.send, held = [];
    WebSocket.prototype.send = function (frame) { held.push(() => send.call(this, frame)) };
    window.release = () => { WebSocket.prototype.send = send; held.forEach((each) => each()) } }"""


class Evening:
    def __init__(self, club):
        last_week = example("firefight", typed_dice=True)
        last_week["combatants"][0] |= {"wounds": 4, "criticals": [{"roll": 52}]}
        self.club, self.seats = club, club.create(last_week)
        club.command(self.seats["gm"], {"type": "end", "text": "That was last week."})
        self.gm = club.laptop(self.seats["gm"])
        self.players = {
            seat: club.phone(self.seats[seat], color_scheme="dark" if seat == "juno" else "light") for seat in PLAYERS
        }

    def view(self):
        """As the GM's page shows it, once that page has caught up."""
        state = self.club.state(self.seats["gm"])
        self.gm.reach(state["seq"])
        return state["view"] | {"seq": state["seq"]}

    def pass_until(self, kind, combatant):
        """Everyone else takes their slots and ends their turns. A slot that the combatant could take, they do."""
        while True:
            view = self.view()
            owed = {(each["kind"], each["combatant"]): each["seat"] for each in view["waiting"].values()}
            if (kind, combatant) in owed:
                return self.players.get(owed[kind, combatant], self.gm).reach(view["seq"])
            step = ("claim", combatant) if ("claim", combatant) in owed else next(iter(owed))
            tab = self.players.get(owed[step], self.gm)
            tab.reach(view["seq"])
            claim = view["names"][step[1]] if tab is self.gm else "Take the slot"
            label = {"claim": claim, "turn": "End the turn"}.get(step[0], "Leave the rest")
            tab.tap(label, within=tab.prompt(step[0]))
            tab.reach(view["seq"] + 1)


def person(tab, combatant):
    return tab.page.locator(f"[data-person={combatant}]")


def real_dice(tab, on=True):
    seq = tab.seq
    tab.tap("Menu", "Standing orders")
    tab.top.get_by_label("I throw real dice").set_checked(on)
    tab.reach(seq + 1)
    tab.close_sheets()


def throw(tab, *faces):
    """Taps these faces for the first dice, and blank for the rest."""
    dice = tab.prompt("roll").get_by_role("group")
    dice.first.wait_for()
    for place, die in enumerate(dice.all()):
        tab.tap(faces[place] if place < len(faces) else "blank", within=die)
    tab.tap("Use these faces")


def set_the_scene(evening):
    gm = evening.gm
    gm.tap("Next encounter")
    gm.sees("4 wounds · 1 critical")
    gm.tap("Library", "Add Marlow", "Add The foreman")
    gm.close_sheets()
    gm.tap("Add opposition")
    gm.fill("Name", "Thugs")
    gm.tap("Minion", "More Minions", "Add weapon")
    gm.choose("Add a skill", "Ranged Light")
    gm.look("structured-sheet-laptop")
    gm.finish("Done")
    gm.tap("Add opposition")
    gm.fill("Name", "Sniper")
    gm.tap("Rival")
    gm.top.get_by_label("Hidden").check()
    gm.finish("Done")
    gm.look("structured-editor-laptop")
    gm.tap("Lead them on")
    gm.sees("Sniper: a hidden turn")
    for tab in evening.players.values():
        expect(person(tab, "thugs")).to_contain_text("4 of 4 stand")
        expect(person(tab, "vex")).to_contain_text(re.compile("4/12.*Shaken"))


def race_for_a_slot(evening):
    vex, juno = evening.players["vex"], evening.players["juno"]
    evening.pass_until("claim", "juno")
    juno.look("structured-claim-phone")
    juno.page.evaluate(HOLD)
    juno.tap("Take the slot")
    vex.tap("Take the slot")
    vex.sees("Your turn")
    juno.page.evaluate("release()")
    juno.sees("Vex took that slot first.")


def spend_the_turns_budget(vex):
    turn = vex.prompt("turn")
    vex.sees("1 free. Another costs 2 strain or an action.", turn)
    vex.sees("1 left. Another costs 2 strain.", turn)
    vex.look("structured-turn-phone")
    vex.tap("Take cover", "2 strain", "Aim")
    expect(person(vex, "vex")).to_contain_text("Strain2/12")
    vex.sees("Vex has already made two maneuvers.", turn)
    vex.tap("Maneuver anyway…", "Drop prone")
    expect(vex.button("Ask the GM to allow it")).to_be_visible()
    expect(vex.button("Drop prone")).to_be_disabled()
    vex.look("structured-refusal-phone")
    vex.tap("Cancel")


def attack_with_a_talent(vex):
    vex.tap(re.compile("^The foreman"), within=vex.prompt("turn"))
    vex.tap("Modifier", "Quick Strike", "More Boost")
    vex.look("structured-modifier-phone")
    vex.finish("Add it")
    vex.page.reload()
    sources = vex.page.locator(".st-sources li")
    expect(sources).to_have_text(
        [re.compile(f"^{why}") for why in ("Agility 3", "Medium range", "Aim", "Quick Strike")]
    )
    expect(vex.page.locator(".st-weighed .st-pool").first).to_have_attribute("data-pool", "yygbbpp")
    vex.sees("81%")
    real_dice(vex)
    vex.tap("Attack The foreman with Pistol")
    throw(vex, "Triumph", "SS", "SS", "blank", "blank", "T")
    # 6 and 5 successes, less soak 4 with Pierce 1.
    expect(person(vex, "foreman")).to_contain_text("8/14")


def move_the_attack_and_spend(gm, vex):
    gm.tap("Wrong target")
    gm.choose("Target", "Thugs")
    gm.sees("Vex attacks Thugs")
    gm.finish("Play it again")
    expect(person(gm, "foreman")).to_contain_text("0/14")
    expect(person(vex, "thugs")).to_contain_text(re.compile("10/20.*3 of 4 stand"))
    vex.look("structured-spend-phone")
    gm.look("structured-threat-laptop")
    vex.tap(re.compile("A critical"))
    expect(person(vex, "thugs")).to_contain_text("2 of 4 stand")
    gm.tap(gm.page.get_by_text("Something else, in words"))
    gm.fill("What happens", "A siren starts up.")
    gm.tap("Spend it")
    vex.reads("A siren starts up.")
    vex.tap("Another action for 2 strain", "Attack The foreman with Pistol")
    throw(vex, "A")
    vex.tap(re.compile("A boost for the next ally"), "End the turn")


def change_the_cast_in_junos_turn(evening):
    gm, juno = evening.gm, evening.players["juno"]
    evening.pass_until("turn", "juno")
    juno.sees("Vex's advantage", juno.page.locator(".st-sources"))
    gm.tap("Rulings", "Add combatants", "Add opposition")
    gm.fill("Name", "Police")
    gm.tap("Done")
    gm.finish("Bring them in")
    gm.tap("Rule on The foreman")
    gm.look("structured-rulings-laptop")
    gm.tap("Adjust")
    gm.fill("Wounds", 15)
    gm.finish("Set it")
    expect(person(juno, "foreman")).to_contain_text("Down")
    expect(juno.page.locator(".st-slot[data-state=next_round]")).to_have_count(1)
    juno.look("structured-turn-phone-dark")
    juno.tap("End the turn")
    juno.reads("Vex's advantage ends for Juno.")


def leave_cover_and_be_shot_at(evening):
    gm, vex = evening.gm, evening.players["vex"]
    evening.pass_until("turn", "vex")
    vex.tap(re.compile("^Move toward"))
    vex.reads("Cover ends for Vex.")
    real_dice(vex, False)
    evening.pass_until("turn", "marlow")
    real_dice(gm)
    gm.tap(re.compile("^Vex"), within=gm.prompt("turn"))
    gm.look("structured-turn-laptop")
    gm.tap("Attack Vex with Hand cannon")
    throw(gm, "S")
    expect(person(vex, "vex")).to_contain_text("9/12")
    real_dice(gm, False)


def flee_and_argue(evening):
    gm, vex = evening.gm, evening.players["vex"]
    gm.tap("Rulings", "Change the scene")
    gm.choose("Starting gap", "Medium")
    gm.look("structured-change-laptop")
    gm.finish("Change the scene")
    vex.sees("The chase")
    expect(vex.page.locator("[data-vehicle]").first).to_contain_text("Vex (driving), Brick, Juno, Doc, Sable")
    evening.pass_until("turn", "vex")
    vex.tap("Go to speed 3")
    expect(vex.page.locator("[data-vehicle]").first).to_contain_text("Speed3/4")
    gm.look("structured-chase-laptop")
    gm.tap("Rulings", "Change the scene", "Debate")
    gm.finish("Change the scene")
    vex.reads("It turns into a debate.")
    evening.pass_until("turn", "vex")
    vex.tap(re.compile("^Police"), re.compile("^Charm"), within=vex.prompt("turn"))
    vex.sees("Shaken", vex.page.locator(".st-sources"))
    expect(person(vex, "vex")).to_contain_text("9/12")
    vex.look("structured-debate-phone")
    vex.tap("Roll Charm on Police")
    gm.reads("Vex tries Charm on Police")


def dispute_the_cover(gm, vex):
    gm.tap("Rulings", "End the encounter")
    gm.finish("End the encounter")
    vex.tap("Recover Vex's strain", re.compile("^Story"))
    vex.reads("for recovery")
    vex.tap(re.compile("^Why"), within=vex.line("Marlow attacks Vex"))
    vex.tap("Challenge")
    vex.fill("What is wrong?", "You forgot my cover.")
    vex.finish("Send to the GM")
    gm.tap(gm.line("Cover ends for Vex.").get_by_text("Cover ends for Vex."))
    gm.sees("Cover is ranged defense 1 until one moves.")
    gm.close_sheets()
    gm.tap("Correct")
    gm.finish("Play it again")
    vex.reads("Marlow's check gets its missing setback die.")
    expect(vex.line("Marlow attacks Vex")).to_contain_text(re.compile(r"Repeats #\d+Played again"))
    vex.look("structured-story-phone")


def test_the_structured_evening(club):
    evening = Evening(club)
    gm, vex = evening.gm, evening.players["vex"]
    set_the_scene(evening)
    race_for_a_slot(evening)
    spend_the_turns_budget(vex)
    attack_with_a_talent(vex)
    move_the_attack_and_spend(gm, vex)
    club.restart()
    change_the_cast_in_junos_turn(evening)
    leave_cover_and_be_shot_at(evening)
    flee_and_argue(evening)
    dispute_the_cover(gm, vex)
    assert any("sniper" in frame.lower() for frame in gm.frames)
    for tab in evening.players.values():
        assert tab.frames
        assert not any("sniper" in frame.lower() for frame in tab.frames)
