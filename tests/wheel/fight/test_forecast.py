"""A script is played as its card shows: what is lost and why, whom it follows, its forfeits and its Persona."""

from random import Random

import pytest

from tests.kit import plain
from tests.wheel.fight.test_drafts import draft, weigh
from tests.wheel.kit import UNHURTABLE, Bout, moves, sheet, won
from tiltyard.domain.wheel.fight.text.story import tell
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev

WAIT = "wait, wait / wait / wait"


def notes(forecasts):
    return [each.note for each in forecasts]


def foreseen(bout, who="aldo"):
    return [each for volley in bout.view(who).you.secrets[who].forecast.values() for each in volley]


def briefs(check, place):
    return {action: bar.brief for action, bar in check.barred[place].items()}


# Causes


def test_each_barred_action_has_its_cause_in_a_few_words():
    bout = Bout({"weapons": ["Spear"]}, {"weapons": ["Spear"], **UNHURTABLE}).begin()
    assert briefs(draft(bout, "strike, strike / _ / _"), 1) == {
        "block_and_strike": "Needs a shield",
        "lock": "No hand is free",
        "throw": "No hand is free",
        "charge": "Only first in a volley",
        "command": "No ally",
    }
    assert briefs(draft(bout, "strike, strike / _ / _"), 2)["strike"] == "Speed 2: too many in a row"
    bout.play(aldo="wait, wait / strike / strike")
    assert briefs(draft(bout, "_, _ / _ / _"), 0)["strike"] == "Speed 2: 2 Strikes just played"
    assert "strike" not in briefs(draft(bout, "avoid, _ / _ / _"), 1)


def test_a_drawn_weapon_bars_a_lock_for_the_palette_as_for_the_referee():
    bout = Bout({"weapons": ["Arming sword", "Longsword"]}).begin()
    words = "draw_weapon, draw_weapon / lock / wait"
    assert "lock" not in briefs(draft(bout, "_, _ / _ / _"), 2)
    assert briefs(draft(bout, words), 2)["lock"] == "No hand is free"
    assert bout.refusal(bout.script, aldo=words).code == "free_hand"
    assert briefs(draft(bout, "_, _ / lock / wait"), 0)["draw_weapon"] == "Spoils a later action"


@pytest.mark.parametrize(
    ("weapons", "draws"),
    [(["Arming sword"], ["Arming sword", "Bare fist"]), (["Axe", "Dagger"], ["Dagger", "Axe", "Bare fist"])],
)
def test_putting_the_weapon_away_is_never_the_first_draw_on_offer(weapons, draws):
    bout = Bout({"weapons": weapons}, {"weapons": weapons}).begin()
    assert list(bout.prompt("script", "aldo").detail.limits.draws) == draws


def test_a_stance_says_what_follows_from_each_action_until_the_script_ends_it():
    check = draft(Bout().begin(), "change_stance stance=aggressive, block / avoid / avoid")
    assert notes(check.forecast) == ["", "Aggressive stance: +2 Ob", "Aggressive stance: you hesitate", ""]
    assert [each.get("avoid") for each in check.notes] == [None, *["Aggressive stance: you hesitate"] * 2, None]
    assert check.notes[1]["disengage"] == "Ends aggressive stance"


def test_lost_places_are_filled_and_each_names_its_cause():
    bout = Bout().play({"aldo": won(0, 5)}, aldo="wait, wait / wait / charge").set("aldo", hesitating=1)
    assert plain(bout.prompt("script", "aldo").detail.limits.idle) == [{"action": "wait"}] * 2
    check = draft(bout, "_, great_strike / great_strike / great_strike")
    assert notes(check.forecast) == [
        "Lost to hesitation",
        "Lost to a failed Charge",
        "Its start is lost",
        "Ends next exchange",
    ]
    bout.set("aldo", hesitating=0, lost_actions=2)
    assert notes(draft(bout, "_, _ / _ / _").forecast) == ["Lost to a ruling"] * 2 + [""] * 2


def test_a_wound_after_locking_shows_on_the_end_of_the_script():
    bout = Bout()
    bout.script(aldo="avoid, avoid / great_strike / great_strike")
    bout.set("aldo", wounds=["light"])
    assert notes(foreseen(bout)) == ["", "", "A wound cuts off its end", "Lost to a wound"]
    assert "aldo" not in bout.view("bren").you.secrets


