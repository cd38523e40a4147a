"""The source text on actions and incidentals, and the rulings that fill it out."""

import pytest

from tests.narrative.structured.kit import KNIFE, PISTOL, PUBLISHED, Scene, car, crew, gang, minions
from tiltyard.events.narrative.checks import CheckRolled
from tiltyard.events.narrative.harm import DamageApplied, StrainSpent
from tiltyard.events.narrative.structured.turns import ActionExchanged, ActionGained, IncidentalMade

RALLY = {"name": "Rally", "effects": [{"name": "Rallied", "boost": 1}]}
SURGE = {"name": "Surge", "cost": "nothing", "grants_action": True}


def with_abilities(*abilities, options=None, **fields):
    return Scene(crew("vex", abilities=abilities, **fields), gang("boss"), options=options or {})


@pytest.mark.parametrize("kind", ["combat", "driving", "debate", "plain"])
def test_structured_encounters_cover_combat_driving_debating_and_any_other_turn_order(kind):
    scene = Scene(kind=kind, vehicles=[car("coupe", "vex"), car("van", "boss")] if kind == "driving" else [])
    assert [check.combatant for check in scene.events(CheckRolled) if check.purpose == "initiative"] == [
        "vex",
        "boss",
    ]
    assert (scene.acting, scene.shown.turn.actions, scene.shown.turn.free_maneuvers) == ("vex", 1, 1)
    scene.end_turn()
    assert scene.acting == "boss"


def test_a_plain_scene_has_only_skill_checks_and_the_gm_ends_it():
    scene = Scene(kind="plain")
    assert scene.refused(scene.attack) == scene.refused(scene.argue) == "wrong_kind"
    assert scene.check(roll="S").successes == 1
    scene.adjust("boss", strain=13)
    assert scene.view().status == "playing"
    scene.gm("end")
    assert scene.view().status == "ended"


def test_a_turn_is_broken_into_actions_maneuvers_and_incidentals():
    scene = Scene()
    scene.do("vex", "incidental", text="Hands up!")
    scene.maneuver("vex", "take_cover")
    scene.check()
    assert (scene.shown.turn.actions, scene.shown.turn.free_maneuvers, scene.card("vex").strain) == (0, 0, 0)


@pytest.mark.parametrize("options", [{}, PUBLISHED])
def test_one_action_is_free_at_the_start_of_each_turn(options):
    scene = Scene(options=options)
    scene.check()
    assert scene.refused(scene.check) == scene.refused(scene.attack) == "no_action"
    scene.turn("vex").check()
    assert scene.card("vex").strain == 0


def test_an_unused_action_is_not_kept():
    assert Scene().turn("vex").shown.turn.actions == 1


def test_another_action_costs_two_strain():
    scene = Scene()
    scene.check()
    spent, gained = scene.do("vex", "buy_action")[:2]
    assert (type(spent), spent.amount, spent.total, type(gained)) == (StrainSpent, 2, 2, ActionGained)
    scene.check()
    assert scene.refused(scene.check) == "no_action"


@pytest.mark.parametrize("agility", [1, 2, 3, 5])
def test_actions_run_up_to_agility_counting_the_free_one(agility):
    scene = Scene(crew("vex", agility=agility), gang("boss"))
    for _ in range(agility - 1):
        scene.do("vex", "buy_action")
    refusal = scene.refusal(scene.do, "vex", "buy_action")
    assert refusal.message == f"Vex has Agility {agility}: no more actions this turn."
    assert (scene.shown.turn.actions, scene.card("vex").strain) == (agility, 2 * (agility - 1))


@pytest.mark.parametrize("options", [PUBLISHED, {"extra_actions": False}])
def test_extra_actions_are_sold_only_under_the_house_rules(options):
    scene = Scene(options=options)
    assert scene.refused(scene.do, "vex", "buy_action") == "house_rule_off"
    assert scene.shown.turn.more_actions == 0


def test_a_single_switch_overrides_the_preset():
    scene = Scene(options={**PUBLISHED, "extra_actions": True, "action_strain": 3})
    scene.do("vex", "buy_action")
    assert scene.card("vex").strain == 3


@pytest.mark.parametrize("options", [{}, PUBLISHED])
def test_a_talent_may_give_another_action(options):
    scene = with_abilities(SURGE, options=options)
    scene.do("vex", "activate", ability="Surge")
    assert (scene.shown.turn.actions, scene.card("vex").strain) == (2, 0)


def test_a_granted_action_counts_toward_agility():
    scene = with_abilities(SURGE, agility=2)
    scene.do("vex", "activate", ability="Surge")
    assert scene.refused(scene.do, "vex", "buy_action") == "action_limit"
    scene.turn("vex").do("vex", "buy_action")
    assert scene.refused(scene.do, "vex", "activate", ability="Surge") == "action_limit"


