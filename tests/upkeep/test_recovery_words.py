"""The story tells of a Burning Wheel character's harm as a player would, and agrees with their card."""

from tests.kit import Game
from tests.wheel.kit import sheet

WORN = {"torso": {"name": "Light mail", "lost": 2}}


def inn(**fields):
    return Game({"rules": "fight", "combatants": [sheet("aldo", "ford", **fields)]})


def told(game, **fields):
    game.gm("recover", combatant="aldo", **fields)
    return next(line for line in reversed(game.story()) if line.startswith("Aldo"))


def test_a_recovery_says_only_what_it_did():
    game = inn(wounds=["midi", "superficial", "midi"], armor=WORN, artha={"fate": 2})
    assert told(game, wounds=[], repair=[], artha={"fate": 1}) == "Aldo earns 1 Fate, and has 3."
    assert told(game, wounds=["midi"]) == (
        "Aldo recovers from a midi wound, and still has a midi wound and a superficial wound. "
        "Aldo is no longer incapacitated."
    )
    assert told(game) == (
        "Aldo recovers from a midi wound and a superficial wound, and is unhurt. Aldo's armor is mended: torso to 4D."
    )


def test_an_entrance_says_why_the_card_has_fewer_reflexes():
    fighters = [sheet("aldo", "ford", wounds=["light"]), sheet("bren", "bank")]
    aldo, bren = (line for line in Game({"rules": "fight", "combatants": fighters}).story() if "Reflexes" in line)
    assert aldo.endswith("Reflexes B4, cut to 3 by wounds.")
    assert bren.endswith("Reflexes B4.")