@pytest.mark.parametrize("seed", range(40))
def test_against_a_foe_who_does_nothing_every_action_comes_out_as_foreseen(seed):
    rng, bout = Random(seed), Bout({"reflexes": "B6"}, UNHURTABLE).begin()
    choices = ["avoid", "avoid", "block", "get_up, get_up", "change_stance stance=aggressive", "disengage"]
    written = ", ".join(rng.choices(choices, k=6)).split(", ")
    bout.script(aldo="{}, {} / {}, {} / {}, {}".format(*written))
    stance, wounds = rng.choice(["neutral", "aggressive"]), rng.choice([[], ["light"], ["midi"]])
    bout.set(
        "aldo", stance=stance, wounds=wounds, lost_actions=rng.randint(0, 2), artha={"fate": 0, "deeds": 0}, down=True
    )
    expected = [each.instead for each in foreseen(bout)]
    bout.script(bren=WAIT)
    assert [met.acts["aldo"].instead for met in bout.finish().events(ev.ActionsMet)] == expected


# A new pairing


def two_foes():
    others = [sheet("cass", "road", **UNHURTABLE), sheet("dunn", "ford", engages=["cass"], **UNHURTABLE)]
    return Bout({"engages": ["bren"], **UNHURTABLE}, UNHURTABLE, others).begin()


def targets(bout, who):
    return [met.acts[who].move.target for met in bout.since(ev.ActionsMet)]


def test_a_locked_script_follows_a_new_pairing_and_does_not_restore_the_old():
    bout = two_foes()
    bout.script(aldo="strike, block / avoid / push")
    bout.gm("pair", combatant="aldo", foes=["cass"])
    assert [each.target for each in foreseen(bout)] == ["cass", "cass", "", "cass"]
    bout.gm("pair", combatant="dunn", foes=["bren"])
    bout.script(bren=WAIT, cass=WAIT, dunn=WAIT)
    assert targets(bout.finish(), "aldo") == ["cass", "cass", "", "cass"]
    assert bout.table.game.engaged("aldo") == ["cass"]
    bout.check_log()


def test_a_new_pairing_tells_nothing_of_the_script():
    told = []
    for words in ("strike, strike / push / block", "avoid, avoid / avoid / avoid"):
        bout = two_foes()
        bout.script(aldo=words)
        events = plain(bout.gm("pair", combatant="aldo", foes=["cass"]))
        told.append([event for event in events if event["type"] != "Said"])
    assert told[0] == told[1]
    assert {"type": "ScriptTurned", "combatant": "aldo", "foe": "bren"} in told[0]


def test_one_who_is_left_with_no_foe_is_asked_whom_to_meet():
    bout = two_foes()
    bout.script(bren="strike, strike / wait / wait")
    bout.gm("pair", combatant="aldo", foes=["cass"])
    assert notes(foreseen(bout, "bren"))[0] == "You will pick a new target"
    bout.script(aldo=WAIT, cass=WAIT, dunn=WAIT)
    assert bout.picks("retarget", "bren") == ["dunn", "aldo", "@none"]
    bout.choose("retarget", "bren", "dunn")
    assert targets(bout.finish(), "bren")[:2] == ["dunn", "dunn"]


def parted_from_bren(*foes):
    """Aldo has locked a Strike and two Blocks at Bren, and the GM gives him these foes instead."""
    guards = [sheet(who, "road", engages=["dunn"], **UNHURTABLE) for who in ("cass", "edda")]
    bout = Bout({"engages": ["bren"], **UNHURTABLE}, UNHURTABLE, [sheet("dunn", "ford", **UNHURTABLE), *guards]).begin()
    bout.script(aldo="strike, block / block / wait")
    bout.gm("pair", combatant="aldo", foes=foes)
    return bout


