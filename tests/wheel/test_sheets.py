"""Sheets and options."""

import pytest

from tests.kit import Game, plain
from tests.wheel.kit import Bout, sheet, won
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.wheel import fight as ev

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


def test_the_party_reads_back_with_its_wounds_worn_armor_and_artha():
    bout = Bout({"armor": {"all": "Gambeson", "head": 3}, "artha": {"fate": 2}, "shield": "Target", "reflexes": "B4"})
    bout.play({"bren": won(1), "aldo": [1, 2]}, bren="strike")
    again = Game({"rules": "fight", "combatants": bout.projection("gm").party()}).view().game
    assert (again.fighters["aldo"].wounds, again.fighters["aldo"].armor["torso"].left) == (("superficial",), 1)
    assert plain([again.profiles, again.fighters]) == plain([bout.table.game.profiles, bout.table.game.fighters])


def test_the_copies_of_a_sheet_are_prompted_as_a_group():
    bout = Bout(others=[sheet("guard", "road", count=2, name="Town guard")]).begin()
    groups = [bout.prompt("script", who).detail.group for who in ("bren", "guard-1", "guard-2")]
    assert groups == ["", "Town guard", "Town guard"]
