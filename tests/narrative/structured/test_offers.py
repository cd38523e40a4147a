"""What a turn offers is accepted, and what it leaves out has a cause."""

from copy import copy
from random import Random

import pytest
from msgspec.structs import replace

from tests.kit import Game, example
from tests.narrative.structured import soak
from tests.narrative.structured.kit import KNIFE, PUBLISHED, Scene, armed, car, crew, gang, minions
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.prompts.details import FurtherTrigger, TurnDetail
from tiltyard.events.narrative.harm import CriticalSuffered

DIG_IN = {"name": "Dig in", "cost": "maneuver", "strain": 1, "effects": [{"name": "Dug in", "soak": 2}]}


def prompt(scene, seat="vex"):
    return scene.prompts(seat)[0]


def labels(scene, seat="vex"):
    return [choice.label for choice in prompt(scene, seat).choices]


def weigh(scene, seat="vex", **command):
    asked = prompt(scene, seat)
    return scene.projection(seat).weigh(asked.id, scene.decoded({"combatant": asked.combatant, **command}))


def menu(scene, seat="vex"):
    return weigh(scene, seat, type="end_turn").maneuvers


def test_an_ability_with_a_price_of_its_own_is_offered_as_a_second_maneuver():
    scene = Scene(crew("vex", abilities=[DIG_IN]), gang("boss"), range="short")
    scene.maneuver("vex", "engage", target="boss")
    assert "Use Dig in" in labels(scene)
    assert prompt(scene).detail.abilities[0].pays == ("strain", "action")
    scene.do("vex", "activate", ability="Dig in", pay="strain")
    assert (scene.card("vex").strain, scene.card("vex").soak) == (3, 4)


def test_where_both_prices_together_pass_the_threshold_the_action_alone_pays():
    scene = Scene(crew("vex", abilities=[DIG_IN], strain=10), gang("boss"))
    scene.maneuver("vex", "take_cover")
    [offer] = prompt(scene).detail.abilities
    assert (offer.pays, offer.why_not) == (("action",), "Vex has 10 strain of 12: 3 more would pass it.")
    assert [choice.command.pay for choice in prompt(scene).choices if choice.label == "Use Dig in"] == ["action"]
    scene.attack()
    assert "Use Dig in" not in labels(scene)


def test_an_ability_that_cannot_be_used_says_why():
    stim = {"name": "Stim", "cost": "maneuver", "target": "ally", "heals_wounds": 5}
    scene = Scene(crew("vex", abilities=[stim, {"name": "Rally"}, {"name": "Ritual", "prepare": 1}]), gang("boss"))
    scene.attack()
    assert [offer.why_not for offer in prompt(scene).detail.abilities] == [
        "Nobody needs it.",
        "It takes an action, and none is left.",
        "Ritual needs 1 Prepare maneuver, and has had 0.",
    ]


@pytest.mark.parametrize(
    ("total", "actions", "maneuvers"),
    [
        (33, ("Staggered, through this turn: Vex can take no action.",), ()),
        (18, (), ("Wrong-footed, through this turn: no maneuver is free.",)),
    ],
)
def test_what_a_critical_takes_from_a_turn_is_named_in_it(total, actions, maneuvers):
    scene = Scene().turn("boss")
    scene.injure("vex", total)
    detail = prompt(scene.turn("vex")).detail
    assert (detail.action_limits, detail.maneuver_limits) == (actions, maneuvers)


def test_a_spent_turn_says_why_no_more_can_be_bought():
    scene = Scene(crew("vex", strain=11), gang("boss"))
    scene.maneuver("vex", "take_cover")
    scene.attack()
    detail, too_strained = prompt(scene).detail, "Vex has 11 strain of 12: 2 more would pass it."
    assert detail.action_limits == ("Vex has used the action of this turn.", too_strained)
    assert detail.maneuver_limits == (too_strained, "No action is left to trade for one.")