@pytest.mark.parametrize(("pick", "target"), [("edda", "edda"), ("bren", "bren"), ("@none", "")])
def test_a_foe_who_attacks_can_be_met_and_the_pick_holds_for_the_exchange(pick, target):
    bout = parted_from_bren("cass", "edda")
    bout.script(bren="strike aldo, wait / wait / wait", cass=WAIT, dunn=WAIT, edda=WAIT)
    assert bout.picks("retarget", "aldo") == ["cass", "edda", "bren", "@none"]
    assert bout.prompt("retarget", "aldo").detail.follows["bren"] == "Attacking in this action."
    bout.choose("retarget", "aldo", pick)
    assert targets(bout.finish(), "aldo") == [target, target, target, ""]
    assert [each.kind for each in bout.since(wheel_ev.ChoiceOffered)].count("retarget") == 1
    assert bout.since(ev.ActionResolved, "bren")[0].column == ("strike" if pick == "bren" else "nothing")
    bout.check_log()


@pytest.mark.parametrize(("words", "is_asked"), [("strike aldo", True), ("block aldo", False), ("strike dunn", False)])
def test_one_with_a_single_new_foe_is_asked_only_if_another_attacks(words, is_asked):
    bout = parted_from_bren("cass")
    bout.script(bren=f"{words}, wait / wait / wait", cass=WAIT, dunn=WAIT, edda=WAIT)
    assert (("retarget", "aldo") in bout.asked()) == is_asked
    assert targets(bout.finish(), "aldo")[:3] == ["cass"] * 3
    told = [tell(met, bout.view().names) for met in bout.since(ev.ActionsMet)]
    assert told[:2] == [
        "First actions. Aldo's Strike is now at Cass.",
        "Second actions. Aldo's Block is now against Cass.",
    ]


def test_the_first_target_on_offer_is_the_foe_faced_longest_and_never_one_just_parted():
    bout = parted_from_bren("cass")
    # Aldo has one foe and Dunn has two, but Aldo is the one whom the GM has taken from Bren.
    assert bout.prompt("script", "bren").detail.limits.targets == ("dunn", "aldo")
    assert bout.prompt("script", "cass").detail.limits.targets == ("dunn", "aldo")
    bout = two_foes().play(bren="strike")
    bout.gm("pair", combatant="aldo", foes=["cass"])
    assert bout.prompt("script", "bren").detail.last[0][0].target == "dunn"


def test_a_pair_that_is_put_back_or_a_script_that_is_locked_anew_keeps_its_target():
    bout = two_foes()
    bout.script(aldo="strike, wait / wait / wait")
    bout.gm("pair", combatant="aldo", foes=["cass"])
    bout.gm("pair", combatant="aldo", foes=["cass", "bren"])
    assert foreseen(bout)[0].target == ""
    bout.gm("pair", combatant="aldo", foes=["cass"])
    bout.do("aldo", "unlock")
    assert bout.prompt("script", "aldo").detail.unlocked[0][0].target == "cass"
    bout.script(aldo="strike bren, wait / wait / wait", bren=WAIT, cass=WAIT, dunn=WAIT)
    assert targets(bout.finish(), "aldo")[0] == "bren"


def test_the_last_script_and_the_standing_one_turn_on_the_new_foe():
    bout = two_foes()
    bout.do("aldo", "standing_script", volleys=moves("block, block / block / block"))
    bout.play(aldo="strike").gm("pair", combatant="aldo", foes=["cass"])
    prompt = bout.prompt("script", "aldo")
    scripts = prompt.detail.last, prompt.detail.standing, prompt.default.volleys
    assert [script[0][0].target for script in scripts] == ["cass"] * 3


def test_a_great_strike_that_is_carried_over_keeps_its_foe_until_the_gm_parts_them():
    bout = two_foes().play(aldo="wait, wait / wait / great_strike")
    turned = "great_strike cass, wait / wait / wait"
    assert not bout.prompt("script", "aldo").detail.limits.finish_turns
    assert bout.refusal(bout.script, aldo=turned).code == "one_move"
    bout.gm("pair", combatant="aldo", foes=["cass"])
    limits = bout.prompt("script", "aldo").detail.limits
    assert (limits.finish_turns, limits.finish[0].target) == (True, "cass")
    bout.play(aldo="great_strike cass")
    assert (bout.acts("aldo")[0], targets(bout, "aldo")[0]) == ("great_strike", "cass")


# Forfeits


def forfeiting(words):
    bout = Bout({"reflexes": "B6"}, UNHURTABLE).begin()
    bout.keep("aldo", "forfeit")
    bout.script(aldo=f"wait, wait / {words}", bren=WAIT)
    return bout


