import pytest

from tests.kit import plain
from tests.wheel.kit import UNHURTABLE, Bout, moves, sheet, won
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev

SPREADS = {
    1: "100 010 001",
    2: "110 011 101",
    3: "111",
    4: "211 121 112",
    5: "221 212 122",
    6: "222",
    7: "322 232 223",
    8: "332 323 233",
    9: "333",
    10: "433 343 334",
}
WAIT = "wait, wait / wait / wait"


def waits(counts):
    return "/".join(", ".join(["wait"] * count) for count in counts)


def refused(bout, words, who="aldo"):
    return bout.refusal(bout.begin().script, **{who: words})


@pytest.mark.parametrize(
    ("stats", "reflexes"),
    [
        ("B4 B4 B4", "B4"),
        ("B3 B4 B4", "B3"),
        ("B5 B5 B6", "B5"),
        ("G4 B4 B4", "B4"),
        ("G4 G4 B4", "B5"),
        ("W4 B4 B4", "B5"),
        ("G4 G4 G4", "G4"),
        ("W4 G4 G4", "G6"),
    ],
)
def test_reflexes_is_the_average_rounded_down_with_mixed_shades(stats, reflexes):
    bout = Bout(dict(zip(("perception", "agility", "speed"), stats.split(), strict=True)))
    assert bout.view().game.profiles["aldo"].reflexes == reflexes


@pytest.mark.parametrize("reflexes", SPREADS)
def test_every_legal_spread_is_accepted_and_no_other(reflexes):
    legal = {tuple(map(int, spread)) for spread in SPREADS[reflexes].split()}
    bout = Bout({"reflexes": f"B{reflexes}"}).begin()
    assert set(bout.prompt("script", "aldo").detail.spreads) == legal
    for counts in [(a, b, reflexes - a - b) for a in range(reflexes + 1) for b in range(reflexes + 1 - a)]:
        if counts in legal:
            bout.script(aldo=waits(counts))
            bout.do("aldo", "unlock")
        else:
            assert refused(bout, waits(counts)).code == "uneven_volleys"


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        ("strike / strike / avoid", "action_count", "give 4 actions, and this script has 3"),
        ("wait, wait / wait, wait / wait", "action_count", "has 5"),
        ("wait, wait / wait, wait", "three_volleys", "has 2"),
        ("wait, wait, wait / wait /", "uneven_volleys", "2/1/1 or 1/2/1 or 1/1/2"),
        ("strik, wait / wait / wait", "no_such_action", "'strike'"),
        ("great_strike, wait / wait / wait", "unfinished_move", "takes 2 actions in a row"),
        ("wait, charge / wait / wait", "charge_first", "first action"),
        ("strike, strike / strike / strike", "weapon_speed", "speed 3"),
        ("block_and_strike, wait / wait / wait", "shield_needed", "shield"),
        ("strike aldo, wait / wait / wait", "no_target", "a foe"),
        ("strike bern, wait / wait / wait", "no_target", "'bren'"),
        ("command, command / wait / wait", "no_target", "an ally"),
        ("draw_weapon weapon=Axe, draw_weapon / wait / wait", "no_such_weapon", "Arming sword"),
    ],
)
def test_an_illegal_script_is_refused_with_its_rule_and_stays_to_be_mended(words, code, said):
    bout = Bout().begin()
    prompt = bout.prompt("script", "aldo")
    refusal = refused(bout, words)
    assert (refusal.code, said in refusal.message) == (code, True), refusal.message
    assert bout.prompt("script", "aldo") == prompt


@pytest.mark.parametrize(
    ("gear", "action", "code"),
    [
        ({"shield": "Heater"}, "great_strike", "two_hands"),
        ({"shield": "Heater"}, "lock", "free_hand"),
        ({"weapons": ["Longsword"]}, "throw", "free_hand"),
    ],
)
def test_some_actions_need_hands(gear, action, code):
    bout = Bout(gear)
    assert refused(bout, f"{action}, {action} / wait / wait").code == code
    assert action in bout.prompt("script", "aldo").detail.limits.barred


def test_putting_the_weapon_away_frees_a_hand():
    bout = Bout({"weapons": ["Longsword"]}).play(aldo="draw_weapon weapon=bare_fist, draw_weapon / lock")
    assert bout.acts("aldo")[:3] == ["draw_weapon", "draw_weapon", "lock"]


def test_the_gm_can_allow_what_the_rules_refused():
    bout = Bout(bren=UNHURTABLE).begin()
    bout.gm("allow", seat="aldo", code="weapon_speed")
    assert bout.play(aldo="strike, strike / strike / strike").acts("aldo") == ["strike"] * 4


def test_a_target_is_needed_only_with_several_foes():
    bout = Bout(others=[sheet("cass", "road")])
    assert refused(bout, "strike, wait / wait / wait").code == "target_needed"
    bout.script(bren="strike, wait / wait / wait")
    assert bout.view("bren").you.secrets["bren"].volleys[1][0].target == "aldo"


