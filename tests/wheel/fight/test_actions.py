import pytest

from tests.wheel.kit import UNHURTABLE, Bout, sheet, won
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev

B6 = {"skills": {"sword": "B6", "boxing": "B6"}, "power": "B6"}


def size(bout, who="aldo", n=0):
    return bout.since(ev.ActionResolved, who)[n].outcome.roll.pool.size


def test_for_damage_the_whole_versus_margin_is_extra():
    hit = Bout().play({"aldo": won(3), "bren": won(1)}, aldo="strike", bren="avoid").only(ev.HitLanded)
    assert (hit.extra, hit.level) == (2, "mark")


def test_for_a_lock_a_margin_of_1_equals_meeting_the_obstacle():
    assert Bout().play({"aldo": won(2), "bren": won(1)}, aldo="lock", bren="avoid").bren.locks == {"aldo": 1}


@pytest.mark.parametrize(("bonus", "damage", "armor_ob"), [("damage", "B4", 1), ("va", "B3", 2)])
def test_great_strike_adds_damage_or_va(bonus, damage, armor_ob):
    bout = Bout(bren={"armor": "Gambeson"}).play({"aldo": won(1)}, aldo=f"great_strike bonus={bonus}, great_strike")
    assert (bout.only(ev.HitLanded).damage, bout.only(ev.ArmorTested).outcome.obstacle) == (damage, armor_ob)


def test_block_and_strike_splits_and_its_defence_adds_the_shield_less_va():
    bout = Bout({"shield": "Heater"}, {"weapons": [{"name": "Arming sword", "va": 1}]})
    bout.open_with(aldo="block_and_strike", bren="strike")
    assert bout.picks("split", "aldo") == list("01234")
    bout.choose("split", "aldo", 1)
    assert [(e.row, e.cell, e.outcome.roll.pool.size) for e in bout.since(ev.ActionResolved, "aldo")] == [
        ("block", "vs Skill", 3),
        ("strike", "Ob 1", 3),
    ]


@pytest.mark.parametrize(("defence", "cell"), [(1, "vs Skill"), (0, "Ob 1")])
def test_block_and_strike_s_foe_reads_block_only_if_the_defence_has_dice(defence, cell):
    bout = Bout({"two_weapons": True}).open_with(aldo="block_and_strike", bren="strike")
    bout.choose("split", "aldo", defence)
    assert bout.only(ev.ActionResolved, "bren").cell == cell


@pytest.mark.parametrize(
    ("shield", "dice"), [("Buckler", 5), ("Target", 6), ("Heater shield", 7), ("Great", 8), (2, 6)]
)
def test_block_adds_shield_dice(shield, dice):
    assert size(Bout({"shield": shield}).play(aldo="block", bren="strike")) == dice


def test_a_block_s_margin_of_1_is_a_die_on_the_next_action_alone():
    bout = Bout().play({"aldo": won(1) + won(0, 5) + won(0)}, aldo="block, strike / strike", bren="strike")
    assert [size(bout, n=n) for n in (1, 2)] == [5, 4]


def test_a_block_s_margin_of_2_is_an_obstacle_on_the_foe_s_next_action():
    bout = Bout().play({"aldo": won(2)}, aldo="block", bren="strike, strike / strike")
    assert [event.outcome.obstacle for event in bout.since(ev.ActionResolved, "bren")[1:]] == [2, 1]


def test_a_block_s_margin_of_3_takes_the_foe_s_next_action():
    bout = Bout().begin(aldo=won(3)).open_with(aldo="block", bren="strike, strike / strike")
    assert bout.picks("spend", "aldo") == ["lose", "die-ob"]
    bout.choose("spend", "aldo", "lose")
    assert bout.acts("bren")[:3] == ["strike", "lost", "strike"]


@pytest.mark.parametrize("foe", ["strike", "lock"])
def test_counterstrike_splits_after_the_reveal_in_every_versus_cell(foe):
    bout = Bout().open_with(aldo="counterstrike", bren=foe)
    assert bout.since(wheel_ev.VolleyRevealed)
    assert not bout.since(wheel_ev.RollShown) + bout.since(ev.ActionResolved)
    bout.load(aldo=won(3, 3) + won(1, 1))
    bout.choose("split", "aldo", 3)
    assert (bout.outcome("bren").passed, bout.only(ev.HitLanded).target) == (False, "bren")


def test_counterstrike_strikes_with_no_length_penalty():
    bout = Bout({"weapons": ["Dagger"], "skills": {"knives": "B4"}}).begin(aldo=won(0), bren=won(4, 6))
    bout.play(aldo="counterstrike, strike", bren="strike")
    assert [event.outcome.obstacle for event in bout.since(ev.ActionResolved, "aldo") if event.row == "strike"] == [
        1,
        3,
    ]


