"""What a form or a bot is told, beyond the question, to answer each kind of prompt."""

from msgspec import Struct

from tiltyard.domain.engine.api import Detail
from tiltyard.domain.wheel.fight.rules import scripts
from tiltyard.domain.wheel.fight.rules.actions import ACTIONS
from tiltyard.domain.wheel.fight.rules.moves import NEED_GEAR, draw_cost, gear_refusal
from tiltyard.domain.wheel.fight.state import Fight
from tiltyard.events.wheel.moves import Move, Volley


class Limits(Struct, frozen=True):
    """What bears on a fighter's coming actions."""

    barred: dict[str, str]
    """The actions that cannot be scripted now, each with the reason."""
    targets: tuple[str, ...]
    """The foes in reach, engaged ones first."""
    engaged: tuple[str, ...]
    allies: tuple[str, ...]
    draws: dict[str, int]
    """The weapons that can be drawn, each with its cost. The one in hand comes last."""
    speed: int | None
    """The longest run of Strikes that the weapon in hand allows."""
    strikes: int
    """The run so far."""
    finish: tuple[Move, ...]
    """The actions that must come first, to finish a move."""
    lost: int
    """How many of the first actions will be lost or turn into hesitation."""


class ScriptDetail(Detail, frozen=True, omit_defaults=True, tag="script"):
    actions: int
    spreads: tuple[tuple[int, ...], ...]
    limits: Limits
    last: tuple[Volley, ...]
    """The last exchange's script, if it is legal again."""
    group: str = ""
    """The name that the fighter shares with the other copies of its sheet."""


class ForfeitDetail(Detail, frozen=True, tag="forfeit"):
    volleys: dict[int, Volley]
    limits: Limits


def limits(fight: Fight, who: str) -> Limits:
    profile, flow = fight.profiles[who], scripts.flow_now(fight, who)
    weapon, foes, allies = flow.weapon, fight.targets(who), fight.allies(who)
    barred = {action: refusal[1] for action in NEED_GEAR if (refusal := gear_refusal(profile, weapon, action))}
    if not foes:
        aimed = [name for name, action in ACTIONS.items() if action.target == "foe" and name != "change_stance"]
        barred |= dict.fromkeys(aimed, "No foe is in reach.")
    if not allies:
        barred["command"] = "There is no ally to command."
    draws = {name: draw_cost(fight, who, each) for name, each in profile.weapons.items()}
    draws[weapon.name] = draws.pop(weapon.name)
    return Limits(
        barred=barred,
        targets=tuple(foes),
        engaged=tuple([foe for foe in fight.engaged(who) if foe in foes]),
        allies=tuple(allies),
        draws=draws,
        speed=None if weapon.speed == "X" else weapon.speed,
        strikes=flow.strikes,
        finish=scripts.rest_of(flow.begun),
        lost=scripts.actions_lost(fight, who),
    )