def test_scripts_are_secret_and_simultaneous():
    bout = Bout()
    bout.script(aldo="disarm, disarm / disarm / disarm")
    assert bout.asked() == [("script", "bren")]
    for seat in ("bren", "gm", "spectator"):
        assert bout.view(seat).game.tempos["aldo"].ready
        assert b"disarm" not in bout.journal.export(seat)
    assert b"disarm" in bout.journal.export("aldo")


def test_volleys_are_revealed_one_at_a_time():
    bout = Bout().begin()
    bout.keep("bren", "forfeit")
    bout.script(aldo="feint / disarm / beat, beat", bren="wait / wait / wait, wait")
    assert [b"feint" in (log := bout.journal.export("bren")), b"disarm" in log] == [True, False]
    bout.do("bren", "keep_script")
    assert [b"disarm" in (log := bout.journal.export("bren")), b"beat" in log] == [True, False]


def test_first_actions_meet_then_second_and_no_action_is_doing_nothing():
    bout = Bout()
    bout.script(aldo="strike, strike / wait / wait", bren="block / wait / wait, wait")
    assert [event.column for event in bout.since(ev.ActionResolved, "aldo")] == ["block", "nothing"]


def test_two_strikes_both_land_even_when_one_is_mortal():
    bout = Bout({"power": "B6"}, {"power": "B6"}, others=[]).play(
        {"aldo": won(4), "bren": won(4)}, aldo="strike", bren="strike"
    )
    assert [(hit.combatant, hit.damage) for hit in bout.since(ev.HitLanded)] == [("aldo", "B8"), ("bren", "B8")]
    deadly = {"weapons": [{"name": "Arming sword", "ims": [20, 20, 20]}]}
    bout = Bout(deadly, deadly).play({"aldo": won(1), "bren": won(1)}, aldo="strike", bren="strike")
    assert (bout.aldo.out, bout.bren.out, bout.view().ending.winner) == ("dying", "dying", None)


def test_a_fighter_disarmed_in_the_slot_still_hits_with_the_weapon():
    bout = Bout().play({"aldo": won(4), "bren": won(1)}, aldo="disarm", bren="strike")
    assert (bout.bren.weapon, bout.only(ev.HitLanded).weapon) == ("Bare fist", "Arming sword")


def test_a_two_action_move_counts_as_a_physical_action_and_resolves_on_its_second():
    bout = Bout().play(aldo="wait, great_strike / great_strike", bren="wait, block / block")
    assert [event.column for event in bout.since(ev.ActionResolved, "bren")] == ["physical_action", "great_strike"]
    assert bout.only(ev.ActionResolved, "aldo").cell == "Ob 1"


def test_a_two_action_move_runs_across_exchanges():
    bout = Bout().play(aldo="wait, wait / wait / great_strike")
    assert refused(bout, WAIT).code == "unfinished_move"
    assert bout.prompt("script", "aldo").default.volleys[0][0].part == 2
    assert bout.play({"aldo": won(1)}, aldo="great_strike").only(ev.HitLanded).damage == "B4"


def test_a_move_is_lost_with_its_first_action():
    bout = Bout().set("aldo", lost_actions=1).play(aldo="great_strike, great_strike")
    assert bout.acts("aldo")[:2] == ["lost", "broken"]


def test_weapon_speed_counts_across_exchanges():
    bout = Bout().play(aldo="wait, wait / strike / strike")
    assert refused(bout, "strike, strike / wait / wait").code == "weapon_speed"
    bout.script(aldo="strike, wait / strike / strike")


def test_great_strike_and_block_and_strike_count_once_and_counterstrike_not_at_all():
    fighter = {"weapons": [{"name": "Arming sword", "speed": 2}], "two_weapons": True}
    for words in ("great_strike, great_strike / strike / wait", "strike, strike / counterstrike / strike"):
        Bout(fighter).script(aldo=words)
    for words in (
        "great_strike, great_strike / strike / block_and_strike",
        "strike, strike / wait / wait".replace("wait", "great_strike"),
    ):
        assert refused(Bout(fighter), words).code == "weapon_speed"


def test_weapon_speed_x_has_no_limit():
    bout = Bout({"weapons": [{"name": "Arming sword", "speed": "X"}]}).play(aldo="strike, strike / strike / strike")
    assert bout.acts("aldo") == ["strike"] * 4


def forfeiting():
    bout = Bout().begin()
    bout.keep("aldo", "forfeit")
    bout.script(aldo="wait / avoid / feint, beat", bren=WAIT)
    return bout


def forfeit(bout, give_up, change, to):
    spots = [dict(zip(("volley", "action"), spot, strict=True)) for spot in (give_up, change)]
    return bout.do("aldo", "forfeit", give_up=spots[0], change=spots[1], to={"action": to})