def test_a_feint_hits_a_block():
    assert Bout().play({"aldo": won(3)}, aldo="feint", bren="block").only(ev.HitLanded).level == "mark"


def test_feint_against_disarm_is_versus_from_one_side_with_one_roll_each():
    bout = Bout(bren=UNHURTABLE | B6).play({"aldo": won(4), "bren": won(3, 6)}, aldo="feint", bren="disarm")
    assert (bout.outcome("aldo").obstacle, bout.outcome("bren").total, bout.outcome("bren").obstacle) == (3, 3, 4)


@pytest.mark.parametrize(("weapon", "dice"), [("Arming sword", 4), ("Longsword", 5)])
def test_beat_takes_the_advantage_with_a_die_for_two_hands(weapon, dice):
    bout = Bout({"weapons": [weapon]}).play({"aldo": won(2, dice)}, aldo="beat")
    assert bout.advantage() == "aldo"


@pytest.mark.parametrize(("pick", "dice", "obstacle"), [("die", 5, 1), ("ob", 4, 2)])
def test_beat_with_the_advantage_gives_a_die_or_an_obstacle(pick, dice, obstacle):
    bout = Bout().set("aldo", advantage={"bren": "held"}).begin(aldo=won(2))
    bout.open_with(aldo="beat, strike", bren="wait, strike").choose("spend", "aldo", pick)
    assert (size(bout, n=1), bout.outcome("bren").obstacle) == (dice, obstacle)


@pytest.mark.parametrize(("successes", "weapon", "holder"), [(4, "Arming sword", ""), (5, "Bare fist", "aldo")])
def test_disarm_must_win_by_the_foe_s_weapon_skill(successes, weapon, holder):
    bout = Bout(B6).begin(aldo=won(successes, 6), bren=won(1)).open_with(aldo="disarm", bren="avoid")
    taken = "".join(event.combatant for event in bout.since(ev.AdvantageTaken))
    assert (bout.bren.weapon, taken, bout.outcome("bren").passed) == (weapon, holder, not holder)


@pytest.mark.parametrize(("successes", "holder", "down"), [(2, "", False), (3, "aldo", False), (4, "aldo", True)])
def test_push_hinders_then_takes_the_advantage_then_knocks_down(successes, holder, down):
    bout = Bout().play({"aldo": won(successes)}, aldo="push", bren="wait, strike / strike")
    assert [event.outcome.obstacle for event in bout.since(ev.ActionResolved, "bren")] == [2 + 2 * down, 1 + 2 * down]
    assert (bout.advantage(), bout.bren.down) == (holder, down)


def test_push_and_lock_roll_power_or_brawling():
    bout = Bout({"skills": {"brawling": "B6"}}).play(aldo="push, lock ability=power")
    assert [size(bout, n=n) for n in (0, 1)] == [6, 4]


def test_a_lock_takes_dice_from_the_body_and_fighting_skills_but_not_reflexes():
    bout = Bout().play({"aldo": won(3)}, aldo="lock", bren="wait, strike / assess")
    assert (bout.bren.locks, size(bout, "bren"), size(bout, "bren", 1)) == ({"aldo": 2}, 2, 4)
    assert bout.prompt("script", "bren").detail.actions == 4


def test_locks_stack_and_a_stat_locked_to_0_is_out():
    bout = Bout().play({"aldo": won(3) + won(2)}, aldo="lock, lock")
    assert (bout.only(wheel_ev.FighterOut).how, bout.view().ending.winner) == ("locked", "ford")


def test_avoid_escapes_a_lock_by_its_margin():
    bout = Bout({"speed": "B6"}).set("aldo", locks={"bren": 3})
    assert bout.play({"aldo": won(3, 3), "bren": won(1)}, aldo="avoid", bren="lock").aldo.locks == {"bren": 1}
    assert bout.play({"aldo": won(1, 5)}, aldo="avoid").aldo.locks == {}


@pytest.mark.parametrize(("stride", "dice"), [(7, 5), (8, 6)])
def test_charge_is_power_and_a_die_and_another_for_stride(stride, dice):
    assert size(Bout({"stride": stride}).play(aldo="charge")) == dice


@pytest.mark.parametrize(
    ("successes", "tackle", "down"), [(2, "", ""), (3, "", "bren"), (3, "tackle=yes", "bren aldo")]
)
def test_a_charge_takes_the_advantage_and_with_an_extra_knocks_down(successes, tackle, down):
    bout = Bout().begin(aldo=won(successes, 5))
    bout.do(
        "aldo",
        "script",
        volleys=[[{"action": "charge", "tackle": bool(tackle)}], *[[{"action": "wait"}]] * 1, [{"action": "wait"}] * 2],
    )
    bout.open_with()
    assert (bout.advantage(), [each.ob for each in bout.bren.modifiers]) == ("aldo", [1])
    assert [event.combatant for event in bout.since(wheel_ev.KnockedDown)] == down.split()


