"""Modifiers, effects and symbols in words, for the view and the story alike."""

from functools import lru_cache

from tiltyard.domain.engine.api import count, title
from tiltyard.domain.narrative.effects import counts_turns
from tiltyard.events.narrative.sheets import Modifier
from tiltyard.events.narrative.standing import Effect

COUNTED = {
    "proficiency": "{:+} proficiency",
    "ability": "{:+} ability",
    "challenge": "{:+} challenge",
    "boost": "{:+} boost",
    "setback": "{:+} setback",
    "difficulty": "{:+} difficulty",
    "upgrade": "upgrade {}",
    "upgrade_difficulty": "upgrade difficulty {}",
    "downgrade": "downgrade {}",
    "downgrade_difficulty": "downgrade difficulty {}",
    "remove_setback": "remove {} setback",
    "remove_boost": "remove {} boost",
    "success": "{:+} success",
    "advantage": "{:+} advantage",
    "damage": "{:+} damage",
    "soak": "{:+} soak",
    "melee_defense": "{:+} melee defense",
    "ranged_defense": "{:+} ranged defense",
}
_PROTECTIONS = ("soak", "melee_defense", "ranged_defense")
"""These hold against every attack, whichever checks their modifier is for."""
_CONDITIONS = {
    "staggered": "no actions",
    "immobilized": "no maneuvers",
    "disoriented": "+1 setback",
    "burning": "{} damage at the start of each turn",
    "bleeding": "1 wound and 1 strain each turn",
    "dying": "dies unless healed",
    "last_slot": "acts after every ally",
    "no_free_maneuver": "no free maneuver",
    "no_boost": "no boost dice",
    "no_strain": "cannot spend strain",
    "no_defense": "no defense",
    "strained_actions": "2 strain for each action",
    "weakened": "1 lower",
    "ignores_environment": "ignores the environment",
    "cover": "ranged defense 1",
    "guarded": "melee defense 1",
    "evading": "attacks both ways are upgraded once",
}
_USES = {
    "own_check": "one check",
    "own_attack": "one attack or argument",
    "melee_attack": "one melee attack on them",
    "ranged_attack": "one ranged attack on them",
    "hit": "one hit on them",
}


@lru_cache(maxsize=1024)
def modifier_does(modifier: Modifier) -> str:
    figures = {of: words.format(n) for of, words in COUNTED.items() if (n := getattr(modifier, of, 0))}
    protections = [figures.pop(of) for of in _PROTECTIONS if of in figures]
    only = [*map(title, (*modifier.skills, *modifier.characteristics))]
    if modifier.on != "any":
        only.append(f"{modifier.on} checks")
    on_checks = ", ".join(figures.values()) + (f" on {' and '.join(only)}" if only and figures else "")
    return ", ".join(filter(None, [on_checks, *protections]))


def effect_does(effect: Effect) -> str:
    condition = _CONDITIONS.get(effect.condition, "").format(effect.amount)
    if effect.condition == "weakened":
        condition = " ".join([*map(title, effect.modifier.characteristics), condition])
    return "; ".join([part for part in (modifier_does(effect.modifier), condition) if part])


def effect_lasts(effect: Effect, turns_begun: int, acts_twice: bool = False) -> str:
    ahead = effect.ends - turns_begun
    if acts_twice and counts_turns(effect):
        ahead = 2 * ahead - effect.prolonged
    limit = {
        "": "",
        "turn_start": "until their turn after next" if ahead > 1 else "until their next turn",
        "turn_end": f"through {ahead} more turns" if ahead > 1 else f"through {'their next' if ahead else 'this'} turn",
        "round_end": f"to the end of round {effect.ends}",
        "move": "until they move",
        "healed": "until healed",
    }[effect.until]
    if effect.once:
        use = " or ".join([_USES[check] for check in effect.used_by])
        return f"{use}, {limit}" if limit else use
    return limit or "until removed"


def net_successes(successes: int) -> str:
    return count(successes, "success", "successes") if successes >= 0 else count(-successes, "failure")


def net_advantages(advantages: int) -> str:
    return f"{abs(advantages)} {'advantage' if advantages >= 0 else 'threat'}"


def symbols(successes: int, advantages: int, triumphs: int = 0, despairs: int = 0) -> str:
    parts = [net_successes(successes)]
    if advantages:
        parts.append(net_advantages(advantages))
    parts += [count(n, noun) for n, noun in ((triumphs, "Triumph"), (despairs, "Despair")) if n]
    return ", ".join(parts)
