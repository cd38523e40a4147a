"""What a form or a bot is told, beyond the question, to answer each kind of prompt."""

from msgspec import Struct

from tiltyard.domain.engine.api import Detail
from tiltyard.domain.wheel.character import gear
from tiltyard.domain.wheel.fight.rules import aims, scripts
from tiltyard.domain.wheel.fight.rules.actions import ACTIONS
from tiltyard.domain.wheel.fight.rules.moves import NEED_GEAR, can_turn, cost_of, draw_cost, gear_refusal
from tiltyard.domain.wheel.fight.state import Fight
from tiltyard.events.wheel.moves import Move, Volley


class Limits(Struct, frozen=True):
    """What bears on a fighter's coming actions."""

    barred: dict[str, str]
    """The actions that cannot be scripted now, each with the reason."""
    targets: tuple[str, ...]
    """The foes in reach, the likeliest first."""
    engaged: tuple[str, ...]
    allies: tuple[str, ...]
    draws: dict[str, int]
    """The weapons that can be drawn, each with its cost. The one in hand and the bare fist come last."""
    speed: int | None
    """The longest run of Strikes that the weapon in hand allows."""
    strikes: int
    """The run so far."""
    finish: tuple[Move, ...]
    """The actions that must come first, to finish a move."""
    lost: int
    """How many of the first actions will be lost or turn into hesitation."""
    idle: tuple[Move, ...]
    """What stands in each of those places unless the player writes something there."""
    finish_turns: bool
    """Whether the move to be finished can be given another target."""
    persona: int
    """The most that can be spent on one action."""


class ScriptDetail(Detail, frozen=True, omit_defaults=True, tag="script"):
    actions: int
    spreads: tuple[tuple[int, ...], ...]
    limits: Limits
    last: tuple[Volley, ...]
    """The last exchange's script as it was played, turned on the present foe. It may be short, or no longer legal."""
    group: str = ""
    """The name that the fighter shares with the other copies of its sheet."""
    standing: tuple[Volley, ...] = ()
    """The standing script, turned on the present foe."""
    unlocked: tuple[Volley, ...] = ()
    """The script that was locked for this exchange and then taken back."""


class ForfeitDetail(Detail, frozen=True, tag="forfeit"):
    volleys: dict[int, Volley]
    limits: Limits
    why_not: tuple[tuple[str, ...], ...]
    """By the action given up and then the one changed, each counted through the `volleys`: why not, or "" if it can."""


def limits(fight: Fight, who: str) -> Limits:
    profile, flow = fight.profiles[who], scripts.flow_now(fight, who)
    weapon, foes, allies = flow.weapon, aims.likeliest_foes(fight, who), fight.allies(who)
    barred = {action: refusal[1] for action in NEED_GEAR if (refusal := gear_refusal(profile, weapon, action))}
    if not foes:
        aimed = [name for name, action in ACTIONS.items() if action.target == "foe" and name != "change_stance"]
        barred |= dict.fromkeys(aimed, "No foe is in reach.")
    if not allies:
        barred["command"] = "There is no ally to command."
    weapons = sorted(profile.weapons.items(), key=lambda each: (each[0] == gear.FIST, each[0] == weapon.name))
    lost = scripts.actions_lost(fight, who)
    return Limits(
        barred=barred,
        targets=tuple(foes),
        engaged=tuple([foe for foe in fight.engaged(who) if foe in foes]),
        allies=tuple(allies),
        draws={name: draw_cost(fight, who, each) for name, each in weapons},
        speed=None if weapon.speed == "X" else weapon.speed,
        strikes=flow.strikes,
        finish=scripts.to_finish(fight, who),
        lost=lost,
        idle=(Move("wait"),) * min(lost, fight.fighters[who].toll.reflexes) if cost_of(fight, "wait") == 1 else (),
        finish_turns=bool(flow.begun and flow.begun.target and can_turn(fight, who, flow.begun)),
        persona=min(fight.fighters[who].artha.persona, fight.options.persona_limit),
    )
