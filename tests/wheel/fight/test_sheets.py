"""Sheets, options, and what the GM can change."""

import pytest

from tests.kit import EXAMPLES, Game, plain
from tests.wheel.fight.kit import Bout, sheet, won
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.options import Options

STARTER = {
    "Bare fist": (0, 2, 0, 3, "shortest"),
    "Dagger": (1, 1, 0, 3, "shortest"),
    "Mace": (2, 2, 1, 2, "short"),
    "Arming sword": (2, 2, 0, 3, "long"),
    "Longsword": (3, 2, 1, 3, "long"),
    "Axe": (4, 2, 1, 1, "long"),
    "Polearm": (3, 2, 1, 1, "longer"),
    "Spear": (2, 2, 0, 2, "longest"),
}


def test_starter_weapons_by_name_in_any_spelling():
    weapons = Bout({"weapons": [name.upper() for name in STARTER]}).view().game.profiles["aldo"].weapons
    assert {name: (w.power, w.add, w.va, w.speed, w.length) for name, w in weapons.items()} == STARTER


def test_copies_are_numbered():
    bout = Bout({"engages": ["guard"]}, others=[sheet("guard", "road", count=2, control="gm")])
    assert list(bout.view().names.items())[2:] == [("guard-1", "Guard 1"), ("guard-2", "Guard 2")]
    assert bout.table.game.engaged("aldo") == ["guard-1", "guard-2"]


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"stats": {"will": "B4", "perception": "B4", "agility": "B4", "power": "B4", "forte": "B4"}}, "speed"),
        ({"speed": "B0"}, "combatants[0].stats.speed: B0 cannot fight"),
        ({"skills": {"sword": "B31"}}, "combatants[0].skills.sword"),
        ({"weapons": ["Speer"]}, "Did you mean 'spear'?"),
        ({"weapons": [{"name": "Flail", "power": 3}]}, "give skill, add, va, speed, length"),
        ({"armor": "Lite mail"}, "combatants[0].armor: 'Lite mail' is no known armor. Did you mean 'light mail'?"),
        ({"shield": "Heeter"}, "Did you mean 'heater'?"),
        ({"power": "G4", "forte": "G4"}, "combatants[0].tolerances"),
        ({"tolerances": [3, 5, 4, 8, 9, 10]}, "upward"),
        ({"engages": ["bern"]}, "Did you mean 'bren'?"),
        ({"id": "bren"}, "'bren' is taken"),
    ],
)
def test_a_sheet_that_cannot_fight_is_refused_by_field(fields, said):
    with pytest.raises(Refusal) as caught:
        Bout(fields)
    assert said in caught.value.message


@pytest.mark.parametrize(
    "options", [{"cells": {"strike/blok": "Ob 1"}}, {"cells": {"strike/block": "Ob"}}, {"costs": {"jump": 1}}]
)
def test_a_bad_option_is_refused_by_field(options):
    with pytest.raises(Refusal, match=f"options.{next(iter(options))}"):
        Bout(options=options)


def test_derived_values_are_open_to_override():
    profile = Bout({"reflexes": "B6", "hesitation": 2, "tolerances": [1, 2, 3, 4, 5, 6]}).view().game.profiles["aldo"]
    assert (profile.reflexes, profile.hesitation, profile.tolerances[-1]) == ("B6", 2, "B6")


def test_options_replace_numbers_and_add_gear():
    flail = {"skill": "sword", "power": 4, "add": 1, "va": 0, "speed": 1, "length": "long"}
    options = {
        "success_on": [2, 2, 2],
        "costs": {"great_strike": 1},
        "great_strike_damage": 2,
        "weapons": {"Flail": flail},
    }
    bout = Bout({"weapons": ["flail"]}, options=options).play({"aldo": [2, 1, 1, 1]}, aldo="great_strike")
    assert bout.only(ev.HitLanded).damage == "B6"


def test_adjusting_a_stat_works_out_what_follows_from_it():
    bout = Bout().set("aldo", stats={"power": "B6", "speed": "B7"})
    profile = bout.view().game.profiles["aldo"]
    assert (profile.reflexes, profile.tolerances[-1], profile.weapons["Arming sword"].ims) == ("B5", "B11", (4, 8, 12))
    assert "power from B4 to B6" in bout.story()[-2]
    assert bout.refusal(bout.set, "aldo", stats={"power": "B0"}).message.startswith("stats.power")