def test_a_failed_charge_cedes_the_advantage_and_the_next_action():
    bout = Bout().play(aldo="charge, strike")
    assert (bout.advantage(), bout.acts("aldo")[:2]) == ("bren", ["charge", "lost"])


@pytest.mark.parametrize(
    ("successes", "pick", "damage", "steel"),
    [
        (3, "incidental", ["B3"], 0),
        (3, "steel", [], 1),
        (4, "mark", ["B6"], 0),
        (4, "incidental-steel", ["B3"], 1),
        (6, "superb", ["B9"], 0),
    ],
)
def test_a_throw_knocks_down_and_buys_a_fist_s_damage_or_steel(successes, pick, damage, steel):
    bout = Bout(B6, UNHURTABLE).begin(aldo=won(successes, 6)).open_with(aldo="throw")
    bout.choose("spend", "aldo", pick)
    assert bout.bren.down
    assert ([hit.damage for hit in bout.since(ev.HitLanded)], len(bout.since(wheel_ev.SteelTested))) == (damage, steel)


def test_assess_adds_a_die_for_each_added_action_and_the_gm_answers():
    bout = Bout().begin(aldo=won(1, 6))
    assess = {"action": "assess", "cost": 3, "what": "Is the rope sound?"}
    bout.do("aldo", "script", volleys=[[assess] * 2, [assess], [{"action": "wait"}]])
    bout.open_with()
    assert (bout.outcome("aldo").obstacle, bout.prompts("gm")[0].text) == (
        1,
        "Answer Aldo's Assess: Is the rope sound?",
    )


def test_the_gm_can_set_an_assess_s_obstacle():
    bout = Bout().begin()
    bout.keep("gm", "obstacle")
    bout.open_with(aldo="assess").choose("obstacle", "aldo", 3)
    assert bout.outcome("aldo").obstacle == 3


def test_disengage_gets_out_of_reach_of_those_beaten_until_someone_engages():
    bout = Bout(others=[sheet("cass", "road")]).begin(aldo=won(2), bren=won(1), cass=won(2))
    bout.play(aldo="disengage", bren="wait, strike", cass="wait, strike")
    assert (bout.acts("bren")[1], bout.acts("cass")[1]) == ("no_target", "strike")
    assert (bout.only(ev.Engaged).combatant, bout.table.game.apart) == ("bren", ())


@pytest.mark.parametrize(
    ("readied", "words"), [(False, "draw_weapon, draw_weapon / strike"), (True, "draw_weapon, strike")]
)
def test_draw_weapon_takes_two_actions_or_one_if_readied(readied, words):
    bout = Bout({"weapons": ["Arming sword", {"name": "Longsword", "readied": readied}]})
    assert bout.play({"aldo": won(1)}, aldo=words).only(ev.HitLanded).weapon == "Longsword"


def test_a_dropped_weapon_can_be_picked_up():
    bout = Bout().play({"aldo": won(4)}, aldo="disarm", bren="wait, draw_weapon / draw_weapon")
    assert (bout.bren.weapon, bout.bren.dropped) == ("Arming sword", ())


def test_a_physical_action_waits_for_the_gm_to_set_ability_obstacle_and_effect():
    bout = Bout().open_with(aldo="physical_action what=Brazier, physical_action")
    assert bout.prompts("gm")[0].text == "Rule on Aldo's Physical Action: Brazier"
    bout.load(aldo=won(2))
    bout.gm(
        "improvise",
        combatant="aldo",
        ability="power",
        obstacle=2,
        success={"target": "bren", "damage": "B3", "down": True},
    )
    assert (bout.bren.wounds, bout.bren.down, bout.asked()) == (("superficial",), True, [("adjudicate", "aldo")])


def test_each_success_of_a_command_ends_an_action_of_hesitation():
    bout = Bout({"skills": {"command": "B4"}}, others=[sheet("cass", "ford")]).set("cass", hesitating=6)
    assert bout.play({"aldo": won(3)}, aldo="command, command").acts("cass") == ["hesitation"] * 3 + ["wait"]


def test_knocked_down_is_2_ob_on_physical_actions_until_get_up():
    bout = Bout({"reflexes": "B6"}).set("aldo", down=True).play(aldo="strike, assess / get_up, get_up / strike")
    assert [event.outcome.obstacle for event in bout.since(ev.ActionResolved, "aldo")] == [3, 1, 1]


def test_intimidate_is_at_the_foe_s_will_and_forces_steel():
    bout = Bout({"skills": {"intimidation": "B4"}}, {"will": "B3"}).play(
        {"aldo": won(3)}, aldo="intimidate, intimidate"
    )
    assert (bout.outcome("aldo").obstacle, bout.only(wheel_ev.SteelTested, "bren").outcome.obstacle) == (3, 7)