def test_forfeit_one_unrevealed_action_to_change_another():
    bout = forfeiting()
    forfeit(bout, (3, 1), (2, 1), "strike")
    assert bout.finish().acts("aldo") == ["wait", "strike", "beat"]
    bout.check_log()


def test_a_forfeit_does_not_show_what_changed():
    one, other = forfeiting(), forfeiting()
    one_events, other_events = forfeit(one, (3, 1), (2, 1), "strike"), forfeit(other, (3, 2), (3, 1), "push")
    assert [type(event) for event in one_events[:3]] == [
        ev.ActionForfeited,
        wheel_ev.VolleyScripted,
        wheel_ev.VolleyScripted,
    ]
    assert [type(event) for event in other_events[:3]] == [type(event) for event in one_events[:3]]


@pytest.mark.parametrize(
    ("give_up", "change", "to", "code"),
    [
        ((1, 1), (2, 1), "strike", "no_such_spot"),
        ((2, 1), (2, 1), "strike", "same_spot"),
        ((2, 1), (3, 2), "charge", "charge_first"),
        ((3, 2), (2, 1), "great_strike", "unfinished_move"),
    ],
)
def test_a_forfeit_must_leave_a_legal_script(give_up, change, to, code):
    bout = forfeiting()
    assert bout.refusal(forfeit, bout, give_up, change, to).code == code


def test_a_plain_exchange_needs_one_script_from_each():
    bout = Bout()
    bout.script(aldo="strike / avoid / block, feint", bren="block / strike / strike, avoid")
    assert (bout.view().round, bout.asked()) == (2, [("script", "aldo"), ("script", "bren")])


def test_a_script_can_be_unlocked_until_the_last_is_in():
    bout = Bout()
    bout.script(aldo="feint, feint / feint / feint")
    bout.do("aldo", "unlock")
    assert plain(bout.prompt("script", "aldo").default.volleys[2]) == [{"action": "feint", "target": "bren"}]
    bout.keep("bren", "forfeit")
    bout.script(aldo=WAIT, bren=WAIT)
    assert bout.refusal(bout.do, "aldo", "unlock").code == "scripts_revealed"


def test_a_standing_script_is_the_default_and_the_gm_s_draft_does_not_hold_it():
    bout = Bout().begin()
    bout.do("aldo", "standing_script", volleys=moves("disarm, disarm / disarm / disarm"))
    assert "disarm" in str(bout.prompt("script", "aldo").default)
    for_the_gm = [bout.projection("gm").prompt(ask.id) for ask in bout.open_asks()]
    assert [prompt.combatant for prompt in for_the_gm] == ["aldo", "bren"]
    assert "disarm" not in str(for_the_gm)


def test_avoid_covers_every_attacker_with_one_roll():
    bout = Bout(others=[sheet("cass", "road")])
    bout.play({"aldo": won(2), "bren": won(2), "cass": won(3)}, aldo="avoid", bren="strike", cass="strike")
    assert [(e.target, e.outcome.passed) for e in bout.since(ev.ActionResolved, "aldo")] == [
        ("bren", True),
        ("cass", False),
    ]
    assert bout.only(ev.HitLanded).combatant == "cass"


def test_toward_anyone_but_its_target_an_action_is_doing_nothing():
    bout = Bout(others=[sheet("cass", "road")]).play(aldo="block bren", bren="strike", cass="strike")
    assert [bout.only(ev.ActionResolved, who).cell for who in ("bren", "cass")] == ["vs Skill", "Ob 1"]


@pytest.mark.parametrize(("pick", "acts"), [("dunn", ["strike", "strike"]), ("@none", ["no_target", "no_target"])])
def test_when_the_target_is_out_the_owner_picks_another_or_loses_the_action(pick, acts):
    bout = Bout(others=[sheet("cass", "road"), sheet("dunn", "road")])
    bout.script(aldo="strike bren, strike bren / wait / wait")
    bout.do("bren", "surrender")
    bout.open_with()
    assert bout.picks("retarget", "aldo") == ["cass", "dunn", "@none"]
    bout.choose("retarget", "aldo", pick)
    assert bout.finish().acts("aldo")[:2] == acts
    assert {event.target for event in bout.since(ev.ActionResolved, "aldo")} <= {"dunn"}


@pytest.mark.parametrize("second", ["cass", "bonus=va"])
def test_the_actions_of_one_move_cannot_differ(second):
    bout = Bout(others=[sheet("cass", "road")])
    assert refused(bout, f"great_strike bren, great_strike {second} / wait / wait").code == "one_move"


def test_a_move_that_runs_across_exchanges_can_turn_from_a_target_who_has_gone():
    bout = Bout(others=[sheet("cass", "road"), sheet("dunn", "road")]).play(aldo="wait / wait / great_strike bren")
    bout.do("bren", "surrender")
    assert bout.play({"aldo": won(1)}, aldo="great_strike dunn").only(ev.HitLanded).target == "dunn"
