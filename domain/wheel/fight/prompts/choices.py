"""The words of a choice's prompt. Those that the log holds name only the chooser, and not what follows."""

from collections.abc import Callable

from tiltyard.domain.engine.api import count, listed
from tiltyard.domain.wheel.character import gear
from tiltyard.domain.wheel.character.profiles import LOCATIONS
from tiltyard.domain.wheel.fight.rules import exchange, harm, matrix
from tiltyard.domain.wheel.fight.rules.actions import name_of
from tiltyard.domain.wheel.fight.rules.cells import cell_at
from tiltyard.domain.wheel.fight.rules.moves import cost_of
from tiltyard.domain.wheel.fight.state import Fight
from tiltyard.domain.wheel.prompts import Wording
from tiltyard.events.wheel.events import ChoiceOffered
from tiltyard.events.wheel.fight import ActionResolved


def wording(fight: Fight, choice: ChoiceOffered) -> Wording:
    put = _WORDINGS.get(choice.kind)
    return put(fight, choice) if put else Wording()


def _settling(fight: Fight) -> ActionResolved | None:
    """The action whose effect is being worked out."""
    action = fight.effects[0] if fight.effects else None
    return action if action and {action.combatant, action.target} <= fight.profiles.keys() else None


def _subject(fight: Fight, action: ActionResolved) -> str:
    return f"{fight.name(action.combatant)}'s {name_of(action.action)}"


def _spend(fight: Fight, choice: ChoiceOffered) -> Wording:
    if not (action := _settling(fight)):
        return Wording()
    foe, extra = fight.name(action.target), action.outcome.extra if action.outcome else 0
    text = f"{_subject(fight, action)} wins against {foe}{f', with {extra} to spend' if extra else ''}. Choose."
    if action.row == "throw":
        return Wording(text, {pick.id: f"Throw {foe}: {pick.label}" for pick in choice.picks})
    is_a_hit = action.row not in ("block", "beat")
    return Wording(text, {pick.id: pick.label.replace(" the ", f" {foe}'s ", 1) for pick in choice.picks if is_a_hit})


def _offer(fight: Fight, choice: ChoiceOffered) -> Wording:
    if not (action := _settling(fight)) or not fight.slot_start:
        return Wording()
    before, weapons = fight.slot_start.fighters, fight.profiles[action.combatant].weapons
    weapon = weapons.get(gear.FIST if action.row == "throw" else before[action.combatant].weapon, weapons[gear.FIST])
    cover = {place: harm.armor_dice(before[action.target].armor.get(place), weapon) for place in LOCATIONS}
    obstacle = fight.options.armor_ob + weapon.va
    if action.row == "great_strike" and fight.acts[action.combatant].move.bonus == "va":
        obstacle += fight.options.great_strike_va
    return Wording(
        f"{fight.name(action.target)} is hit by {_subject(fight, action)}. Which location is offered?",
        follows={place: f"{dice}D armor, at Ob {obstacle}" if dice else "No armor" for place, dice in cover.items()},
    )


def _split(fight: Fight, choice: ChoiceOffered) -> Wording:
    target = fight.acts[choice.combatant].move.target
    if target not in fight.profiles:
        return Wording()
    foe, act = fight.name(target), fight.acts.get(target)
    meets = act and not act.instead and act.move.target in ("", choice.combatant)
    text = f"{choice.text.removesuffix('.')}'s {name_of(act.move.action)}." if act and meets else ""
    return Wording(text, {pick.id: f"{pick.label} {foe}" for pick in choice.picks if pick.id == choice.default})


def _position(fight: Fight, choice: ChoiceOffered) -> Wording:
    foes = listed([fight.name(foe) for foe in fight.engaged(choice.combatant)])
    return Wording(
        labels={"vie": f"Vie with {foes}", "disengage": f"Disengage from {foes}"},
        follows={
            "vie": "Speed against Speed for the advantage, unless the weapons are of one length.",
            "disengage": "Speed against Speed. A win gets out of reach, and anything less gives up the advantage.",
        },
    )


def _retarget(fight: Fight, choice: ChoiceOffered) -> Wording:
    engaged = fight.engaged(choice.combatant)
    attackers = exchange.attackers_of(fight, choice.combatant)
    notes = dict.fromkeys(engaged, "Engaged already.") | dict.fromkeys(attackers, "Attacking in this action.")
    follows = {pick.id: notes[pick.id] for pick in choice.picks if pick.id in notes}
    return Wording(f"{choice.text} It holds for the rest of the exchange.", follows=follows)


def _hesitate(fight: Fight, choice: ChoiceOffered) -> Wording:
    name = fight.name(choice.combatant)
    standing, running = (_struck_at(fight, column, name) for column in ("hesitating", "running"))
    get_up = count(cost_of(fight, "get_up"), "action")
    return Wording(
        follows={
            "stand": f"Meanwhile a Strike at {name} is {standing}.",
            "fall": f"As for standing, and then +{fight.options.down_ob} Ob until {name} spends {get_up} to Get Up.",
            "run": f"Meanwhile a Strike is {running}. {name} stays in the fight.",
            "swoon": f"{name} takes no further part, and cannot be attacked.",
        }
    )


def _struck_at(fight: Fight, column: str, name: str) -> str:
    return matrix.meaning(cell_at(fight.options, "strike", column).text).replace("the foe's", f"{name}'s")


_WORDINGS: dict[str, Callable[[Fight, ChoiceOffered], Wording]] = {
    "spend": _spend,
    "offer": _offer,
    "split": _split,
    "position": _position,
    "retarget": _retarget,
    "hesitate": _hesitate,
}
