"""Who can take part in a free roll, and with what."""

from tiltyard.domain.engine.api import Reason, Refusal, title
from tiltyard.domain.wheel.character import gear
from tiltyard.domain.wheel.character.abilities import abilities_of, known_ability, rating_of
from tiltyard.domain.wheel.checks import help_asked_of
from tiltyard.domain.wheel.commands import RollDice
from tiltyard.domain.wheel.roster import known_fighter
from tiltyard.domain.wheel.state import Conflict
from tiltyard.events.base import GM

_DOWN = {"incapacitated": "is incapacitated", "dying": "is dying", "swooned": "has swooned"}
_HIDING = ("stealthy", "inconspicuous", "sleight_of_hand")
_NOTICING = ("observation", "perception")


def check_able(conflict: Conflict, seat: str, who: str, ability: str | None) -> None:
    """Whoever is down can still roll to get better. For anything else the GM decides, by rolling for them."""
    if seat != GM and ability not in (None, "health") and (down := down_words(conflict, who)):
        raise Refusal("incapacitated", f"{down}, and can roll only Health. The GM can roll for them.")


def down_words(conflict: Conflict, who: str) -> str:
    """Empty for someone who can act, and for a seat with no character."""
    out = conflict.fighters[who].out if who in conflict.fighters else ""
    return f"{conflict.name(who)} {_DOWN[out]}" if out in _DOWN else ""


def usual_answer(conflict: Conflict, who: str, ability: str | None, target: str) -> str:
    """What the target rolls if nobody says. Short of a fitting skill, they answer with a stat."""
    profile = conflict.profiles[target]
    has = {*abilities_of(profile)}
    if ability in _HIDING:
        return next(each for each in _NOTICING if each in has)
    if ability in _NOTICING and (hiding := [each for each in _HIDING if each in has]):
        return hiding[0]
    if ability is None:
        return "will"
    if ability in has:
        return ability
    is_a_weapon_skill = any(weapon.skill == ability for weapon in conflict.profiles[who].weapons.values())
    if is_a_weapon_skill and (in_hand := profile.weapons.get(conflict.fighters[target].weapon)):
        return in_hand.skill
    return next(iter(gear.roots_of(conflict.options, ability)), "will")


def help_given(conflict: Conflict, who: str, ability: str, command: RollDice) -> list[Reason]:
    """A helper uses the same ability, or else the skill of theirs that `helping` names."""
    helpers = dict.fromkeys(command.helpers, ability) | command.helping
    return [
        _help_of(conflict, known_fighter(conflict, helper), theirs, ability)
        for helper, theirs in helpers.items()
        if helper != who
    ]


def _help_of(conflict: Conflict, helper: str, theirs: str, ability: str) -> Reason:
    name, profile = conflict.name(helper), conflict.profiles[helper]
    if down := down_words(conflict, helper):
        raise Refusal("cannot_help", f"{down}, and cannot help.")
    if theirs != ability:
        kind, _ = rating_of(conflict.options, profile, known_ability(conflict.options, profile, theirs))
        if kind != "skill":
            raise Refusal("cannot_help", f"{name} can help with {title(ability)} itself, or with a skill of their own.")
    die = help_asked_of(conflict, helper, theirs)
    return die if theirs == ability else Reason(die.rule, die.amount, note=f"{name}'s {title(theirs)}")