@pytest.mark.parametrize(
    "action",
    [
        {"kind": "maneuver", "maneuver": "aim", "pay": "action"},
        {"kind": "activate", "ability": "Rally"},
        {"kind": "check", "skill": "stealth"},
        {"kind": "attack", "target": "boss"},
    ],
    ids=["exchanging for a maneuver", "activating an ability", "skill check", "combat check"],
)
def test_each_of_the_four_types_of_action_takes_one(action):
    scene = with_abilities(RALLY)
    scene.do("vex", **action)
    assert scene.refused(scene.do, "vex", **action) == "no_action"


def test_exchanging_an_action_for_a_maneuver_leaves_the_free_one():
    scene = Scene()
    assert type(scene.maneuver("vex", "drop_prone", "action")[0]) is ActionExchanged
    assert (scene.shown.turn.actions, scene.shown.turn.free_maneuvers, scene.card("vex").prone) == (0, 1, True)


@pytest.mark.parametrize("first", ["free", "strain", "action"])
@pytest.mark.parametrize("second", ["strain", "action"])
@pytest.mark.parametrize("third", ["free", "strain", "action"])
def test_the_two_maneuver_limit_holds_however_they_are_paid(first, second, third):
    scene = Scene()
    scene.do("vex", "buy_action")
    scene.do("vex", "buy_action")
    scene.maneuver("vex", "aim", first)
    scene.maneuver("vex", "aim", second)
    refusal = scene.refusal(scene.maneuver, "vex", "take_cover", third)
    assert (refusal.code, refusal.message) == ("maneuver_limit", "Vex has already made two maneuvers.")


def test_the_first_maneuver_is_free_and_the_second_costs_two_strain():
    scene = Scene()
    scene.maneuver("vex", "take_cover")
    assert scene.refused(scene.maneuver, "vex", "aim") == "no_free_maneuver"
    scene.maneuver("vex", "aim", "strain")
    assert (scene.card("vex").strain, scene.shown.turn.actions) == (2, 1)


def test_a_maneuver_outside_ones_own_turn_does_not_count():
    scene = Scene()
    scene.attack(roll="TT")
    scene.threat("enemy_maneuver", target="boss")
    scene.maneuver("boss", "take_cover")
    assert scene.turn("boss").shown.turn.maneuvers == 2
    assert (scene.shown.turn.free_maneuvers, scene.effects("boss")) == (1, ["Cover"])


def test_a_spend_that_would_pass_the_strain_threshold_is_refused():
    scene = Scene(crew("vex", strain=10), gang("boss"))
    scene.do("vex", "buy_action")
    assert scene.card("vex").out == ""
    assert scene.refusal(scene.do, "vex", "buy_action").message == "Vex has 12 strain of 12: 2 more would pass it."
    assert scene.refused(scene.maneuver, "vex", "aim", "strain") == "strain_threshold"


def test_rivals_pay_in_wounds():
    scene = Scene(crew("vex"), gang("boss", tier="rival")).turn("boss")
    scene.do("boss", "buy_action")
    assert (scene.card("boss").wounds, scene.card("boss").strain) == (2, 0)
    assert "Another action costs 2 wounds." in scene.shown.turn.text


def test_minions_cannot_pay():
    scene = Scene(crew("vex"), minions("toughs", 3, 5)).turn("toughs")
    assert scene.refused(scene.do, "toughs", "buy_action") == "minions_cannot_pay"
    assert scene.refused(scene.maneuver, "toughs", "aim", "strain") == "minions_cannot_pay"
    assert scene.shown.turn.pays == ("free", "action")


def test_a_maneuver_that_cannot_be_made_costs_nothing():
    scene = Scene()
    assert scene.refused(scene.maneuver, "vex", "engage", "strain", target="boss") == "out_of_reach"
    assert (scene.card("vex").strain, scene.shown.turn.maneuvers) == (0, 2)


def test_the_view_says_what_is_left_and_what_more_would_cost():
    scene = Scene()
    assert scene.shown.turn.text == (
        "1 action and 1 free maneuver left. Another action costs 2 strain. "
        "Another maneuver costs 2 strain or an action."
    )
    scene.maneuver("vex", "aim")
    scene.attack()
    turn = scene.shown.turn
    assert (turn.actions, turn.more_actions, turn.maneuvers, turn.pays) == (0, 2, 1, ("strain",))


