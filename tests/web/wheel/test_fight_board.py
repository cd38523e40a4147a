"""The board and the prompts of a Fight! say what happened and why, and the GM can take back what wipes work."""

import re

from playwright.sync_api import expect

from tests.web.forms import Form
from tests.web.wheel.fight import act, answer, fighter, rule, script, slots
from tests.wheel.kit import dealing, sheet

REAL_DICE = {"type": "set_orders", "orders": ["position", "help", "offer", "boost"]}


def create(club, *sheets, **fields):
    return club.create({"rules": "fight", "combatants": list(sheets), **fields}, seed=1)


def ruling(club, seats, kind, combatant, **fields):
    return club.command(seats["gm"], {"type": kind, "combatant": combatant, "text": "So it is.", **fields})["seq"]


def game(club, seats):
    return club.state(seats["gm"])["view"]["game"]


def test_a_blow_is_followed_from_the_armor_roll_to_the_action_that_it_costs(club):
    armor = {"torso": {"name": "Gambeson"}}
    aldo, bren = sheet("aldo", "ford", **dealing(5)), sheet("bren", "road", armor=armor, steel="B2")
    seats = create(club, aldo, bren, typed_dice=True)
    for who in ("aldo", "bren"):
        club.command(seats[who], REAL_DICE)
    phone = club.phone(seats["bren"])
    script(club, seats["aldo"], "strike wait / wait / wait")
    script(club, seats["bren"], "wait feint / beat / wait")
    answer(club, seats["aldo"], faces=[4, 2, 2, 2])
    phone.sees("Roll for the Gambeson on the torso at Ob 1, to turn Aldo's Incidental hit with the Arming sword (B5).")
    phone.look("fight-armor-roll-phone")
    answer(club, seats["bren"], faces=[2, 2])
    phone.sees("Roll for Steel at Ob 6.")
    answer(club, seats["bren"], faces=[4])

    upshot = phone.page.get_by_role("region", name="What just happened")
    expect(phone.button("Stand frozen")).to_be_in_viewport(ratio=1)
    expect(upshot).to_be_in_viewport(ratio=1)
    expect(upshot).to_contain_text(re.compile("Bren takes a light wound.*Bren's Steel fails: 1 against Ob 6"))
    phone.sees("Meanwhile a Strike at Bren is a standard test at Ob 1.")
    phone.look("fight-hesitate-phone")
    phone.tap(re.compile("^Run.*half Bren's Speed"))

    # Aldo is asked whether to forfeit, so play waits between the volleys.
    gm = club.laptop(seats["gm"])
    clash, check = gm.page.locator(".clash"), gm.page.locator(".card.check")
    expect(clash).to_contain_text("RunsFeint lost to failed Steel, after a light wound")
    expect(fighter(gm, "Bren").get_by_role("img", name="Running.")).to_be_visible()
    ruling(club, seats, "improvise", "aldo", ability="speed", obstacle=3, label="Slip", failure={"damage": "B5"})
    answer(club, seats["aldo"], faces=[2, 2, 2, 2])
    answer(club, seats["aldo"], faces=[4, 4, 4, 4, 4])
    answer(club, seats["aldo"])
    gm.reach(ruling(club, seats, "add_modifier", "bren", name="Mud", ob=1))
    expect(check).to_contain_text(re.compile("^Slip.*Aldo fails.*Aldo takes a light wound.*Aldo's Steel fails"))
    expect(clash).not_to_contain_text(re.compile("Aldo takes|Aldo's Steel|stands frozen|Mud"))
    gm.look("fight-check-laptop")
    check = phone.page.locator(".card.check")
    check.scroll_into_view_if_needed()
    phone.look("fight-check-phone")

    club.play([seats["aldo"], seats["bren"]], lambda view: view["round"] == 2)
    expect(clash).to_contain_text("Too hurtWait lost, as wounds have cut Reflexes")
    expect(check).to_have_count(0)
    expect(upshot).to_be_in_viewport(ratio=1)
    expect(upshot).to_contain_text("Bren takes a light wound")
    phone.look("fight-upshot-phone")


def test_an_action_that_is_lost_to_a_block_or_a_ruling_says_so(club):
    seats = create(club, sheet("aldo", "ford", reflexes="B3"), sheet("bren", "road"), typed_dice=True)
    for who in ("aldo", "bren"):
        club.command(seats[who], REAL_DICE)
    script(club, seats["aldo"], "strike / beat / feint")
    script(club, seats["bren"], "block / wait / beat wait")
    answer(club, seats["aldo"], faces=[2, 2, 2, 2])
    answer(club, seats["bren"], faces=[4, 4, 4, 2])
    answer(club, seats["bren"], pick="lose")
    ruling(club, seats, "adjust", "aldo", by={"lost_actions": 1})
    clash = club.laptop(seats["gm"]).page.locator(".clash")
    for cause in ("Beat lost to Bren's Block", "Feint lost to the GM's ruling"):
        for who in [who for who in ("aldo", "bren") if club.state(seats[who])["prompts"]]:
            answer(club, seats[who])
        expect(clash).to_contain_text(cause)