def test_the_menu_gives_each_maneuver_its_ways_or_its_cause():
    offers = menu(Scene(crew("vex", gear=["Rope"]), gang("boss")))
    assert {name: offer.why_not for name, offer in offers.items() if not offer.ways} == {
        "assist": "Vex has no ally left.",
        "reload": "Nothing needs reloading.",
        "dismount": "Vex is not mounted.",
        "disengage": "Vex is not engaged.",
        "stand": "Vex is standing already.",
        "prepare": "Nothing needs preparing.",
        "change_speed": "Vex is not driving a vehicle.",
        "evade": "Vex is not driving a vehicle.",
    }
    assert [way.item for way in offers["draw"].ways] == ["Rope"]
    # The GM could allow this one, so it keeps its way.
    assert offers["engage"].why_not == "Engaging needs short range, and Boss is at medium."
    assert [way.target for way in offers["engage"].ways] == ["boss"]


def test_engage_starts_at_a_foe_though_only_an_ally_is_in_reach():
    engage = menu(Scene(crew("vex"), crew("juno"), gang("boss")).turn("vex"))["engage"]
    assert [way.target for way in engage.ways] == ["boss", "juno"]
    assert engage.why_not == "Engaging needs short range, and Boss is at medium."


def test_an_ability_is_offered_on_everyone_in_a_crowd():
    scene = Scene(crew("vex", abilities=[{"name": "Taunt", "target": "foe"}]), *[gang(f"thug{n}") for n in range(10)])
    assert sum(label.startswith("Use Taunt on") for label in labels(scene)) == 10


def test_a_maneuver_is_waivable_only_if_the_gms_leave_would_be_enough():
    scene = Scene()
    scene.maneuver("vex", "take_cover")
    scene.maneuver("vex", "aim", "strain")
    third, impossible = (
        scene.refusal(weigh, scene, type="maneuver", maneuver=name) for name in ("drop_prone", "stand")
    )
    assert [(each.code, each.waivable) for each in (third, impossible)] == [
        ("maneuver_limit", True),
        ("no_change", False),
    ]


def test_a_check_is_weighed_as_it_would_be_refused():
    scene = Scene(crew("vex"), gang("boss"), vehicles=[car("van", "vex")])
    scene.check(skill="driving")
    assert scene.refusal(weigh, scene, type="attack", target="boss").code == "no_action"
    scene.do("vex", "buy_action")
    assert scene.refusal(weigh, scene, type="check", skill="driving").code == "driven_already"


def test_cover_or_a_stance_that_adds_nothing_is_not_offered():
    scene = Scene(crew("vex", ranged_defense=1), gang("boss"))
    assert "Take cover" not in labels(scene)
    cover = menu(scene)["take_cover"]
    assert (cover.ways, cover.why_not) == ((), "Vex has ranged defense 1 already, and this does not add to it.")
    engaged = Scene(crew("vex", melee_defense=1, weapons=[KNIFE]), gang("boss"), range="engaged")
    assert "Guarded stance" not in labels(engaged)


@pytest.mark.parametrize(("setup", "offered"), [({}, False), ({"options": PUBLISHED}, True)])
def test_an_aim_that_would_lapse_before_any_attack_is_not_offered(setup, offered):
    scene = Scene(crew("vex", agility=1), gang("boss"), **setup)
    scene.attack()
    assert ("Aim" in labels(scene)) == bool(menu(scene)["aim"].ways) == offered


@pytest.mark.parametrize(
    ("target", "blasts"), [(gang("boss"), []), (minions("boss", 3, 12), ["2 advantage: Blast 5 on Boss"])]
)
def test_blast_is_offered_only_if_it_catches_someone(target, blasts):
    scene = Scene(armed("Blast 5"), target)
    scene.attack(roll="S AA")
    assert [label for label in labels(scene) if "Blast" in label] == blasts


def test_knockdown_is_not_offered_on_someone_who_is_prone():
    scene = Scene(armed("Knockdown"), gang("boss"))
    scene.adjust("boss", prone=1)
    scene.attack(roll="S AA")
    assert "knockdown" not in scene.menu()


@pytest.mark.parametrize(
    ("roll", "trigger"),
    [("Triumph Triumph", FurtherTrigger(2, 10, 0, 2)), ("Triumph AA A", FurtherTrigger(2, 10, 3, 1))],
)
def test_a_triumph_is_offered_as_a_further_trigger_of_a_critical(roll, trigger):
    scene = Scene(crew("vex", skills={"ranged_light": 2}), gang("boss"))
    scene.attack(roll=roll)
    assert prompt(scene).detail.further_triggers == (trigger,)
    scene.spend("critical", times=2, roll=12)
    assert ([event.injury.roll for event in scene.events(CriticalSuffered)], scene.shown.spending) == ([22], None)


