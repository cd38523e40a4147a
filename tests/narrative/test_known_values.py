"""Values that other tools got wrong, or that players asked about."""

from tests.narrative.structured.kit import KNIFE, Scene, armed, crew, gang, minions


def test_three_minions_of_threshold_six_with_twelve_wounds_leave_two():
    assert Scene(crew("vex"), minions("toughs", 3, 6, wounds=12)).card("toughs").standing == 2


def test_ten_minions_have_rank_five_on_weapon_checks_too():
    scene = Scene(crew("vex"), minions("toughs", 10, 5, group_skills=["ranged_light"])).turn("toughs")
    assert scene.attack("toughs", "vex").pool == "yyyggpp"


def test_a_lone_triumph_is_a_pass_with_one_success():
    scene = Scene()
    assert scene.attack(roll="Triumph").successes == 1
    assert scene.card("boss").wounds == 6 + 1 - 2


def test_brawn_two_with_a_plus_zero_weapon_and_two_successes_deals_four():
    scene = Scene(crew("vex", weapons=[{**KNIFE, "damage": "+0"}]), gang("boss", soak=0), range="engaged")
    scene.attack(roll="SS")
    assert scene.card("boss").wounds == 4


def test_intellect_three_and_rank_two_is_yyg():
    scene = Scene(crew("vex", intellect=3, skills={"medicine": 2}), gang("boss"))
    assert scene.check(skill="medicine", difficulty=0).pool == "yyg"


def test_gp_upgraded_four_times_a_side_and_then_downgraded_four_times():
    up = {"name": "Up", "upgrade": 4, "upgrade_difficulty": 4}
    down = {"name": "Down", "downgrade": 4, "downgrade_difficulty": 4}
    scene = Scene(crew("vex", brawn=1), gang("boss"))
    assert scene.check(difficulty=1, modifiers=[up]).pool == "yygrrp"
    assert scene.turn("vex").check(difficulty=1, modifiers=[up, down]).pool == "gggppp"


def test_pierce_three_against_soak_two_leaves_soak_zero():
    scene = Scene(armed("Pierce 3"), gang("boss"))
    scene.attack(roll="S")
    assert scene.card("boss").wounds == 7


def test_someone_may_leave_in_a_slot_that_another_rolled_and_each_ally_still_gets_one():
    scene = Scene(crew("vex"), crew("juno"), crew("doc"), gang("boss"), roll=["SS SS", "SS", "S", ""])
    scene.do("doc", "claim")
    scene.gm("remove_combatant", combatant="doc")
    assert scene.claimants == ["vex", "juno"]
    scene.do("juno", "claim")
    scene.end_turn()
    assert (scene.acting, scene.view().round) == ("vex", 1)