def test_a_form_that_is_open_follows_play_and_keeps_what_play_did(club):
    armed = {"armor": "Light mail", "weapons": ["Arming sword", "Dagger"], "artha": {"fate": 2}}
    seats = create(club, sheet("aldo", "ford", **armed), sheet("bren", "road", weapons=["Arming sword", "Mace"]))
    gm = club.laptop(seats["gm"])
    form = Form(gm)
    with rule(gm, "Adjust"):
        expect(gm.button("Adjust")).to_be_disabled()
        form.fill({"Light": 1, "Fate": 3, "Head": 1})
        meanwhile = {"wounds": {"light": 1}, "artha": {"fate": -2}, "armor_lost": {"head": 1}}
        gm.reach(ruling(club, seats, "adjust", "aldo", by=meanwhile, stance="defensive"))
        assert [form.value(each) for each in ("Light", "Fate", "Head", "Stance")] == [2, 1, 2, ["Defensive"]]
        gm.look("fight-adjust-open-laptop")
    aldo = game(club, seats)["fighters"]["aldo"]
    assert (aldo["wounds"], aldo["artha"]["fate"], aldo["stance"]) == (["light", "light"], 1, "defensive")

    with rule(gm, "Change the gear"):
        form.fill({"Weapon 1 > VA": 2, "Piece 2 > Quality": "Superior"})
        worn_out = form.value("Piece 2 > Covers").lower()
        ruling(club, seats, "hand_item", "bren", target="aldo", item="Mace")
        ruling(club, seats, "hand_item", "aldo", target="bren", item="Dagger")
        gm.reach(ruling(club, seats, "adjust", "aldo", by={"armor_lost": {worn_out: 1}}, weapon="Mace"))
    now = game(club, seats)
    weapons, aldo = now["profiles"]["aldo"]["weapons"], now["fighters"]["aldo"]
    assert {name: each["va"] for name, each in weapons.items()} == {"Arming sword": 2, "Mace": 1, "Bare fist": 0}
    assert (aldo["weapon"], aldo["armor"]["head"]["lost"]) == ("Mace", 2)
    assert (aldo["armor"][worn_out]["quality"], aldo["armor"][worn_out]["lost"]) == ("superior", 1)


def test_the_gm_undoes_a_parting_and_a_removal_and_brings_in_the_reserve(club):
    guards = sheet("guard", "road", control="gm", count=2)
    seats = create(club, sheet("aldo", "ford", engages=["guard-1"]), guards)
    ruling(club, seats, "adjust", "aldo", advantage={"guard-1": "held"}, locks={"guard-1": 1})
    before = game(club, seats)
    gm, aldo = club.phone(seats["gm"]), club.laptop(seats["aldo"])
    act(aldo, "Avoid", "Avoid")

    def stands_as_before():
        expect(fighter(aldo, "Aldo")).to_contain_text("−1D by Guard 1")
        now = game(club, seats)
        assert (now["pairs"], now["fighters"]) == (before["pairs"], before["fighters"])

    gm.tap("Pair them off", "Guard 1")
    expect(fighter(aldo, "Aldo")).not_to_contain_text("by Guard 1")
    gm.sees("Aldo no longer faces Guard 1.")
    gm.look("fight-parted-phone")
    gm.tap("Undo")
    stands_as_before()
    gm.close_sheets()

    with rule(gm, "Remove"):
        gm.choose("Fighter", "Guard 1")
    expect(aldo.page.get_by_role("article")).to_have_count(2)
    gm.tap("Undo")
    stands_as_before()
    assert slots(aldo) == [["Avoid", "Avoid"], [], []]
    # As after a reload, since colours and letters follow the order.
    expect(aldo.page.locator(".fighter .numbered")).to_have_text(["Aldo", "Guard 1", "Guard 2"])

    for guard in ("Guard 1", "Guard 2"):
        gm.tap("Rulings", "Bring in or hold back")
        gm.choose("Fighter", guard)
        gm.look("fight-entrance-phone")
        gm.finish("Set when they enter")
        expect(fighter(aldo, guard)).to_contain_text("Held back")
    gm.look("fight-held-back-phone")
    aldo.look("fight-held-back-laptop")
    expect(gm.page.locator(".main-bar .button")).to_have_text(["Bring them all in"])
    gm.tap("Bring them all in")
    expect(fighter(aldo, "Guard 2")).to_contain_text("Scripting")
    stands_as_before()


def test_no_two_crests_have_the_same_letters_and_a_long_name_keeps_its_number(club):
    names = ["Bren", "Brick", "Black Tom", "The Baron", "Guard 1", "Goblin 1", "Guard 12"]
    sheets = [sheet(f"f{n}", "ford", name=name) for n, name in enumerate(names)]
    long = "Sergeant of the Most Honourable Company of the Western Gate"
    seats = create(club, *sheets, sheet("long", "road", name=long, control="gm", count=2))
    tab = club.phone(seats["f0"])
    letters = {"Bren": "B", "Brick": "Bi", "Black Tom": "BT", "The Baron": "Ba", "Guard 1": "G1", "Goblin 1": "Go1"}
    for name, shown in (letters | {"Guard 12": "G12", f"{long} 2": "S2"}).items():
        expect(fighter(tab, name).locator(".crest text")).to_have_text(shown)
    name = fighter(tab, f"{long} 2").locator(".numbered")
    name.scroll_into_view_if_needed()
    whole, stem = name.bounding_box(), name.locator(".clipped").bounding_box()
    assert whole["x"] + whole["width"] < 360 and whole["width"] > stem["width"] + 5
    tab.look("fight-crests-phone")