def test_the_story_names_the_modifiers_of_a_check():
    scene = Scene()
    scene.attack(modifiers=[{"name": "Quick Strike", "boost": 1}, {"name": "Hollow points", "damage": 1}])
    assert (
        "Vex attacks Boss with Pistol and misses (yggbpp, using Quick Strike and Hollow points): 0 successes."
        in scene.story()
    )
    scene.turn("vex").check(modifiers=[{"name": "Rope", "boost": 1}])
    assert scene.story()[-1] == "Vex tries Athletics and fails (ggbpp, using Rope): 0 successes."


def test_a_reinforcement_is_arriving_until_the_next_round():
    scene = Scene()
    scene.send("gm", {"type": "add_combatant", "sheet": gang("late")})
    assert [(scene.card(who).acted, scene.card(who).arriving) for who in ("vex", "late")] == [
        (True, False),
        (True, True),
    ]
    assert not scene.turn("vex").card("late").arriving


def offered_in(game, ask):
    """All that a page can send with no word of warning. What it would warn of comes with its cause."""
    asked = game.projection(ask.seat).prompt(ask.id)
    detail, commands = asked.detail, [choice.command for choice in asked.choices]
    yield from ((command, None) for command in commands)
    if not isinstance(detail, TurnDetail):
        critical = [command for command in commands if getattr(command, "option", "") == "critical"]
        yield from ((replace(critical[0], times=more.times), None) for more in getattr(detail, "further_triggers", ()))
        return
    if ask.kind == "free_attack":
        return
    pays = detail.budget.pays if detail.budget else ("free",)
    for command in commands:
        if isinstance(command, cmd.Maneuver):
            yield from ((replace(command, pay=pay), None) for pay in pays[1:])
        elif isinstance(command, cmd.Activate):
            [offer] = [offer for offer in detail.abilities if offer.name == command.ability]
            yield from ((replace(command, pay=pay), None) for pay in offer.pays[1:])
    for offer in game.projection(ask.seat).weigh(ask.id, asked.default).maneuvers.values():
        assert offer.ways or offer.why_not
        for place, way in enumerate(offer.ways):
            command, refused = replace(way, pay=pays[0] if pays else "free"), None
            try:
                game.projection(ask.seat).weigh(ask.id, command)
            except Refusal as refusal:
                refused = refusal
                assert refusal.waivable
                assert place or offer.why_not or detail.maneuver_limits
            yield command, refused


def refusal_code(game, ask, command):
    """Plays it on a copy."""
    spare = copy(game)
    spare.journal = copy(game.journal)
    vars(spare.journal).update({name: copy(kept) for name, kept in vars(game.journal).items() if type(kept) is list})
    try:
        spare.send(ask.seat, command, ask.id)
    except Refusal as refusal:
        return refusal.code
    return None


@pytest.mark.parametrize("seed", range(9))
def test_the_server_accepts_all_that_is_offered_and_refuses_all_that_is_marked(seed):
    rng = Random(seed)
    game = Game(example("firefight") if seed == 0 else soak.encounter(rng, soak.KINDS[seed % 3]), seed)
    for _ in range(40):
        if not game.table.under_way:
            break
        ask = rng.choice(game.open_asks())
        offered = list(offered_in(game, ask))
        for command, refused in offered:
            assert refusal_code(game, ask, command) == (refused and refused.code), command
        game.send(ask.seat, rng.choice([command for command, refused in offered if not refused]), ask.id)


def test_a_turn_has_the_next_step_toward_each_foe_nearest_first():
    scene = Scene(crew("vex", at=[0, 0]), gang("boss", at=[9, 0]), gang("thug", at=[2, 0]), options=PUBLISHED)

    def steps():
        return [(each.foe, each.maneuver) for each in prompt(scene).detail.approaches]

    assert steps() == [("thug", "engage"), ("boss", "move")]
    scene.maneuver("vex", "engage", target="thug")
    assert steps() == [("thug", ""), ("boss", "disengage")]
    scene.maneuver("vex", "disengage", "strain")
    assert steps() == [("thug", ""), ("boss", "")]