def test_activating_an_ability_spends_the_action_until_two_strain_buys_another():
    scene = with_abilities(RALLY)
    scene.do("vex", "activate", ability="rally")
    assert scene.refused(scene.check) == "no_action"
    scene.do("vex", "buy_action")
    assert scene.check().pool == "ggbpp"
    assert scene.effects("vex") == []


@pytest.mark.parametrize(("cost", "actions", "maneuvers"), [("action", 0, 2), ("maneuver", 1, 1), ("nothing", 1, 2)])
def test_an_ability_costs_an_action_a_maneuver_or_nothing_and_its_strain(cost, actions, maneuvers):
    scene = with_abilities({**RALLY, "cost": cost, "strain": 3})
    scene.do("vex", "activate", ability="Rally")
    assert (scene.shown.turn.actions, scene.shown.turn.maneuvers, scene.card("vex").strain) == (actions, maneuvers, 3)


def test_an_ability_runs_out_of_uses():
    scene = with_abilities({**RALLY, "uses": 2})
    for _ in range(2):
        scene.do("vex", "activate", ability="Rally")
        scene.turn("vex")
    assert scene.refused(scene.do, "vex", "activate", ability="Rally") == "no_uses_left"


def test_an_ability_that_costs_nothing_works_once_a_turn():
    scene = with_abilities({**RALLY, "cost": "nothing"})
    scene.do("vex", "activate", ability="Rally")
    assert scene.refused(scene.do, "vex", "activate", ability="Rally") == "once_a_turn"
    scene.turn("vex").do("vex", "activate", ability="Rally")


@pytest.mark.parametrize(("lasts", "turns"), [("turn", 1), ("next_turn", 2), ("encounter", 4)])
def test_an_abilitys_effect_lasts_as_its_sheet_says(lasts, turns):
    scene = with_abilities({**RALLY, "cost": "nothing", "lasts": lasts})
    scene.do("vex", "activate", ability="Rally")
    boosted = []
    for _ in range(4):
        boosted.append("b" in scene.check().pool)
        scene.turn("vex")
    assert boosted == [True] * turns + [False] * (4 - turns)


def test_an_ability_can_afflict_a_foe_and_only_a_foe():
    scene = with_abilities({"name": "Flash", "target": "foe", "condition": "staggered"})
    assert scene.refused(scene.do, "vex", "activate", ability="Flash", target="vex") == "wrong_target"
    scene.do("vex", "activate", ability="Flash", target="boss")
    assert scene.turn("boss").refused(scene.check, "boss") == "staggered"


def test_healing_is_offered_only_for_the_hurt_and_can_bring_them_back():
    doc = crew("doc", abilities=[{"name": "Stim", "target": "ally", "heals_wounds": 5}])
    scene = Scene(doc, crew("vex", wounds=14), crew("juno"), gang("boss")).turn("doc")
    (offered,) = [choice for choice in scene.prompts("doc")[0].choices if "Stim" in choice.label]
    scene.send("doc", offered.command)
    assert (offered.label, scene.card("vex").wounds, scene.card("vex").out) == ("Use Stim on Vex", 9, "")


def test_a_skill_check_resolves_what_needs_a_skill_and_harms_nobody():
    scene = Scene()
    check = scene.check(skill="ranged_light", difficulty=3, roll="SS SS")
    assert (check.pool, check.successes, scene.events(DamageApplied)) == ("yggppp", 4, [])


def test_a_combat_check_is_a_skill_check_built_on_range_defense_and_environment():
    smoke = {"name": "Smoke", "setback": 2}
    scene = Scene(crew("vex"), gang("boss", ranged_defense=1), environment=[smoke])
    check = scene.attack(roll="S")
    assert check.pool == "yggppkkk"
    assert [(r.rule, r.amount, r.of) for r in check.reasons[2:]] == [
        ("ranged", 2, "difficulty"),
        ("defense", 1, "setback"),
        ("environment", 2, "setback"),
    ]
    assert scene.card("boss").wounds == 5


def test_incidentals_are_free_unlimited_logged_and_change_nothing():
    scene = Scene()
    scene.maneuver("vex", "aim")
    before = scene.shown
    for words in ("I look around.", "I wave.", "Duck!", "I shrug."):
        scene.do("vex", "incidental", text=words)
    scene.do("boss", "incidental", text="I sneer, out of turn.")
    assert scene.shown == before
    assert len(scene.events(IncidentalMade)) == 5
    assert "Vex: Duck!" in scene.story()


def test_dropping_an_item_is_an_incidental():
    scene = Scene(crew("vex", weapons=[PISTOL, KNIFE]), gang("boss"))
    budget = scene.shown.turn
    scene.do("vex", "incidental", drop="pistol")
    assert (scene.card("vex").held, scene.shown.turn) == ((), budget)