def test_a_modifier_lasts_for_one_test_or_until_it_is_removed():
    bout = Bout().begin()
    bout.gm("add_modifier", combatant="aldo", name="Steps", dice=1)
    bout.gm("add_modifier", combatant="aldo", name="Smoke", ob=1, lasting=True)
    outcomes = [event.outcome for event in bout.play(aldo="strike, strike").since(ev.ActionResolved)]
    assert [(each.roll.pool.size, each.obstacle) for each in outcomes] == [(5, 2), (4, 2)]
    bout.gm("remove_modifier", combatant="aldo", name="Smoke")
    assert bout.aldo.modifiers == ()


def test_the_party_reads_back_with_its_wounds_worn_armor_and_artha():
    bout = Bout({"armor": {"all": "Gambeson", "head": 3}, "artha": {"fate": 2}, "shield": "Target", "reflexes": "B4"})
    bout.play({"bren": won(1), "aldo": [1, 2]}, bren="strike")
    again = Game({"rules": "fight", "combatants": bout.projection("gm").party()}).view().game
    assert (again.fighters["aldo"].wounds, again.fighters["aldo"].armor["torso"].left) == (("superficial",), 1)
    assert plain([again.profiles, again.fighters]) == plain([bout.table.game.profiles, bout.table.game.fighters])


def test_recovery_is_a_logged_step_that_heals_mends_and_brings_back():
    bout = Bout({"wounds": ["traumatic", "light"], "armor": {"head": {"dice": 3, "lost": 2}}})
    assert bout.aldo.out == "incapacitated"
    bout.gm("recover", combatant="aldo", wounds=["traumatic"], artha={"fate": 1})
    assert (bout.aldo.wounds, bout.aldo.out, bout.aldo.armor["head"].left, bout.aldo.artha.fate) == (
        ("light",),
        "",
        1,
        1,
    )
    bout.gm("recover", combatant="aldo")
    assert (bout.aldo.wounds, bout.aldo.armor["head"].left) == ((), 3)


def test_every_reason_cites_a_rule_with_its_origin():
    bout = Bout({"wounds": ["superficial"]}, {"shield": "Buckler"})
    event = bout.play({"aldo": won(4), "bren": won(1, 5)}, aldo="strike", bren="block").since(ev.ActionResolved)[0]
    assert list(bout.rules.explain(event, bout.table.house.names))[:7] == [
        "The cell for Strike against Block is vs Skill: a versus test against the foe's weapon skill.",
        "Aldo rolls 4D (4D from Sword B4): 4 4 4 4, real dice. On 4 or more, that is 4 successes.",
        "Aldo counts 4, less 1 (1 Ob from superficial wounds): 3.",
        "Bren rolls 5D (4D from Sword B4, +1D from Shield): 4 2 2 2 2, real dice. On 4 or more, that is 1 success.",
        "The margin is 2, and it needs 1 or more.",
        "It passes with 2 extra. Its chance was 9%.",
        "In a versus test, penalties come off the successes and the higher total wins. A defender wins a tie. "
        "[published]",
    ]


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("block, strike / avoid / strike", {"action": "block"}),
        (
            "Great Strike va bren, great strike / wait / wait",
            {"action": "great_strike", "target": "bren", "bonus": "va"},
        ),
        ("change_stance aggressive, wait / wait / wait", {"action": "change_stance", "stance": "aggressive"}),
        ("assess the rope, wait / wait / wait", {"action": "assess", "what": "the rope"}),
    ],
)
def test_a_script_typed_in_a_terminal(line, first):
    bout = Bout().begin()
    command = bout.rules.parse(bout.prompt("script", "aldo"), line)
    assert plain(command.volleys[0][0]) == first
    bout.send("aldo", command)


def test_the_manual_names_every_option_command_and_prompt():
    manual = (EXAMPLES.parent / "docs/rules/fight.md").read_text("utf-8")
    rules = Bout().rules
    names = [*Options.__struct_fields__, *rules.kinds, *(kind.__struct_config__.tag for kind in rules.commands)]
    assert [name for name in names if f"`{name}`" not in manual] == []
