"""The narrative dice: edits of a sheet, and handovers."""

import pytest

from tests.kit import Game
from tests.narrative.structured.kit import KNIFE, PISTOL, Scene, armed, crew, gang, minions
from tiltyard.domain.narrative.sheets.near_misses import in_upkeep


def inn(*others, **vex):
    return Game({"rules": "structured", "combatants": [crew("vex", **vex), crew("kell"), *others]})


def edit(game, who="vex", **changes):
    game.do(who, "edit_sheet", **changes)
    return game.story()[-1]


def card(game, who="vex"):
    return game.view("gm").game.combatants[who]


def test_soak_follows_brawn_and_harm_stays():
    game = inn(soak=4, wounds=5, strain=3, criticals=[{"roll": 47}])
    assert edit(game, characteristics={"brawn": 3}, skills={"ranged_light": 2, "cool": 1}) == (
        "Vex's Brawn goes from 2 to 3. Vex's Soak goes from 4 to 5. "
        "Vex's Ranged Light goes from 1 to 2. Vex gains a skill: Cool 1."
    )
    now = card(game)
    assert (now.wounds, now.strain, len(now.injuries), now.wound_threshold) == (5, 3, 1, 12)
    assert now.pools["ranged_light"] == "yyg"


def test_a_rank_follows_its_talent():
    game = inn(talents=["Durable 1"])
    assert edit(game, talents={"remove": ["Durable 1"], "add": ["Durable 2", "Grit"]}) == (
        "Vex's Durable goes from 1 to 2. Vex loses a talent: Durable 1. Vex gains talents: Durable 2; Grit."
    )
    command = game.decoded({"type": "edit_sheet", "combatant": "vex", "talents": {"add": ["Durabel 3"]}})
    assert [field for field, _ in in_upkeep(game.table.game, command)] == ["talents"]


def test_being_down_follows_the_threshold():
    game = inn(wounds=13)
    assert edit(game, wound_threshold=14) == "Vex is back in it."
    assert card(game).wounds == 13


def emptied():
    """Vex has fired her one shot, and the fight is over."""
    scene = Scene(armed("Limited Ammo 1"), crew("kell"), gang("boss")).turn("vex")
    scene.attack()
    scene.gm("end")
    return scene


def test_no_edit_reloads_a_weapon():
    scene, pistol = emptied(), {**PISTOL, "qualities": ["Limited Ammo 1"]}
    edit(scene, weapons={"remove": ["Pistol"], "add": [pistol]})
    edit(scene, weapons={"change": {"Pistol": {**pistol, "name": "Betsy", "damage": 7}}})
    assert (card(scene).held, card(scene).uses["Betsy"].empty) == (("Betsy",), True)


def test_a_weapon_is_handed_over_as_empty_as_it_was():
    scene = emptied()
    scene.do("vex", "hand_item", target="kell", item="Pistol")
    assert scene.story()[-1] == "Vex hands Pistol to Kell. It is now called Pistol 2."
    vex, kell = card(scene), card(scene, "kell")
    assert (vex.sheet.weapons, vex.held, vex.uses) == ((), (), {})
    assert ([weapon.name for weapon in kell.sheet.weapons], kell.held) == (["Pistol", "Pistol 2"], ("Pistol",))
    assert {name: use.empty for name, use in kell.uses.items()} == {"Pistol 2": True}


def test_one_of_two_like_entries_is_handed_over_and_a_weapon_brings_its_skill():
    whip = {**KNIFE, "name": "Whip", "skill": "lash"}
    game = inn(gear=["Painkiller", "Painkiller"], weapons=[whip], skill_characteristics={"lash": "agility"})
    game.do("vex", "hand_item", target="kell", item="Painkiller")
    game.do("vex", "hand_item", target="kell", item="Whip")
    assert card(game).sheet.gear == card(game, "kell").sheet.gear == ("Painkiller",)
    assert card(game, "kell").sheet.skill_characteristics == {"lash": "agility"}


def test_a_weapon_stays_until_its_attack_is_spent():
    scene = Scene().turn("vex")
    scene.attack(roll="S AA")
    taking = {"type": "hand_item", "combatant": "vex", "target": "boss", "item": "Pistol"}
    assert scene.refused(scene.send, "gm", taking) == "mid_attack"
    scene.leave_the_rest()
    scene.send("gm", taking)
    assert scene.story()[-1] == "The GM moves Pistol from Vex to Boss. It is now called Pistol 2."


def test_a_motivation_stays_sealed_also_when_a_refusal_is_challenged():
    scene = Scene(crew("vex", motivations={"fear": "Heights", "flaw": "Greed"}), gang("boss"))
    command = {"type": "edit_sheet", "combatant": "vex", "motivations": {"fear": "Spiders", "flaw": None}}
    scene.send("vex", {"type": "challenge_refusal", "command": command})
    scene.gm("verdict", challenge=scene.table.seq, verdict="allowed")
    scene.send("vex", command)
    assert scene.story()[-1] == "Vex loses a motivation: flaw. A secret on Vex's sheet is rewritten: fear."
    assert scene.view("vex").you.secrets["vex"].motivations == {"fear": "Spiders"}
    assert scene.projection("gm").party()[0]["motivations"] == {"fear": "Spiders"}
    assert b"Spiders" not in scene.journal.export("gm")
    scene.check_log()


def test_the_gm_cannot_confirm_a_guess_at_a_motivation():
    game = inn(motivations={"fear": "Heights"})
    right, wrong = (
        game.projection("gm").foresee(game.decoded({"type": "edit_sheet", "combatant": "vex", "motivations": guess}))
        for guess in ({"fear": "Heights"}, {"fear": "Dogs"})
    )
    assert right == wrong


def test_a_hidden_combatant_is_edited_behind_the_screen_and_is_handed_nothing():
    game = inn(gang("sniper", hidden=True))
    assert edit(game, "sniper", soak=5, notes="On the roof.") == "The GM does something behind the screen."
    assert (card(game, "sniper").soak, card(game, "sniper").sheet.notes) == (5, "On the roof.")
    to_hidden, to_nobody = (
        game.refusal(game.do, "vex", "hand_item", target=target, item="Pistol") for target in ("sniper", "sniped")
    )
    assert to_hidden.message.replace("sniper", "sniped") == to_nobody.message
    peeking = game.decoded({"type": "edit_sheet", "combatant": "sniper", "soak": 5})
    assert game.refusal(game.projection("vex").foresee, peeking).code == "not_yours"
    _, shown = game.projection("vex").foresee(game.decoded({"type": "edit_sheet", "combatant": "vex", "soak": 9}))
    assert {who: each.soak for who, each in shown.combatants.items()} == {"vex": 9, "kell": 2}
    game.check_log()


def test_a_group_is_told_in_the_plural():
    game = inn(minions("guards", 3, 5, group_skills=["melee"]))
    assert edit(game, "guards", group_skills={"add": ["Ranged (Light)"]}) == (
        "The GM changes Guards' sheet. Guards gain a group skill: Ranged Light."
    )


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"wounds": 0}, "bad_command"),
        ({"side": "gang"}, "bad_command"),
        ({"skills": {"juggling": 1}}, "bad_value"),
        ({"group_skills": {"add": ["melee"]}}, "bad_value"),
        ({"weapons": {"add": [KNIFE] * 30}}, "bad_value"),
        ({"held": ["Rifle"]}, "no_such_item"),
        ({"soak": 2}, "no_change"),
    ],
)
def test_what_an_edit_cannot_do(changes, code):
    game = inn()
    assert game.refusal(edit, game, **changes).code == code
