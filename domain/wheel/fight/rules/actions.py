"""The actions that a script can hold."""

from typing import Literal

from msgspec import Struct

from tiltyard.domain.engine.api import title
from tiltyard.events.wheel.moves import Move


class Action(Struct, frozen=True):
    name: str
    category: Literal["aggressive", "defensive", "special"]
    cost: int
    target: Literal["foe", "ally", "none"]
    hint: str
    strike: bool = False
    """It counts against weapon speed."""
    first: bool = False
    """It must be the first action of its volley."""
    rolls: bool = True
    """Its owner may roll for it, and so spend Persona on it."""


ACTIONS = {
    "strike": Action("Strike", "aggressive", 1, "foe", "Hit with the weapon in hand.", strike=True),
    "great_strike": Action(
        "Great Strike", "aggressive", 2, "foe", "A heavier hit with both hands, which no Block stops.", strike=True
    ),
    "block_and_strike": Action(
        "Block and Strike", "aggressive", 1, "foe", "Split your dice between a Block and a Strike.", strike=True
    ),
    "lock": Action("Lock", "aggressive", 1, "foe", "Grab the foe, and take away dice."),
    "push": Action("Push", "aggressive", 1, "foe", "Unbalance the foe, or knock them down."),
    "throw": Action("Throw", "aggressive", 1, "foe", "Put the foe on the ground, and perhaps hurt them."),
    "charge": Action("Charge", "aggressive", 1, "foe", "Rush in for the advantage. Failing is costly.", first=True),
    "beat": Action("Beat", "aggressive", 1, "foe", "Knock the foe's weapon aside, and take the advantage."),
    "disarm": Action("Disarm", "aggressive", 1, "foe", "Make the foe drop their weapon. It is hard."),
    "block": Action("Block", "defensive", 1, "foe", "Stop one foe's attack, and gain an edge from the margin."),
    "avoid": Action("Avoid", "defensive", 1, "none", "Dodge every attacker with Speed, or slip a Lock."),
    "counterstrike": Action("Counterstrike", "defensive", 1, "foe", "Meet an attack with some dice, and hit back."),
    "assess": Action("Assess", "special", 1, "none", "Look, and ask the GM a question."),
    "change_stance": Action("Change Stance", "special", 1, "foe", "Favour defence or attack, or go back to neutral."),
    "disengage": Action("Disengage", "special", 1, "none", "Get out of reach of slower foes."),
    "draw_weapon": Action(
        "Draw Weapon", "special", 2, "none", "Take another weapon in hand, or pick one up.", rolls=False
    ),
    "feint": Action("Feint", "special", 1, "foe", "Hit a foe who Blocks or Counterstrikes. Useless against a Strike."),
    "physical_action": Action(
        "Physical Action", "special", 2, "none", "Anything else: say what, and the GM rules.", rolls=False
    ),
    "command": Action("Command", "special", 2, "ally", "Snap an ally out of hesitation."),
    "get_up": Action("Get Up", "special", 2, "none", "Get back on your feet.", rolls=False),
    "intimidate": Action("Intimidate", "special", 2, "foe", "Make the foe test Steel."),
    "wait": Action("Wait", "special", 1, "none", "Do nothing.", rolls=False),
}

STANCE_COUNTS_AS = {"defensive": "block", "neutral": "feint", "aggressive": "physical_action"}
DEFENCES = frozenset({"avoid", "block", "counterstrike"})


def name_of(key: str) -> str:
    """An action or a column of the matrix, as the table says it."""
    action = ACTIONS.get(key)
    return action.name if action else title(key)


def needs_foe(move: Move) -> bool:
    return ACTIONS[move.action].target == "foe" and move.stance != "aggressive"