def spots(give_up, change, to):
    places = [{"volley": 2 + place // 2, "action": 1 + place % 2} for place in (give_up, change)]
    return {"give_up": places[0], "change": places[1], "to": {"action": to}}


def offered(bout):
    rows = bout.prompt("forfeit", "aldo").detail.why_not
    return [[change for change, why in enumerate(row) if not why] for row in rows]


@pytest.mark.parametrize(
    ("ruling", "changes"),
    [({"wounds": ["light"]}, [[1, 2], [0, 2], [0, 1], []]), ({"hesitating": 2}, [[], [], [3], [2]])],
)
def test_a_lost_action_can_neither_be_given_up_nor_changed(ruling, changes):
    bout = forfeiting("avoid, block / feint, beat").set("aldo", **ruling)
    assert offered(bout) == changes
    for pair in ((0, 3), (3, 0)):
        assert bout.refusal(bout.do, "aldo", "forfeit", **spots(*pair, "push")).code == "action_lost"


def test_a_great_strike_is_forfeited_whole_or_not_at_all():
    bout = forfeiting("avoid, block / great_strike, great_strike")
    assert offered(bout) == [[1], [0], [3], [2]]
    for asked in (spots(3, 0, "push"), spots(0, 2, "push"), spots(0, 1, "great_strike")):
        assert bout.refusal(bout.do, "aldo", "forfeit", **asked).code == "split_move"
    bout.do("aldo", "forfeit", **spots(3, 2, "beat"))
    while bout.asked()[0][0] == "forfeit":
        bout.play_default()
    assert bout.finish().acts("aldo") == ["wait", "wait", "avoid", "block", "beat"]


def test_a_forfeit_is_weighed_with_what_will_become_of_the_rest():
    bout = forfeiting("block, block / avoid, beat").set("aldo", wounds=["light"])
    asked = spots(1, 0, "change_stance")
    asked["to"]["stance"] = "aggressive"
    assert notes(weigh(bout, "forfeit", **asked).forecast) == ["", "Aggressive stance: you hesitate", "Lost to a wound"]


# Persona


def with_persona(first, points, held=3):
    bout = Bout({"artha": {"persona": held}}, UNHURTABLE).begin()
    volleys = moves(f"{first}, wait / wait / wait")
    volleys[0][0]["persona"] = points
    bout.do("aldo", "script", volleys=volleys)
    return bout


def test_persona_in_a_script_adds_its_dice_with_no_prompt():
    bout = with_persona("strike", 2)
    bout.script(bren=WAIT)
    assert bout.asked() == [("script", "aldo"), ("script", "bren")]
    assert (bout.outcome("aldo").roll.pool.size, bout.aldo.artha.persona) == (6, 1)
    assert bout.prompt("script", "aldo").detail.last[0][0].persona == 0
    bout.check_log()


def test_persona_is_kept_if_the_action_is_not_rolled():
    bout = with_persona("block", 2)
    bout.script(bren=WAIT)
    assert (bout.finish().aldo.artha.persona, bout.events(wheel_ev.ArthaSpent)) == (3, [])


def test_no_more_persona_is_spent_than_is_held_when_the_roll_comes():
    bout = with_persona("strike", 3).set("aldo", artha={"persona": 1})
    assert notes(foreseen(bout))[0] == "Only 1 Persona left"
    bout.script(bren=WAIT)
    assert (bout.outcome("aldo").roll.pool.size, bout.aldo.artha.persona) == (5, 0)


def test_persona_goes_to_the_larger_half_of_a_split_pool():
    bout = with_persona("counterstrike", 1)
    bout.script(bren="strike, wait / wait / wait")
    bout.choose("split", "aldo", 1)
    sizes = {each.row: each.outcome.roll.pool.size for each in bout.finish().since(ev.ActionResolved, "aldo")}
    assert sizes == {"counterstrike": 1, "strike": 4}


def test_one_who_is_asked_before_each_roll_has_the_scripted_persona_as_the_default():
    bout = with_persona("strike", 2)
    bout.keep("aldo", "boost")
    bout.script(bren=WAIT)
    assert bout.prompt("boost", "aldo").default.pick == "persona-2-deeds-0"
